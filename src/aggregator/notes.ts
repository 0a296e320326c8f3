import { own, sortedSet } from "../domain/basics.js";
import { isHandEdited, PATHS } from "../domain/layout.js";
import { awaitsCheck, isProvable } from "../domain/proofs.js";
import type { CommandRecord } from "../domain/records/comments.js";
import { formsAmong, POLICY_FILES } from "../domain/rule-files.js";
import { named, plural } from "../domain/text.js";
import type { Facts } from "./facts.js";
import { isRebuttalRequired, unanswered } from "./rules/rebuttals.js";

const UNSIGNED =
  "UNSIGNED: no signing key was available. Set AR_SIGNING_KEY to a private key; `openssl genpkey -algorithm ed25519` makes one.";

/** What a reader should know that is neither a reason nor a caveat. */
export function listNotes(facts: Facts, signedBy: string | null): string[] {
  return [
    ...(signedBy ? [] : [UNSIGNED]),
    ...[
      policyNotes,
      gateNotes,
      gateJobNotes,
      detectionNotes,
      dastNotes,
      panelNotes,
      findingNotes,
      proofNotes,
      commentNotes,
      strayFileNotes,
      historyNotes,
    ].flatMap((list) => list(facts)),
  ];
}

/** A policy from anywhere but the base may be the edited one, and has a caveat. */
function policyNotes({ records: { run, change } }: Facts): string[] {
  if (!change || (run?.policy && run.policy.origin !== "base")) return [];
  const [edited] = formsAmong(
    POLICY_FILES,
    change.files.flatMap(({ path, old_path }) => [path, old_path ?? path]),
  );
  const why = "the policy is read from the base branch, so the edit counts once it is merged";
  return edited ? [`This change's edit of ${edited} was not applied: ${why}.`] : [];
}

export function gateNotes({ gates }: Facts): string[] {
  return gates.flatMap(({ name, status, last, attempts }) => [
    ...(status === "NOT_APPLICABLE"
      ? [`Gate ${name} does not apply, says ${last?.authorized_by}: ${last?.summary}`]
      : []),
    ...(attempts.length > 1
      ? [
          `Gate ${name} had ${attempts.length} attempts: ${attempts.map((one) => `${one.status} (${one.command})`).join(", then ")}.`,
        ]
      : []),
  ]);
}

function gateJobNotes({ gates, records: { gatePlan } }: Facts): string[] {
  const takenIn = gates.filter(({ last }) => last?.taken_in).map(({ name }) => name);
  return [
    ...(takenIn.length > 0
      ? [`These gates ran in other CI jobs, which handed in their records: ${named(takenIn)}.`]
      : []),
    ...(gatePlan?.refused_records ?? []).map(({ file, why }) => `The gate record ${file} was not taken in: ${why}.`),
  ];
}

function detectionNotes({ gates, records: { gatePlan }, policy }: Facts): string[] {
  const isAccountedFor = (name: string) => gates.some((gate) => gate.name === name) || own(policy.not_applicable, name);
  return Object.entries(gatePlan?.detected ?? {})
    .filter(([name, { missing }]) => missing && name !== "e2e" && !isAccountedFor(name))
    .map(([name, { from, missing }]) => `Gate ${name}, detected in ${from}, was not run. ${missing}`);
}

function dastNotes({ gates, tier }: Facts): string[] {
  const dast = gates.find(({ name }) => name === "dast");
  const authorizer = dast?.last?.source === "run" && dast.last.authorized_by;
  if (authorizer) return [`${authorizer} authorized the target of gate dast, says the policy.`];
  const cure = "Add `gates: { dast: { run: <command>, authorized_by: <name> } }` to the policy.";
  return tier === "CRITICAL" && !dast ? [`No dast gate probed the running system. ${cure}`] : [];
}

function panelNotes(facts: Facts): string[] {
  const { records, policy, seats } = facts;
  const notes = (records.plan?.substitutions ?? []).map(
    ({ role, from, to, why }) => `${to} took the ${role} seat from ${from}. ${why}`,
  );
  if (policy.high_samples !== undefined) notes.push("high_samples has no effect: each seat is sampled once.");
  if (!isRebuttalRequired(facts) && seats.some(({ role }) => unanswered(facts, role).length > 0)) {
    notes.push(
      "Not every seat has answered the blocking findings; the rebuttal policy does not ask for it at this tier.",
    );
  }
  return notes;
}

