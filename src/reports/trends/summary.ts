// From the runs under a root to trends.json.

import { sum, timestamp } from "../../domain/basics.js";
import { groupBy } from "../../domain/groups.js";
import { SEVERITIES } from "../../domain/replies.js";
import { plural } from "../../domain/text.js";
import type { VerdictName } from "../../domain/verdict.js";
import { sumDollars } from "../document.js";
import {
  countFates,
  type Fate,
  type ModelRecord,
  modelRecords,
  type TrackedFinding,
  trackFindings,
} from "./findings.js";
import { splitIntoPeriods, type Unit } from "./periods.js";
import {
  type CountedRun,
  EXCLUSIONS,
  type ExcludedRun,
  type Exclusion,
  isCounted,
  type ReadRun,
  rate,
  tally,
} from "./runs.js";

/** What some counted runs come to. A finding belongs to the first of all runs that holds it. */
export interface Totals {
  runs: number;
  verdicts: Record<VerdictName, number>;
  pass_rate: number | null;
  findings: Record<"raised" | TrackedFinding["severity"] | Fate, number>;
  cost_usd: number;
  cost_unknown_calls: number;
}

export interface Period extends Totals {
  start: string;
}

export interface RunRow extends Omit<CountedRun, "sightings"> {
  findings: { new: number; seen_before: number };
}

/** trends.json */
export interface Trends {
  schema_version: 1;
  stamp: string | null;
  totals: Totals;
  excluded: Record<Exclusion, number>;
  period: Unit;
  periods: Period[];
  models: ModelRecord[];
  /** Every run, counted or not, oldest first. */
  runs: (RunRow | ExcludedRun)[];
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

export function summarizeTrends(read: readonly ReadRun[], stamp: string | null): Trends {
  const inOrder = read.toSorted((a, b) => Date.parse(a.started_at) - Date.parse(b.started_at) || byName(a.run, b.run));
  const runs = withoutRehearsedFindings(markCopies(inOrder));
  const counted = runs.filter(isCounted);
  const findings = trackFindings(counted);
  const byRun = groupBy(findings, ({ run }) => run);
  const newIn = ({ run }: CountedRun): TrackedFinding[] => byRun.get(run) ?? [];
  const { unit, periods } = splitIntoPeriods(counted);
  return {
    schema_version: 1,
    stamp,
    totals: totalsOf(counted, findings),
    excluded: tally(
      EXCLUSIONS,
      runs.map(({ state }) => state),
    ),
    period: unit,
    periods: periods.map(({ start, runs }) => ({ start: timestamp(start), ...totalsOf(runs, runs.flatMap(newIn)) })),
    models: modelRecords(counted, findings),
    runs: runs.map((run) => (isCounted(run) ? rowOf(run, newIn(run).length) : run)),
  };
}

/** Runs that are gathered from a pipeline's artifacts can arrive twice. */
function markCopies(runs: readonly ReadRun[]): ReadRun[] {
  const byDigest = groupBy(runs.filter(isCounted), ({ digest }) => digest);
  return runs.map((one) => {
    const [original] = isCounted(one) ? (byDigest.get(one.digest) ?? []) : [];
    if (!original || original === one) return one;
    return { run: one.run, started_at: one.started_at, state: "copy", why: `It is a copy of ${original.run}.` };
  });
}

/** A review inherits the open findings of a demo or drill on the same code, and those say nothing of any model. */
function withoutRehearsedFindings(runs: readonly ReadRun[]): ReadRun[] {
  const rehearsals = new Set(runs.filter(({ state }) => state === "demo" || state === "drill").map(({ run }) => run));
  return runs.map((run) =>
    isCounted(run) ? { ...run, sightings: run.sightings.filter(({ raised_in }) => !rehearsals.has(raised_in)) } : run,
  );
}

function totalsOf(runs: readonly CountedRun[], findings: readonly TrackedFinding[]): Totals {
  const verdicts = tally(
    ["PASS", "FAIL", "BLOCKED"],
    runs.map(({ verdict }) => verdict),
  );
  const severities = tally(
    SEVERITIES,
    findings.map(({ severity }) => severity),
  );
  return {
    runs: runs.length,
    verdicts,
    pass_rate: rate(verdicts.PASS, runs.length),
    findings: { raised: findings.length, ...severities, ...countFates(findings) },
    cost_usd: sumDollars(runs.map((run) => run.cost_usd)),
    cost_unknown_calls: sum(runs.map((run) => run.cost_unknown_calls)),
  };
}

function rowOf({ sightings, ...run }: CountedRun, raised: number): RunRow {
  return { ...run, findings: { new: raised, seen_before: sightings.length - raised } };
}

/** A sentence on the runs that are in no rate, or null if there are none. */
export function exclusionSentence({ excluded, runs, totals }: Trends): string | null {
  const count = runs.length - totals.runs;
  if (count === 0) return null;
  const kinds = EXCLUSIONS.filter((kind) => excluded[kind] > 0).map(
    (kind) => `${excluded[kind]} ${EXCLUSION_NAMES[kind]}`,
  );
  return `${count} of ${plural(runs.length, "run")} ${count === 1 ? "is" : "are"} not counted: ${kinds.join(", ")}.`;
}

export const EXCLUSION_NAMES: Record<Exclusion, string> = {
  damaged: "damaged",
  altered: "altered",
  unfinished: "unfinished",
  unknown_rules: "too new",
  copy: "duplicate",
  demo: "demo",
  drill: "drill",
};
