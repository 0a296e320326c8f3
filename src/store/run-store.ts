import { rmSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { sha256 } from "../domain/basics.js";
import { isOutput, type OUTPUTS, PATHS, type RecordPath, type RunRecords } from "../domain/layout.js";
import { newDraft, writeDraft, writeThrough } from "./drafts.js";
import { kindOf } from "./kinds.js";
import { readFolder, readIfPresent } from "./read-folder.js";
import { addFile, type RunFiles, readRecords, recordFault } from "./records.js";

type Output = (typeof OUTPUTS)[keyof typeof OUTPUTS];

const CALLS = `${posix.dirname(PATHS.call("any"))}/`;

export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/**
 * One run directory. Writes are synchronous and atomic, so the steps of a review can share a store, and a process
 * that is killed leaves whole records. Writers hold the run's lock: see `withLock`.
 */
export class RunStore {
  readonly id: string;
  #files = new Map<string, Buffer | null>();
  /** The hash of each context text. The texts are most of a large run and seldom read, so they stay on disk. */
  #contexts = new Map<string, string>();
  #records: RunRecords | undefined;
  /** The history number that each path was last given. */
  readonly #archived = new Map<string, number>();
  /** The draft that holds the space for each reserved path. */
  readonly #reserved = new Map<string, string>();

  constructor(readonly dir: string) {
    this.id = basename(dir);
    this.reload();
  }

  /** The files as they were when the store was opened, with all that it has written since, but no context text. */
  get files(): RunFiles {
    return this.#files;
  }

  get paths(): string[] {
    return [...this.#files.keys(), ...this.#contexts.keys()];
  }

  /** A new object after every write. Its `hashes` and `calls` may go on growing, so copy them to keep a moment. */
  get records(): RunRecords {
    this.#records ??= readRecords(this.#files, this.#contexts);
    return this.#records;
  }

  /** Undefined for a file that is absent, and for a context text that has been altered since the store saw it. */
  readText(path: string): string | undefined {
    if (!this.#contexts.has(path)) return this.#files.get(path)?.toString("utf8");
    const bytes = readIfPresent(join(this.dir, path));
    return bytes && contextHash(path, bytes) ? bytes.toString("utf8") : undefined;
  }

  /** Writes a record, first moving the one that it supersedes to `history/`. */
  write<T>(path: RecordPath<T>, record: NoInfer<T>): void {
    this.writeText(path, toJson(record));
  }

  writeText(path: string, text: string): void {
    const bytes = Buffer.from(text);
    if (this.#contexts.has(path)) {
      if (contextHash(path, bytes)) return;
      throw new Error(`Refusing to write ${path}: it is named for another text.`);
    }
    const fault = recordFault(path, bytes);
    if (fault) throw new Error(`Refusing to write ${path}: ${fault}`);
    if (this.#files.get(path)?.equals(bytes)) return;
    this.#archive(path);
    this.#put(path, bytes);
  }

  /**
   * Takes the disk space for a new record, and leaves `standIn` at its path for whoever finds this process dead. The
   * store itself shows nothing there until `write` replaces it, so no seal or checkpoint covers a stand-in.
   */
  reserve<T>(path: RecordPath<T>, standIn: NoInfer<T>, extraBytes: number): void {
    const bytes = Buffer.from(toJson(standIn));
    const room = newDraft(this.dir);
    // Written out, since a file that is only extended takes no space.
    writeDraft(room, Buffer.alloc(bytes.length + extraBytes));
    writeThrough(newDraft(this.dir), this.#fileAt(path), bytes);
    this.#reserved.set(path, room);
  }

  /** How many records are reserved and not yet written. */
  get reservations(): number {
    return this.#reserved.size;
  }

  cancelReservation(path: string): void {
    const room = this.#reserved.get(path);
    if (!room) return;
    this.#reserved.delete(path);
    for (const file of [room, this.#fileAt(path)]) rmSync(file, { force: true });
  }

  /** Replaces a file that holds nothing of its own to keep: the seal, which only grows, or an output. */
  overwrite(path: Output | typeof PATHS.seal, content: string | Buffer): void {
    this.#put(path, Buffer.from(content));
  }

  /** Moves a file that no longer applies to `history/`. */
  retire(path: string): void {
    this.#archive(path);
    this.#remove(path);
  }

  discard(path: Output): void {
    this.#remove(path);
  }

  /** Reads the directory again, to see what others did to it. */
  reload(): void {
    const known = this.#files;
    this.#files = new Map();
    this.#contexts = new Map();
    this.#records = undefined;
    for (const [path, bytes] of readFolder(this.dir)) {
      // The buffer that is already known has been hashed and checked.
      const before = known.get(path);
      this.#keep(path, bytes && before?.equals(bytes) ? before : bytes);
    }
  }

  #keep(path: string, bytes: Buffer | null): void {
    const hash = bytes && contextHash(path, bytes);
    if (hash) {
      this.#contexts.set(path, hash);
      this.#files.delete(path);
    } else {
      this.#files.set(path, bytes);
    }
  }

  #archive(path: string): void {
    const bytes = this.#files.get(path);
    if (!bytes) return;
    const { dir, name, ext } = posix.parse(path);
    const numbered = (n: number): string =>
      posix.join(PATHS.history, dir, `${name}.${String(n).padStart(4, "0")}${ext}`);
    let n = this.#archived.get(path) ?? 1;
    while (this.#files.has(numbered(n))) n += 1;
    this.#archived.set(path, n);
    this.#put(numbered(n), bytes);
  }

  #fileAt(path: string): string {
    if (!/^(?:\w[\w.-]*\/)*\w[\w.-]*$/.test(path)) throw new Error(`Refusing to write outside the layout: ${path}`);
    return join(this.dir, path);
  }

  #put(path: string, bytes: Buffer): void {
    const draft = this.#reserved.get(path) ?? newDraft(this.dir);
    this.#reserved.delete(path);
    writeThrough(draft, this.#fileAt(path), bytes);
    this.#keep(path, bytes);
    if (!isOutput(path)) this.#updateRecords(path, bytes);
  }

  /** What a run has thousands of is added in place. Any other write has the records read afresh, in their order. */
  #updateRecords(path: string, bytes: Buffer): void {
    const records = this.#records;
    const isAddition = records?.damaged.length === 0 && (!kindOf(path) || path.startsWith(CALLS));
    if (isAddition) addFile(records, path, bytes);
    this.#records = isAddition ? { ...records } : undefined;
  }

  #remove(path: string): void {
    if (!this.#files.delete(path)) return;
    rmSync(join(this.dir, path), { force: true });
    this.#records = undefined;
  }
}

/** The hash of these bytes, if they are the context text that this path names. */
function contextHash(path: string, bytes: Buffer): string | null {
  const named = posix.parse(path).name;
  return path === PATHS.context(named) && sha256(bytes) === named ? named : null;
}
