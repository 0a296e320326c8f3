import { isAbsolute, posix, relative } from "node:path";
import { sha256 } from "../../domain/basics.js";
import type { ChangedFile } from "../../domain/change.js";
import type { Hit } from "../../domain/records/gates.js";
import { clipped, oneLine, plural } from "../../domain/text.js";

/** What a scanner says about one place. */
export interface ScanResult {
  rule: string;
  severity: Hit["severity"];
  message: string;
  file: string;
  /** Null for a result about a whole file. */
  line: number | null;
  endLine: number | null;
  tags?: string[];
  /** A comment or a setting told the scanner to overlook it. */
  suppressed?: boolean;
}

/** The rule of a result which says that the scanner could not read a file. */
const UNREADABLE = "unreadable-file";

const MAX_TITLE = 200;
const MAX_EVIDENCE = 1000;

export function unreadable(file: string, why: string): ScanResult {
  const message = `The scanner could not read this file: ${why}`;
  return { rule: UNREADABLE, severity: "high", message, file, line: null, endLine: null };
}

/** A path that a scanner gave, from the folder in which it ran. */
export function pathFrom(root: string, path: string): string {
  return posix.normalize(isAbsolute(path) ? relative(root, path) : path);
}

export function severityOfScore(score: number): Hit["severity"] {
  if (score >= 9) return "critical";
  if (score >= 7) return "high";
  return score >= 4 ? "medium" : "low";
}

/** The results whose lines hold an added line, or close around a removed one. */
export function onChangedLines(results: ScanResult[], files: ChangedFile[]): ScanResult[] {
  const hunks = new Map(files.map((file) => [file.path, file.hunks]));
  return results.filter(({ file, line, endLine }) => {
    // A path that was never handed to the scanner cannot be shown to be unchanged.
    if (line === null || !hunks.has(file)) return true;
    return hunks
      .get(file)
      ?.some((hunk) => hunk.new_start <= (endLine ?? line) && hunk.new_start + hunk.new_lines > line);
  });
}

/** High and critical results fail the gate. An id comes from the line's text, so it outlasts a move of the line. */
export function toHits(prefix: string, results: ScanResult[], files: ChangedFile[] = []): Hit[] {
  const named = new Set(results.map(({ file }) => file));
  const lines = new Map(
    files.filter(({ path }) => named.has(path)).map((one) => [one.path, one.after?.text.split("\n")]),
  );
  const seen = new Map<string, number>();
  return results.map(({ rule, severity, message, file, line }) => {
    const identity = JSON.stringify([rule, file, message, line && lines.get(file)?.[line - 1]?.trim()]);
    const repeat = seen.get(identity) ?? 0;
    seen.set(identity, repeat + 1);
    const text = oneLine(message);
    return {
      id: `${prefix.toLowerCase()}-${sha256(`${identity}${repeat}`).slice(0, 10)}`,
      rule: oneLine(rule),
      severity,
      title: clipped(text, MAX_TITLE),
      file,
      line,
      evidence: clipped(text, MAX_EVIDENCE),
      ...(severity === "high" && rule !== UNREADABLE && { effect: "FAIL" as const }),
    };
  });
}

/** Says what was found on changed lines, as the end of a summary. */
export function tally(hits: Hit[]): string {
  const unread = hits.filter(({ rule }) => rule === UNREADABLE).length;
  const failing = hits.filter(({ effect, severity }) => effect === "FAIL" || severity === "critical").length;
  const found = `${plural(failing, "failing result")} and ${hits.length - failing - unread} lesser on changed lines.`;
  return unread === 0 ? found : `${found} Some files could not be read: correct their syntax, or update the scanner.`;
}
