import type { KeyObject } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunRecords } from "../../domain/layout.js";
import { RunStore } from "../../store/run-store.js";
import { byStart, type PastRun } from "../../triage/shown.js";
import { readCheckpoint } from "../continuation/checkpoint.js";
import type { Workspace } from "../runs/workspace.js";
import { authenticate } from "../verification/authenticity.js";

/** Each run copies the outcomes before it, so only a new command needs to look further back than one. */
const MAX_RUNS = 20;

/**
 * The newest of these runs, each read only when it is reached. A run counts if the one that took it in trusted it,
 * and it is still as it was signed.
 */
export function* pastRuns(
  { store }: Workspace,
  ids: readonly string[],
  keys: readonly KeyObject[],
): Generator<PastRun> {
  const vouchedBy = ({ carried }: RunRecords): string[] =>
    carried?.from.filter(({ trusted }) => trusted).map(({ run_id }) => run_id) ?? [];
  const vouched = vouchedBy(store.records);
  for (const id of [...new Set(ids)].sort(byStart).reverse().slice(0, MAX_RUNS)) {
    const dir = join(dirname(store.dir), id);
    const run =
      vouched.includes(id) && existsSync(dir)
        ? open(new RunStore(dir), keys)
        : { id, records: null, concludedAt: null };
    if (run.records) vouched.push(...vouchedBy(run.records));
    yield run.records && requestOf(run.records) === requestOf(store.records) ? run : { ...run, concludedAt: null };
  }
}

function open(store: RunStore, keys: readonly KeyObject[]): PastRun {
  const { id, records } = store;
  const authenticity = authenticate(store, keys);
  if (authenticity.state === "authentic") return { id, records, concludedAt: authenticity.verdict.as_of };
  return { id, records: authenticity.state === "no_verdict" ? readCheckpoint(store, keys) : null, concludedAt: null };
}

function requestOf({ change }: RunRecords): string {
  const request = change?.request;
  return JSON.stringify([request?.host, request?.repository.toLowerCase(), request?.number]);
}