function findingNotes({ standings, records, gates }: Facts): string[] {
  const notes = standings.flatMap(({ dossier, settlement }) =>
    settlement?.how === "automatic"
      ? [
          `${dossier.finding.id} was dismissed automatically, and ${settlement.concurred_by} concurred. ${settlement.evidence}`,
        ]
      : [],
  );
  const known = new Set([
    ...standings.map(({ dossier }) => dossier.finding.id),
    ...gates.flatMap(({ hits }) => hits.map(({ id }) => id)),
  ]);
  const unknown = [
    ...[...records.validations.values()].flatMap(({ finding_ids }) => finding_ids),
    ...records.suppressions.map(({ finding_id }) => finding_id),
  ].filter((id) => !known.has(id));
  return unknown.length > 0 ? [...notes, `Decisions name ids that this run does not have: ${named(unknown)}.`] : notes;
}

function proofNotes({ standings, records: { proofsSkipped } }: Facts): string[] {
  const wasAnyDue = standings.some(({ dossier, proof }) => {
    if (!dossier.proof) return isProvable(dossier.finding);
    return awaitsCheck(dossier.proof) || (proof?.outcome === "reproduced" && !proof.on_subject);
  });
  const unproven = standings
    .filter(
      ({ status, proof }) =>
        status === "fixed" && proof?.outcome === "reproduced" && proof.on_subject?.result !== "passed",
    )
    .map(
      ({ dossier, settlement }) =>
        `${dossier.finding.id} is fixed on a ${settlement?.how}'s word: its proof has not passed on this code.`,
    );
  return [...(proofsSkipped && wasAnyDue ? [`Proofs were skipped. ${proofsSkipped.why}`] : []), ...unproven];
}

const MAX_COMMAND_NOTES = 20;

/** Strangers share one note, so that they can neither write in the verdict nor crowd out anyone else. */
function commentNotes({ records: { comments } }: Facts): string[] {
  if (!comments) return [];
  const unapplied = comments.commands.filter(({ outcome }) => outcome !== "applied");
  const strangers = unapplied.filter(({ outcome }) => outcome === "unauthorized");
  const others = unapplied.filter(({ outcome }) => outcome !== "unauthorized");
  const authors = named(sortedSet(strangers.map(({ author }) => author)));
  const unlisted = others.length - MAX_COMMAND_NOTES;
  return [
    ...(comments.reading === "off" && comments.why ? [comments.why] : []),
    ...others.slice(-MAX_COMMAND_NOTES).map(whyNotApplied),
    ...(unlisted > 0 ? [`${PATHS.comments} gives the reasons for ${plural(unlisted, "more unapplied command")}.`] : []),
    ...strangers
      .slice(0, 1)
      .map(({ why }) => `Not applied: ${plural(strangers.length, "command")} by ${authors}. ${why}`),
  ];
}

function whyNotApplied({ verb, id, author, written_at, why }: CommandRecord): string {
  const command = verb ? `/ar ${verb} ${id}`.trim() : "/ar";
  return `Not applied: \`${command}\` by ${author} (${written_at}). ${why}`;
}

/** Evidence may be kept beside the decisions, so such a file does not block; but it may be a misnamed decision. */
function strayFileNotes({ records: { hashes } }: Facts): string[] {
  const stray = [...hashes.keys()].filter((path) => isHandEdited(path) && !/\.json$/i.test(path));
  return stray.length > 0 ? [`Only .json files are read as decisions, so these were not: ${named(stray)}.`] : [];
}

function historyNotes({ records: { carried } }: Facts): string[] {
  if (!carried) return [];
  const runs = carried.from.map(({ run_id, trusted, why }) =>
    trusted
      ? `Continues from ${run_id}.`
      : `${run_id} gave no reviews or decisions, because ${why}. Its blocking findings still carry.`,
  );
  const spent = `The runs that this one resumes had spent $${Number(carried.spent_usd.toFixed(6))} of the cap, counting unanswered calls at their worst case.`;
  return carried.spent_usd > 0 ? [...runs, spent] : runs;
}
