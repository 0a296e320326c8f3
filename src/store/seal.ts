import { sortedSet } from "../domain/basics.js";
import { isHandEdited, OUTPUTS, PATHS } from "../domain/layout.js";
import { discardDrafts } from "./drafts.js";
import { type RunStore, toJson } from "./run-store.js";
import { readStoredVerdict } from "./stored-verdict.js";

/**
 * Adds to seal.json every record that the store knows of. The seal only grows, and the aggregator blocks on a
 * sealed content that has gone. `foreign` names files that appeared while they should not have.
 */
export function seal(store: RunStore, foreign: readonly string[] = []): void {
  const { seal: earlier, hashes } = store.records;
  // A damaged or deleted seal is left for the aggregator to report: a new one would forgive whatever it covered.
  if (!earlier && (hashes.has(PATHS.seal) || hasHadVerdict(store))) return;
  const attested = Object.entries(readStoredVerdict(store.readText(OUTPUTS.verdict))?.attestation.files ?? {});
  const sealed = new Map(Object.entries(earlier?.records ?? {}));
  for (const [path, hash] of [...attested, ...hashes]) {
    if (path !== PATHS.seal && !isHandEdited(path)) sealed.set(path, sortedSet([...(sealed.get(path) ?? []), hash]));
  }
  const records = Object.fromEntries(sortedSet(sealed.keys()).map((path) => [path, sealed.get(path)]));
  store.overwrite(PATHS.seal, toJson({ records, foreign: sortedSet([...(earlier?.foreign ?? []), ...foreign]) }));
}

function hasHadVerdict({ files }: RunStore): boolean {
  return [...files.keys()].some((path) => path === OUTPUTS.verdict || path.startsWith(`${PATHS.history}verdict.`));
}

/** For a store that had the run to itself while the change's own code ran: seals what it wrote and marks the rest. */
export function sealExclusive(store: RunStore): void {
  // A write that failed can leave a draft of ours.
  discardDrafts(store.dir);
  seal(store);
  const ours = new Set(store.paths);
  store.reload();
  const foreign = store.paths.filter((path) => !ours.has(path));
  if (foreign.length > 0) seal(store, foreign);
}
