// The folder in which gate records travel between CI jobs. The change's code could have written all that is in it.
import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, opendirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { byBytes, sum } from "../../domain/basics.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { parseJson } from "../../domain/json.js";
import { type GateRecord, gateRecordSchema } from "../../domain/records/gates.js";
import { schemaFaults } from "../../domain/validate.js";
import { toJson } from "../../store/run-store.js";
import { readText } from "../../system/files.js";

const MAX_ENTRIES = 1000;
const MAX_RECORD_MIB = 4;
const MAX_FOLDER_MIB = 32;
const MIB = 2 ** 20;

/** The name of a file that cannot be read still says which gate it counts against. `why` is a clause. */
export type HandedIn = { file: string; gate: string } & ({ record: GateRecord } | { why: string; isUnread?: true });

/** `fault` is a clause. With one, nothing in the folder is used. */
export type RecordFolder = { files: HandedIn[] } | { fault: string };

export function makeRecordFolder(cwd: string, path: string): string {
  const folder = resolve(cwd, path);
  try {
    mkdirSync(folder, { recursive: true });
    return folder;
  } catch (cause) {
    const cure = "Give --out a folder that this job can write to.";
    throw new ReviewError("usage", `Cannot create ${path} (${messageOf(cause)}). ${cure}`, { cause });
  }
}

/** No other job can guess the name, so none can replace the record when the jobs' folders are merged. */
export function writeRecord(folder: string, record: GateRecord): void {
  // A build may have cleaned the folder away.
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${record.gate}.${randomUUID()}.json`), toJson(record), { flag: "wx" });
}

/** Reads the folders inside it too, since a CI may unpack each job's files into one of their own. Follows no link. */
export function readRecordFolder(folder: string): RecordFolder {
  try {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats) return { files: [] };
    if (!stats.isDirectory()) return { fault: "it is a file or a link, not a folder" };
    const files = listFiles(folder);
    if (!files) return { fault: `it holds more than ${MAX_ENTRIES} entries` };
    const sizes = files
      .map((file) => lstatSync(join(folder, file)).size)
      .filter((size) => size <= MAX_RECORD_MIB * MIB);
    if (sum(sizes) > MAX_FOLDER_MIB * MIB) {
      return { fault: `it holds more than ${MAX_FOLDER_MIB} MiB` };
    }
    return { files: files.map((file) => handedIn(file, readRecord(join(folder, file)))) };
  } catch (error) {
    return { fault: `it cannot be read (${messageOf(error)})` };
  }
}

/** Null once there are too many. */
function listFiles(root: string): string[] | null {
  const folders = ["."];
  const files: string[] = [];
  for (const folder of folders) {
    const listing = opendirSync(join(root, folder));
    try {
      for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
        (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
        if (folders.length - 1 + files.length > MAX_ENTRIES) return null;
      }
    } finally {
      listing.closeSync();
    }
  }
  return files.sort(byBytes);
}

function handedIn(file: string, read: GateRecord | string): HandedIn {
  if (typeof read !== "string") return { file, gate: read.gate, record: read };
  return { file, gate: /([^/\\]+)\.[^./\\]+\.json$/.exec(file)?.[1] ?? "", why: read, isUnread: true };
}

/** The record, or why there is none. */
function readRecord(path: string): GateRecord | string {
  const stats = lstatSync(path);
  if (!stats.isFile()) return "it is not a regular file";
  if (stats.size > MAX_RECORD_MIB * MIB) return `it is over ${MAX_RECORD_MIB} MiB`;
  const value = parseJson(readText(path));
  if (value === undefined) return "it is not valid JSON";
  const fits = schemaFaults(gateRecordSchema, value).length === 0;
  return fits ? (value as GateRecord) : "it does not have the fields of a gate record";
}
