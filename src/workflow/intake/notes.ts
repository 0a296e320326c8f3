import { isBlank } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { isSecretFile } from "../../domain/paths.js";
import { toLines } from "../../domain/text.js";
import { readUserFile } from "../files.js";
import type { Matter } from "./matter.js";

export interface NotesOptions {
  /** A file of requirements, invariants or the like, added to what the reviewers read. */
  contextFile?: string;
  /** The same, as text. */
  context?: string;
}

/** The context that a person adds, in the form in which it is stored and sent. Empty if they add none. */
export async function readNotes({ host, redact }: Matter, { contextFile, context }: NotesOptions): Promise<string> {
  if (contextFile && isSecretFile(contextFile)) {
    const cure = "Copy what the reviewers need into another file.";
    throw new ReviewError("usage", `--context-file names ${contextFile}, and files of secrets are never sent. ${cure}`);
  }
  const text = contextFile ? readUserFile(host.cwd, contextFile, "--context-file") : context;
  if (text === undefined) return "";
  if (isBlank(text))
    throw new ReviewError("blocked", "The context is empty. Put in it what the reviewers should read.");
  if (text.trimStart().startsWith("{")) (await import("./private-inputs.js")).requireNoLog(text);
  return toLines(await redact(text)).join("\n");
}
