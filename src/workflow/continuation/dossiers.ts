// Chooses the findings that a run inherits, and checks their histories against its code.
import { blocks } from "../../domain/findings.js";
import type { RunRecords } from "../../domain/layout.js";
import { Haystack, hasSubstance } from "../../domain/quotes.js";
import type { Call } from "../../domain/records/calls.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Cites } from "../../domain/records/findings.js";
import { diffIdentity } from "../../domain/scope.js";
import type { Standing } from "../../domain/verdict.js";
import { markLapsed, mergeDossiers } from "../../triage/carry.js";
import { type Briefed, standingsIn } from "../runs/workspace.js";
import type { EarlierRun } from "./earlier-runs.js";
import { citingLookups, judgementsIn, withStandingLookups } from "./lookups.js";
import { unvouchedDossiers } from "./unvouched.js";

export async function carryDossiers(
  briefed: Briefed,
  runs: EarlierRun[],
  isReusable: (call: Call) => boolean,
): Promise<Dossier[]> {
  const vouched = await Promise.all(
    runs.map(({ trusted }) => (trusted ? fromTrusted(briefed, trusted, isReusable) : [])),
  ).then((lists) => lists.flat());
  const calls = new Map(runs.flatMap(({ trusted }) => [...(trusted?.calls ?? [])]));
  const merged = mergeDossiers([...vouched, ...beyond(vouched, runs)]);
  const dossiers = merged.map((dossier) => citingLookups(dossier, calls));
  if (dossiers.length === 0) return [];
  const stands = await groundsThatStand(briefed, dossiers, calls);
  return dossiers.map((dossier) => markLapsed(dossier, briefed.run.subject?.tree ?? "", (cites) => stands.has(cites)));
}

/** Even a trusted run may hold more than was signed or reported: a finding, or a dissent on one that is vouched for. */
function beyond(vouched: Dossier[], runs: EarlierRun[]): Dossier[] {
  const originOf = ({ origin }: Dossier): string => JSON.stringify(origin);
  const carried = new Set(vouched.map(originOf));
  const standings = runs.flatMap(({ trusted }) => (trusted ? standingsIn(trusted) : []));
  const known = new Set(standings.map(({ dossier }) => originOf(dossier)));
  return runs.flatMap((run) =>
    unvouchedDossiers(run).flatMap((dossier) => {
      if (!run.trusted || !known.has(originOf(dossier))) return dossier;
      // Its dispute is on a trusted record, so it may go on without a person.
      const { person_only: _, ...against } = dossier;
      return carried.has(originOf(dossier)) ? against : [];
    }),
  );
}

/** The `cites` of each judgement whose files are unchanged, and whose searches still find what they found. */
async function groundsThatStand(
  { code, desk }: Briefed,
  dossiers: Dossier[],
  calls: ReadonlyMap<string, Call>,
): Promise<Set<Cites>> {
  const voices = dossiers.flatMap(judgementsIn);
  const unmoved = await withStandingLookups(
    desk,
    voices.flatMap(({ call }) => calls.get(call) ?? []),
  );
  const judgements = [
    ...voices.filter(({ call }) => unmoved.has(call) || !calls.has(call)),
    ...dossiers.flatMap(({ decisions }) => decisions),
  ];
  const blobs = await code.paths();
  const isUnchanged = (cites: Cites): boolean => cites.every(({ file, blob }) => (blobs.get(file) ?? null) === blob);
  return new Set(judgements.map(({ cites }) => cites).filter(isUnchanged));
}

async function fromTrusted(
  { store, code }: Briefed,
  earlier: RunRecords,
  isReusable: (call: Call) => boolean,
): Promise<Dossier[]> {
  const [before, now] = [diffsIn(earlier), diffsIn(store.records)];
  const isSameBase = earlier.run?.subject?.merge_base === store.records.run?.subject?.merge_base;
  const isUnedited = (file: string): boolean => before.get(file) === now.get(file) && (now.has(file) || isSameBase);
  const isSameChange = isSameBase || [...now].some(([file, diff]) => before.get(file) === diff);
  const carries = ({ dossier: { finding }, status }: Standing): boolean => {
    if (["open", "confirmed", "unresolved"].includes(status)) return true;
    // A settled finding stays while it could come back: until the change has been merged and the branch has moved on.
    if (blocks(finding)) return isSameChange || now.has(finding.file);
    const call = earlier.calls.get(finding.call);
    return call !== undefined && isReusable(call) && isUnedited(finding.file);
  };
  const acceptanceStands = async ({ finding: { file, quote } }: Dossier): Promise<boolean> =>
    isUnedited(file) ||
    (hasSubstance(quote) && new Haystack((await code.open(file))?.after ?? []).find(quote).length > 0);
  return Promise.all(
    standingsIn(earlier)
      .filter(carries)
      .map(async ({ dossier }) =>
        dossier.acceptance && !(await acceptanceStands(dossier)) ? { ...dossier, acceptance: null } : dossier,
      ),
  );
}

function diffsIn({ change }: RunRecords): Map<string, string> {
  return new Map(change?.files.map((file) => [file.path, diffIdentity(file)]));
}
