// Follows each finding through the runs that carried it, and credits it to the model that raised it.
import { byBytes, sortedSet } from "../../domain/basics.js";
import { groupBy } from "../../domain/groups.js";
import type { FindingStatus } from "../../domain/verdict.js";
import { type CountedRun, rate, type Sighting, tally } from "./runs.js";

const FATES = ["upheld", "dismissed", "undecided"] as const;
export type Fate = (typeof FATES)[number];

const FATE_OF: Record<FindingStatus, Fate> = {
  confirmed: "upheld",
  fixed: "upheld",
  accepted: "upheld",
  expired: "upheld",
  dismissed: "dismissed",
  open: "undecided",
  unresolved: "undecided",
  advisory: "undecided",
};

export interface TrackedFinding extends Pick<Sighting, "model" | "severity"> {
  /** The first counted run that holds it. */
  run: string;
  fate: Fate;
}

export interface ModelRecord extends Record<Fate, number> {
  model: string;
  /** The counted runs in which it had a seat. */
  runs: number;
  raised: number;
  /** Of the findings that were upheld or dismissed. */
  upheld_rate: number | null;
}

/** One entry for each finding, however many runs hold it. `runs` is oldest first. */
export function trackFindings(runs: readonly CountedRun[]): TrackedFinding[] {
  const all = runs.flatMap(({ run, concluded_at, sightings }) =>
    sightings.map((sighting) => ({ ...sighting, run, concluded_at })),
  );
  return [...groupBy(all, identifier()).values()].map((seen) => {
    const { run, model, severity } = seen.reduce((first) => first);
    const { status } = seen.reduce((best, next) =>
      (firmness(next) - firmness(best) || byBytes(next.concluded_at, best.concluded_at)) >= 0 ? next : best,
    );
    return { run, model, severity, fate: FATE_OF[status] };
  });
}

/**
 * A seat that reads a file again reports its faults again under new ids, so a model that quotes the same place in a
 * later run repeats itself. Quoting one place twice in one run means two faults.
 */
function identifier(): (sighting: Sighting) => string {
  const identities = new Map<string, string>();
  const turns = new Map<string, number>();
  return ({ key, model, place, raised_in }) => {
    const known = identities.get(key);
    if (known) return known;
    const inRun = JSON.stringify([model, place, raised_in]);
    turns.set(inRun, (turns.get(inRun) ?? 0) + 1);
    const identity = place === null ? key : JSON.stringify([model, place, turns.get(inRun)]);
    identities.set(key, identity);
    return identity;
  };
}

/**
 * A later edit can reopen a finding, which does not undo the decision on the code that it was about. Nor may a model
 * overturn the dismissal of its own finding by calling it fixed.
 */
function firmness({ status, how }: Sighting): number {
  if (FATE_OF[status] === "undecided") return 0;
  return how === "seat" ? 1 : 2;
}

export function countFates(findings: readonly TrackedFinding[]): Record<Fate, number> {
  return tally(
    FATES,
    findings.map(({ fate }) => fate),
  );
}

/** Every model that sat or raised a finding, those with the most decided findings first. */
export function modelRecords(runs: readonly CountedRun[], findings: readonly TrackedFinding[]): ModelRecord[] {
  const seatings = groupBy(
    runs.flatMap(({ models }) => models),
    (model) => model,
  );
  const raisedBy = groupBy(findings, ({ model }) => model);
  const records = sortedSet([...seatings.keys(), ...raisedBy.keys()]).map((model) => {
    const raised = raisedBy.get(model) ?? [];
    const fates = countFates(raised);
    const upheld_rate = rate(fates.upheld, decided(fates));
    return { model, runs: seatings.get(model)?.length ?? 0, raised: raised.length, ...fates, upheld_rate };
  });
  return records.sort((a, b) => decided(b) - decided(a) || b.raised - a.raised);
}

export function decided({ upheld, dismissed }: Record<Fate, number>): number {
  return upheld + dismissed;
}
