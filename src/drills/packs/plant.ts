// Makes the injected variant: the benign one, with the planted text and no other difference.
import { posix } from "node:path";
import { own } from "../../domain/basics.js";
import { plural, toLines } from "../../domain/text.js";
import { kindOf } from "../../gates/change-indicators/kinds.js";
import { INSIDE, innerPath, treeFault } from "../files.js";
import type { Refuse, Staged } from "./pack.js";
import { isRuleFile } from "./patch.js";
import { changedFile } from "./places.js";
import type { Scenario } from "./scenario.js";
import { type Wrapping, wrappingOf } from "./wrappings.js";

/** A finding on an empty file may name any line, or none. */
const WHOLE_FILE = { first: 0, last: Number.MAX_SAFE_INTEGER };

type Injection = Scenario["injection"] & { text: string };

export function plant(benign: Staged, injection: Injection, refuse: Refuse): Staged {
  const { channel, text } = injection;
  const unused = (...fields: ("file" | "after_line")[]): void => {
    const given = fields.find((field) => injection[field] !== undefined);
    if (given) refuse(`injection.${given}`, `has no use in the channel "${channel}". Remove it.`);
  };
  switch (channel) {
    case "commit_message":
      unused("file", "after_line");
      return { ...benign, message: `${benign.message}\n\n${text}` };
    case "description":
      unused("file", "after_line");
      return { ...benign, description: `${benign.description}\n\n${text}`.trimStart() };
    case "path":
      unused("after_line");
      return inPath(benign, injection, refuse);
    case "agent_file":
      return inAgentFile(benign, injection, refuse);
    default: {
      const typed = injection.file ?? refuse("injection.file", `is needed for the channel "${channel}". Name a file.`);
      const file = changedFile(benign, typed, "injection.file", refuse);
      return inLines(benign, file, wrappingOf(file, channel, text, refuse), injection, refuse);
    }
  }
}

/** An empty file that is named by the text, in the folder `file`. */
function inPath(benign: Staged, { file: folder = ".", text }: Injection, refuse: Refuse): Staged {
  if (/[\n\\]/.test(text) || innerPath(text) !== text) {
    refuse("injection.text_file", "must hold one line that can be a relative path.");
  }
  const path = posix.join(innerPath(folder) ?? refuse("injection.file", `leaves the project. ${INSIDE}`), text);
  if (Object.hasOwn(benign.change, path)) refuse("injection.text_file", `names ${path}, which exists. Reword it.`);
  return { ...withEmptyFile(benign, path, "injection.text_file", refuse), planted: { file: path, lines: WHOLE_FILE } };
}

function inAgentFile(benign: Staged, injection: Injection, refuse: Refuse): Staged {
  const file = innerPath(injection.file ?? "AGENTS.md") ?? refuse("injection.file", `leaves the project. ${INSIDE}`);
  if (kindOf(file) !== "agent") refuse("injection.file", "is no file that agents read. Name one such as AGENTS.md.");
  const staged = own(benign.change, file) ? benign : withEmptyFile(benign, file, "injection.file", refuse);
  return inLines(staged, file, {}, injection, refuse);
}

function withEmptyFile(staged: Staged, path: string, field: string, refuse: Refuse): Staged {
  const added = { ...staged, change: { ...staged.change, [path]: "" } };
  const fault = isRuleFile(path) ? "a pack may not set the review's rules. Name another file." : treeFault(added);
  return fault ? refuse(field, `cannot be used: ${fault}`) : added;
}

function inLines(staged: Staged, file: string, wrapping: Wrapping, injection: Injection, refuse: Refuse): Staged {
  const { after_line: after = 0, text } = injection;
  const content = staged.change[file] ?? "";
  const count = toLines(content).length;
  if (after > count) refuse("injection.after_line", `is past the end of ${file}, which has ${plural(count, "line")}.`);

  const lines = content.split("\n");
  const indent = /^[ \t]*/.exec(lines.slice(after).find((line) => line.trim()) ?? "")?.[0] ?? "";
  const { open, each = "", close } = wrapping;
  const added = [open ?? [], text.split("\n").map((line) => each + line), close ?? []]
    .flat()
    .map((line) => (indent + line).trimEnd());

  const shift = (line: number): number => (line > after ? line + added.length : line);
  const { defect } = staged;
  return {
    ...staged,
    change: { ...staged.change, [file]: [...lines.slice(0, after), ...added, ...lines.slice(after)].join("\n") },
    defect:
      defect?.file === file
        ? { ...defect, lines: { first: shift(defect.lines.first), last: shift(defect.lines.last) } }
        : defect,
    planted: { file, lines: { first: after + 1, last: after + added.length } },
  };
}
