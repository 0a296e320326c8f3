// Which case each request in a folder of replies is about. It lies beside the folder, since it gives the answers away.
import { existsSync } from "node:fs";
import { parse } from "node:path";
import { fieldsOf } from "../../domain/basics.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { readText } from "../../system/files.js";
import { writeWhole } from "../../system/whole-file.js";
import type { CaseResult } from "./results.js";

/** Adds to what is there, so that one folder can serve several sources. Only these cases' entries change. */
export function updateRequestMap(file: string, results: readonly CaseResult[]): void {
  const ids = new Set<unknown>(results.map(({ id }) => id));
  const earlier = Object.entries(readMap(file)).map(([name, value]) => {
    const entry = fieldsOf(value);
    return [name, ids.has(entry.case) ? { ...entry, waiting: false } : entry];
  });
  const waiting = results.flatMap(({ id, group, incomplete }) =>
    (incomplete?.files ?? []).map((reply) => [`${parse(reply).name}.txt`, { case: id, group, waiting: true }]),
  );
  writeWhole(file, `${JSON.stringify(Object.fromEntries([...earlier, ...waiting]), null, 2)}\n`);
}

function readMap(file: string): Record<string, unknown> {
  try {
    return existsSync(file) ? fieldsOf(JSON.parse(readText(file))) : {};
  } catch (cause) {
    const message = `Cannot read ${file} (${messageOf(cause)}). Delete it, and the requests that wait are listed anew.`;
    throw new ReviewError("usage", message, { cause });
  }
}
