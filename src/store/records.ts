// Turns the files of a run into checked records. Nothing here touches the disk.
import { byBytes, sha256 } from "../domain/basics.js";
import { messageOf } from "../domain/errors.js";
import { isHandEdited, isOutput, noRecords, PATHS, type RunRecords } from "../domain/layout.js";
import { schemaFaults } from "../domain/validate.js";
import { handEditedFault, listSuppressions, tidyHandEdited } from "./hand-edited.js";
import { kindOf } from "./kinds.js";

/** A run's files by path. Null marks something that is not a regular file, such as a link. */
export type RunFiles = ReadonlyMap<string, Buffer | null>;

type Parsed = { value: unknown } | { fault: string };

// A live run is read again and again, so each content is hashed and checked once.
const cache = new WeakMap<Buffer, { path: string; hash: string; parsed?: Parsed }>();

/** `contexts` gives the hashes of context texts that `files` leaves out. */
export function readRecords(files: RunFiles, contexts: Iterable<[path: string, hash: string]> = []): RunRecords {
  const records = { ...noRecords(), hashes: new Map(contexts) };
  for (const [path, bytes] of [...files].sort(([a], [b]) => inWritingOrder(a, b))) {
    if (!isOutput(path)) addFile(records, path, bytes);
  }
  return records;
}

export function addFile(records: RunRecords, path: string, bytes: Buffer | null): void {
  const { hash, parsed } = bytes ? inspect(path, bytes) : { hash: "", parsed: { fault: "it is not a regular file." } };
  records.hashes.set(path, hash);
  if (parsed && "fault" in parsed) records.damaged.push({ file: path, fault: parsed.fault });
  else if (parsed) kindOf(path)?.add(records, parsed.value, path);
}

/** History first, by its zero-padded numbers, so that the record in force comes last. */
function inWritingOrder(a: string, b: string): number {
  return Number(b.startsWith("history/")) - Number(a.startsWith("history/")) || byBytes(a, b);
}

function inspect(path: string, bytes: Buffer): { hash: string; parsed?: Parsed } {
  const known = cache.get(bytes);
  if (known?.path === path) return known;
  const entry = { path, hash: sha256(bytes), parsed: parseRecord(path, bytes) };
  cache.set(bytes, entry);
  return entry;
}

/** Why these bytes cannot be the record at this path, or null if they can. */
export function recordFault(path: string, bytes: Buffer): string | null {
  const { parsed } = inspect(path, bytes);
  return parsed && "fault" in parsed ? parsed.fault : null;
}

/** Other files may lie beside the decisions as evidence, but these were surely meant to be read. */
const MISNAMED_DECISION = /^validation\/.+\.(?:json\.txt|json[c5]|ya?ml)$/i;

/** Undefined for a file that is no record, such as a raw reply. */
function parseRecord(path: string, bytes: Buffer): Parsed | undefined {
  const kind = kindOf(path);
  if (!kind)
    return MISNAMED_DECISION.test(path) ? { fault: "a decision must be JSON, and its name end in .json." } : undefined;
  const text = new TextDecoder().decode(bytes);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    return { fault: `it is not valid JSON (${messageOf(error)}).` };
  }
  if (isHandEdited(path)) {
    const fault = handEditedFault(text, value);
    if (fault) return { fault };
    value = tidyHandEdited(value);
    if (path.toLowerCase() === PATHS.suppressions) value = listSuppressions(value);
  }
  const faults = schemaFaults(kind.schema, value);
  if (faults.length > 0) return { fault: faults.slice(0, 3).join(" ") };
  return kind.belongsAt(value, path) ? { value } : { fault: "it holds a record that belongs under another name." };
}
