// What text must not say in any medium, since a CI log and a comment are both read by programs.

/** Breaks what only we may write: a runner's command, the verdict line that scripts look for, our comments' markers. */
export function inert(text: string): string {
  return inertTitle(text).replace(/^VERDICT(?=:\s*(?:PASS|FAIL|BLOCKED))/, "VERDICT ");
}

/** A title may start with the verdict. Runners obey `##[name]` anywhere in a line, even in a file that a job prints. */
export function inertTitle(text: string): string {
  return text
    .replace(/##(?=\w{0,16}\[)/g, "# #")
    .replace(/(?<!^)VERDICT(?=:\s*(?:PASS|FAIL|BLOCKED))/g, "VERDICT ")
    .replace(/<!(?=--\s*ar[-:])/gi, "<! ");
}
