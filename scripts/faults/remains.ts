// What reviews leave behind, on the disk and among the processes. None of the product's readers is used.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export function filesUnder(root) {
  const entries = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
}

function orNull(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

function isWhole(file) {
  const text = readFileSync(file, "utf8");
  if (file.endsWith(".json")) return orNull(() => JSON.parse(text)) !== null;
  if (/context\/\w+\.md$/.test(file)) return createHash("sha256").update(text).digest("hex") === basename(file, ".md");
  return !/(\.gitignore|verdict\.md)$/.test(file) || text.endsWith("\n");
}

export const halfWritten = (root) => filesUnder(root).filter((file) => !isWhole(file));

export const clutterIn = (run) => readdirSync(run).filter((name) => name.startsWith("."));

/** The run that a review began, known by the router address in its settings. Undefined if it began none. */
export function runOf({ name }, root) {
  const isOurs = (file) => basename(file) === "run.json" && readFileSync(file, "utf8").includes(`/${name}/`);
  const record = filesUnder(root).find(isOurs);
  if (!record) return undefined;
  const dir = dirname(record);
  const [, day, time, count = 1] = basename(dir).split("-");
  const calls = filesUnder(join(dir, "panel/calls")).filter((file) => file.endsWith(".json"));
  return {
    dir,
    order: Number(day + time) * 10 + Number(count),
    endedWithinCap: existsSync(join(dir, "verdict.json")) && !existsSync(join(dir, "cost_abort.json")),
    costs: calls
      .map((file) => JSON.parse(readFileSync(file, "utf8")))
      .flatMap(({ cost, carried_from }) => (carried_from ? [] : cost)),
  };
}

/** The ids of the processes that still work in this folder after two seconds' grace. */
export async function processesIn(dir) {
  for (let look = 0; ; look += 1) {
    const ids = readdirSync("/proc").filter((id) => orNull(() => readlinkSync(`/proc/${id}/cwd`)) === dir);
    if (ids.length === 0 || look === 10) return ids;
    await sleep(200);
  }
}
