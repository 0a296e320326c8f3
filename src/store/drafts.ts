// A record is written as a draft and then renamed, so that it is whole or absent. A draft made ahead holds disk space.
import { randomUUID } from "node:crypto";
import { closeSync, constants, ftruncateSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const DRAFTS = ".drafts";

/** Gates run while drafts come and go. `node --test` fails on a file that vanishes, but it skips folders of this name. */
const UNWALKED = "node_modules";

export function newDraft(dir: string): string {
  return join(dir, DRAFTS, UNWALKED, randomUUID());
}

/** Makes this the whole of a draft, in the space that the draft already has. */
export function writeDraft(draft: string, content: Buffer): void {
  mkdirSync(dirname(draft), { recursive: true });
  // Truncating first would give the space back.
  const descriptor = openSync(draft, constants.O_WRONLY | constants.O_CREAT);
  try {
    writeFileSync(descriptor, content);
    ftruncateSync(descriptor, content.length);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

export function writeThrough(draft: string, file: string, content: Buffer): void {
  writeDraft(draft, content);
  mkdirSync(dirname(file), { recursive: true });
  // No fsync: a record lost to a power cut reads as damaged or missing, and both block.
  renameSync(draft, file);
}

/** Only for whoever holds the run's lock. */
export function discardDrafts(dir: string): void {
  rmSync(join(dir, DRAFTS), { recursive: true, force: true });
}
