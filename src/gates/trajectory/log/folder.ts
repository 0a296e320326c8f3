// The files of one log. No message here holds anything that a log said, the names of its other files included.
import { readFile, realpath, stat } from "node:fs/promises";
import { dirname, resolve, sep } from "node:path";
import { fieldsOf } from "../../../domain/basics.js";
import { ReviewError } from "../../../domain/errors.js";
import { parseJson } from "../../../domain/json.js";

const MAX_MIB = 256;
const VERSION = /^ATIF-v1\.\d+$/i;
const URL_SCHEME = /^[a-z][a-z\d+.-]+:/i;

export class LogFolder {
  private readonly admitted = new Set<string>();
  private bytes = 0;

  private constructor(
    private readonly named: string,
    /** The real path of the file that the caller named. */
    readonly first: string,
  ) {}

  static async of(named: string): Promise<LogFolder> {
    const path = await realpath(named).catch(() => null);
    if (path === null) throw refusal(named, "does not exist or cannot be reached. Check the path");
    const folder = new LogFolder(named, path);
    if (!(await folder.admit(path))) throw refusal(named, "is not a regular file. Name the log's JSON file");
    return folder;
  }

  /** The file that a reference in `from` leads to, if it is a regular one, in this folder, behind no link. */
  async follow(from: string, reference: string): Promise<string | null> {
    if (URL_SCHEME.test(reference)) return null;
    const path = resolve(dirname(from), reference.replaceAll("\\", "/"));
    if (this.admitted.has(path)) return path;
    const folder = dirname(this.first);
    if (!path.startsWith(folder.endsWith(sep) ? folder : folder + sep)) return null;
    const isDirect = (await realpath(path).catch(() => null)) === path;
    return isDirect && (await this.admit(path)) ? path : null;
  }

  /** Counts a file towards the limit as soon as it is known, which is before it is read. */
  private async admit(path: string): Promise<boolean> {
    const facts = await stat(path).catch(() => null);
    if (!facts?.isFile()) return false;
    this.admitted.add(path);
    this.bytes += facts.size;
    if (this.bytes <= MAX_MIB * 2 ** 20) return true;
    throw refusal(
      this.named,
      `is over ${MAX_MIB} MiB, counting its subagents and continuations. Export it without token ids and log probabilities`,
    );
  }
}

type LogFile = { bytes: Buffer; document: unknown } | { problem: string };

export async function readLogFile(path: string): Promise<LogFile> {
  const bytes = await readFile(path).catch(() => null);
  if (bytes === null) return { problem: "cannot be read. Check its permissions" };
  const document = parseJson(new TextDecoder().decode(bytes));
  if (document === undefined) return { problem: "is not whole JSON in UTF-8. Export it again as one ATIF document" };
  if (!isSupported(document)) return { problem: "has a schema_version other than ATIF-v1.x. Export it as ATIF 1" };
  const { steps } = fieldsOf(document);
  if (Array.isArray(steps) && steps.length > 0) return { bytes, document };
  return { problem: "has no steps. Export the agent's whole session as ATIF 1" };
}

export function isSupported(document: unknown): boolean {
  const version = fieldsOf(document).schema_version;
  return version == null || (typeof version === "string" && VERSION.test(version.trim()));
}

export function refusal(named: string, problem: string): ReviewError {
  return new ReviewError("blocked", `The trajectory ${named} ${problem}.`);
}
