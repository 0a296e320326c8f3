// Computes a run's verdict again.
import { isDeepStrictEqual } from "node:util";
import { aggregate } from "../aggregator/aggregate.js";
import { aggregateFormat1 } from "../aggregator/format1/aggregate.js";
import { timestamp } from "../domain/basics.js";
import { describeDrift } from "../domain/digest.js";
import { OUTPUTS } from "../domain/layout.js";
import { named } from "../domain/text.js";
import type { Verdict } from "../domain/verdict.js";
import { renderMarkdown } from "../reports/markdown.js";
import { verdictDocument } from "../reports/verdict.js";
import { holdsFormat1, readFormat1 } from "../store/format1.js";
import { type RunStore, toJson } from "../store/run-store.js";
import { readStoredVerdict } from "../store/stored-verdict.js";
import type { Host } from "./host.js";
import { concluderFor, type OpenRun, type RunChoice, withRun } from "./runs/open-run.js";
import type { ReviewResult } from "./steps/conclude.js";
import { type Authenticity, authenticate } from "./verification/authenticity.js";
import { trustedKeys } from "./verification/trust.js";

/** Whether the Python tool made the run. Such a run is never extended or signed. */
export function isFormat1(store: RunStore): boolean {
  return holdsFormat1(store.files);
}

/** What the records give now. Writes nothing. */
export function currentVerdict(store: RunStore): Verdict {
  const asOf = timestamp(new Date());
  return isFormat1(store)
    ? aggregateFormat1(readFormat1(store.files), asOf)
    : aggregate(store.records, { asOf, signedBy: null });
}

export function aggregateRun(choice: RunChoice, host: Host): Promise<ReviewResult> {
  return withRun(choice, host, async (open) => (isFormat1(open.store) ? concludeFormat1(open) : concludeFormat2(open)));
}

function concludeFormat1({ store }: OpenRun): ReviewResult {
  const verdict = currentVerdict(store);
  const found = authenticate(store, []);
  const stated = readStoredVerdict(store.readText(OUTPUTS.verdict))?.verdict;
  const stands = found.state === "unbound" && stated === verdict.verdict;
  // Such a run has no history, so this is the only trace of what was edited.
  const drift = (found.state === "altered" && found.drift) || [];
  if (drift.length > 0) verdict.notes.push(`Since the last verdict: ${named(drift.map(describeDrift))}.`);
  if (!(stands && store.files.has(OUTPUTS.outsideSignature))) {
    store.overwrite(OUTPUTS.verdict, toJson(verdict));
    store.overwrite(OUTPUTS.markdown, renderMarkdown(verdictDocument(verdict)));
  }
  return { ...verdict, run_dir: store.dir };
}

async function concludeFormat2(open: OpenRun): Promise<ReviewResult> {
  const { store } = open;
  const theirs = await signedByOthers(open);
  if (
    theirs &&
    "verdict" in theirs &&
    isDeepStrictEqual(theirs.verdict.reason_codes, currentVerdict(store).reason_codes)
  ) {
    return { ...theirs.verdict, run_dir: store.dir };
  }
  const conclude = await concluderFor(open);
  // The records are the same, and only the date or the rules differ. Keep the signatures that we cannot make again.
  if (theirs) for (const output of [OUTPUTS.verdict, OUTPUTS.envelope, OUTPUTS.outsideSignature]) store.retire(output);
  return conclude();
}

/** Set if the stored verdict is not altered, and writing it again would destroy a signature that we cannot make. */
async function signedByOthers({ host, project, store }: OpenRun): Promise<Authenticity | null> {
  const hasOutsideSignature = store.files.has(OUTPUTS.outsideSignature);
  if (!hasOutsideSignature && !store.files.has(OUTPUTS.envelope)) return null;
  const found = authenticate(store, await trustedKeys(project.repo, host));
  const isTheirs = found.state === "untrusted" || found.state === "other_rules";
  return isTheirs || (hasOutsideSignature && "verdict" in found) ? found : null;
}
