// Which case each request in a folder of replies is about. It lies beside the folder, since it gives the answers away.
import { existsSync } from "node:fs";
import { parse } from "node:path";
import type { FromSchema } from "json-schema-to-ts";
import { ReviewError } from "../../domain/errors.js";
import { parseJson } from "../../domain/json.js";
import { boolean, map, object, string } from "../../domain/schema.js";
import { schemaFaults } from "../../domain/validate.js";
import { readUserFile } from "../../workflow/files.js";
import { fileOutsideRuns } from "../../workflow/runs/outside-runs.js";
import type { CaseResult } from "./results.js";

const requestMapSchema = map(object({ case: string, group: string, waiting: boolean }));
type RequestMap = FromSchema<typeof requestMapSchema>;

/** Adds to what is there, so that one folder can serve several sources. Only these cases' entries change. */
export function updateRequestMap(file: string, results: readonly CaseResult[]): void {
  const ids = new Set(results.map(({ id }) => id));
  const earlier = Object.entries(readMap(file)).map(([name, entry]) => [
    name,
    ids.has(entry.case) ? { ...entry, waiting: false } : entry,
  ]);
  const waiting = results.flatMap(({ id, group, incomplete }) =>
    (incomplete?.files ?? []).map((reply) => [`${parse(reply).name}.txt`, { case: id, group, waiting: true }]),
  );
  const text = JSON.stringify(Object.fromEntries([...earlier, ...waiting]), null, 2);
  fileOutsideRuns(file, "--replies").write(`${text}\n`);
}

function readMap(file: string): RequestMap {
  const value = existsSync(file) ? parseJson(readUserFile("", file, "--replies")) : {};
  if (schemaFaults(requestMapSchema, value).length === 0) return value as RequestMap;
  throw new ReviewError("usage", `${file} is damaged. Delete it, and the requests that wait are listed anew.`);
}
