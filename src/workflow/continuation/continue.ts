// Starts a run from where the earlier ones on its branch or request left off.
import type { KeyObject } from "node:crypto";
import { judgeAcceptance } from "../../aggregator/acceptance.js";
import { timestamp } from "../../domain/basics.js";
import { distinct } from "../../domain/groups.js";
import { PATHS, type RunRecords } from "../../domain/layout.js";
import type { Call } from "../../domain/records/calls.js";
import type { Dossier } from "../../domain/records/dossier.js";
import { diffIdentity, toChangeRecord } from "../../domain/scope.js";
import type { Role } from "../../domain/tiers.js";
import { blockingClaims } from "../../panel/rounds/claims.js";
import type { Bound } from "../intake/matter.js";
import type { Briefed } from "../runs/workspace.js";
import { keysTrustedBy } from "../verification/trust.js";
import { carryDossiers } from "./dossiers.js";
import { type EarlierRun, findEarlierRuns } from "./earlier-runs.js";
import { voicesIn, withStandingLookups } from "./lookups.js";
import { carryObjections } from "./objections.js";
import { spentSinceLastVerdict } from "./spending.js";
import { reportedCalls } from "./unvouched.js";

export async function continueFromEarlierRuns(
  briefed: Briefed,
  { change }: Bound,
  { key, full }: { key: KeyObject | null; full: boolean },
): Promise<void> {
  const { store, run, desk } = briefed;
  const history = findEarlierRuns(store, toChangeRecord(change), keysTrustedBy(briefed, key));
  // Scripted or planted answers must never be reused in a real review.
  const runs = history.runs.map((earlier) =>
    earlier.trusted && earlier.trusted.run?.kind !== run.kind
      ? { ...earlier, trusted: null, why: "it is another kind of run" }
      : earlier,
  );
  const startsAfresh = full || run.risk === "CRITICAL";
  const earlierCalls = startsAfresh ? [] : runs.flatMap(({ trusted }) => (trusted ? takenIn(trusted) : []));
  const reusable = await withStandingLookups(desk, earlierCalls.filter(reviewStillStands(briefed)));
  const isReusable = ({ id }: Call): boolean => reusable.has(id);
  const dossiers = await carryDossiers(briefed, runs, isReusable);
  copyCalls(briefed, runs, dossiers, isReusable);
  store.write(PATHS.carried, {
    from: runs.map(({ id, trusted, why }) => ({ run_id: id, trusted: trusted !== null, why })),
    absorbed: history.absorbed,
    missing: history.missing,
    spent_usd: startsAfresh ? 0 : spentSinceLastVerdict(history.onSameTree),
    dossiers,
    accepted_hits: runs.flatMap(({ trusted }) => (trusted ? acceptedHits(trusted) : [])),
    objections: carryObjections(runs),
  });
}

/** For a run that has to stand alone, whatever lies beside it. */
export function continueFromNothing({ store }: Briefed): void {
  const lists = { from: [], absorbed: [], missing: [], dossiers: [], accepted_hits: [], objections: [] };
  store.write(PATHS.carried, { ...lists, spent_usd: 0 });
}

/** A seat's report is saved in paces, so a killed run can hold a review whose findings are in no dossier. */
function takenIn(records: RunRecords): Call[] {
  const reported = reportedCalls(records);
  return [...records.calls.values()].filter(
    ({ id, carried_from, review }) =>
      carried_from || reported.has(id) || !review || review.findings.length + blockingClaims(review).length === 0,
  );
}

/** A review holds while its terms are this run's and it read some diff, or a part of one, that the change still has. */
function reviewStillStands({ store, desk }: Briefed): (call: Call) => boolean {
  const diffs = new Set(store.records.change?.files.map(diffIdentity));
  const notes = store.records.hashes.get(PATHS.notes) ?? null;
  return ({ phase, outcome, reading }) => {
    const parts = reading.parts?.filter((part) => !part.notes) ?? [];
    const read = [...Object.values(reading.files), ...parts.map(({ diff }) => diff)];
    return (
      phase === "panel" &&
      outcome === "accepted" &&
      reading.terms_sha256 === desk.terms &&
      reading.notes_sha256 === notes &&
      (read.length === 0 || read.some((diff) => diffs.has(diff)))
    );
  };
}

/** The reviews that are reused and the calls behind each judgement, with what they read: a run must stand alone. */
function copyCalls(
  { store }: Briefed,
  runs: EarlierRun[],
  dossiers: Dossier[],
  isReusable: (call: Call) => boolean,
): void {
  const cited = new Set(dossiers.flatMap(voicesIn).map(({ call }) => call));
  for (const earlier of runs) {
    for (const call of earlier.trusted?.calls.values() ?? []) {
      if (!cited.has(call.id) && !isReusable(call)) continue;
      const { context_sha256, lookups = [] } = call.reading;
      for (const path of [context_sha256, ...lookups.map(({ result_sha256 }) => result_sha256)].map(PATHS.context))
        store.writeText(path, earlier.store.readText(path) ?? "");
      store.write(PATHS.call(call.id), { ...call, carried_from: call.carried_from ?? earlier.id });
    }
  }
}

/** An ill-formed entry stays behind: once its hit is gone, no command could replace it and it would block for ever. */
function acceptedHits({ carried, suppressions, gates }: RunRecords): RunRecords["suppressions"] {
  const hits = new Set([...gates.values()].flat().flatMap((attempt) => attempt.hits?.map(({ id }) => id) ?? []));
  const entries = [...(carried?.accepted_hits ?? []), ...suppressions.filter(({ finding_id }) => hits.has(finding_id))];
  const now = timestamp(new Date());
  const latest = distinct(entries, ({ finding_id }) => finding_id);
  return latest.filter((entry) => ["valid", "expired"].includes(judgeAcceptance(entry, now)));
}

/** The models that keep their seats if they can: a new model would have to read everything again. */
export function incumbents({ carried, calls }: RunRecords): Partial<Record<Role, string>> {
  const raisers = carried?.dossiers.map(({ role, finding }) => [role, finding.model]) ?? [];
  const reviews = [...calls.values()].filter(({ phase }) => phase === "panel");
  const byAge = reviews.sort((a, b) => a.completed_at.localeCompare(b.completed_at));
  return Object.fromEntries([...raisers, ...byAge.map(({ role, model }) => [role, model])]);
}
