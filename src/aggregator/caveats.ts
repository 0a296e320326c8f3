import { own, sortedSet } from "../domain/basics.js";
import { groupBy } from "../domain/groups.js";
import type { Call } from "../domain/records/calls.js";
import { type CommandRecord, targetOf } from "../domain/records/comments.js";
import { portableCommand } from "../domain/records/gates.js";
import { named } from "../domain/text.js";
import { isBelow, PRIVACY_MODES, REBUTTAL_POLICIES, TIER_RULES, TIERS, TRIAGE_MODES } from "../domain/tiers.js";
import type { Caveat, FindingStatus } from "../domain/verdict.js";
import { acceptancesById } from "./acceptance.js";
import type { Facts } from "./facts.js";
import type { Versioned } from "./versions.js";

export const CAVEATS: Versioned<Caveat>[] = [
  { since: 1, check: aboutTheRun },
  { since: 1, check: weakerSettings },
  { since: 1, check: replacedGates },
  { since: 2, check: droppedGates },
  { since: 1, check: editedScripts },
  { since: 1, check: assertedResults },
  { since: 1, check: assertedNames },
  { since: 1, check: unreadSubmodules },
  { since: 2, check: unreadSecretFiles },
  { since: 1, check: unheardComments },
  { since: 1, check: lostHistory },
];

const caveat = (code: string, facts: Record<string, unknown>, message: string): Caveat => ({ code, message, ...facts });

function aboutTheRun({ records: { run } }: Facts): Caveat[] {
  if (!run) return [];
  const caveats: Caveat[] = [];
  if (run.kind !== "review") {
    caveats.push(
      caveat("not-a-real-review", { kind: run.kind }, `This is a ${run.kind} run: it says nothing about real code.`),
    );
  }
  if (!run.subject)
    caveats.push(caveat("unbound", {}, "The run is unbound: it judges the context given, and names no code."));
  if (run.policy && run.policy.origin !== "base") {
    const { file, origin } = run.policy;
    caveats.push(caveat("policy-not-from-base", { file, origin }, `The policy (${file}) is not the base branch's.`));
  }
  return caveats;
}

function weakerSettings({ records: { run, calls }, policy, tier }: Facts): Caveat[] {
  if (!run) return [];
  const compare = <T>(setting: string, scale: readonly T[], value: T, expected: T): Caveat[] =>
    isBelow(scale, value, expected)
      ? [
          caveat(
            "weaker-setting",
            { setting, value, expected },
            `${setting} is ${value}, where the policy gives ${expected}.`,
          ),
        ]
      : [];
  const privacyModes = sortedSet([...calls.values()].filter(wasSent).map(({ privacy_mode }) => privacy_mode));
  return [
    ...compare("risk", TIERS, run.risk, policy.risk ?? "NORMAL"),
    ...compare("rebuttal_policy", REBUTTAL_POLICIES, run.rebuttal_policy, policy.rebuttal_policy ?? "contention"),
    ...compare("triage", TRIAGE_MODES, run.settings.triage.value, policy.triage ?? TIER_RULES[tier].triage),
    ...privacyModes.flatMap((mode) => compare("privacy", PRIVACY_MODES, mode, TIER_RULES[tier].privacy)),
  ];
}

const wasSent = ({ transport }: Call): boolean => transport === "http";

/** The gates that run with no command, and that a command replaces. */
const EMBEDDED_GATES = ["secrets", "change-indicators", "enforcement", "trajectory", "evidence"];

function replacedGates({ gates, policy, records }: Facts): Caveat[] {
  return gates.flatMap(({ name, last }) => {
    const expected = (own(policy.gates, name) ?? own(records.gatePlan?.detected, name))?.run;
    const ran = last?.taken_in ? [last.command, portableCommand(last.command)] : [last?.command];
    const replaced = expected === undefined ? EMBEDDED_GATES.includes(name) : !ran.includes(expected);
    const message = `Gate ${name} ran a command that the policy does not give: ${last?.command}`;
    return last?.source === "run" && replaced ? [caveat("gate-replaced", { gate: name }, message)] : [];
  });
}

/** On the tree that it failed on, such a gate blocks. It may have been taken away on purpose since. */
function droppedGates({ records: { carried }, tree, gates }: Facts): Caveat[] {
  const failed = carried?.objections?.filter((one) => one.kind === "gate" && one.tree !== tree) ?? [];
  const dropped = sortedSet(failed.map(({ name }) => name)).filter((name) => !gates.some((gate) => gate.name === name));
  return listing(
    "failed-gate-dropped",
    "gates",
    dropped,
    "These gates failed in an earlier run, and this one lacks them",
  );
}

function editedScripts({ records: { gatePlan } }: Facts): Caveat[] {
  const edits = gatePlan?.edited_scripts ?? [];
  const places = named(edits.map(({ file, what }) => `${file} (${what})`));
  const message = `The change edits what its own gates run: ${places}.`;
  return edits.length > 0 ? [caveat("gate-script-edited", { files: edits.map(({ file }) => file) }, message)] : [];
}

function assertedResults({ gates, records }: Facts): Caveat[] {
  const accepted = [...records.calls.values()].filter(({ outcome }) => outcome === "accepted");
  const modelsOf = (calls: Call[]): string[] => sortedSet(calls.map(({ model }) => model));
  const reported = gates.filter(({ last }) => last?.source === "record").map(({ name }) => name);
  const ingested = modelsOf(accepted.filter((call) => !wasSent(call)));
  const unnamed = modelsOf(accepted.filter((call) => wasSent(call) && call.served_model === null));
  return [
    ...listing("gate-asserted", "gates", reported, "These gate results were reported to the program, not seen by it"),
    ...listing(
      "reply-asserted",
      "models",
      ingested,
      "Replies were handed in for these models; who wrote them was not seen",
    ),
    ...listing("model-asserted", "models", unnamed, "The router did not say which model answered for"),
  ];
}

function assertedNames({ gates, standings, records }: Facts): Caveat[] {
  const degraded = records.plan?.degraded;
  const commands = records.comments?.commands.filter(({ outcome }) => outcome === "applied") ?? [];
  const applied = groupBy(commands, ({ target }) => target);
  const acceptances = acceptancesById(records);
  const isHitAsserted = (id: string): boolean => {
    const entry = acceptances.get(id);
    return !isObserved(applied.get(id), { verb: "accept", by: entry?.owner, ...entry });
  };
  const claims = [
    ...gates.flatMap(({ name, waivedBy }) => (waivedBy ? [`${waivedBy} waived gate ${name}`] : [])),
    ...gates.flatMap(({ hits }) =>
      hits.filter((hit) => hit.accepted_until && isHitAsserted(hit.id)).map(({ id }) => `hit ${id} was accepted`),
    ),
    ...(degraded ? [`${degraded.authorized_by} accepted a panel without ${named(degraded.missing_roles)}`] : []),
    ...standings.flatMap(({ dossier, status, settlement }) =>
      settlement?.how === "person" &&
      !isObserved(applied.get(targetOf(dossier.origin)), { verb: VERBS[status], ...settlement })
        ? [`${settlement.by ?? "an unnamed person"} decided ${dossier.finding.id} (${status})`]
        : [],
    ),
  ];
  return claims.map((claim) => caveat("name-asserted", {}, `On a name that was given, not checked: ${claim}.`));
}

const VERBS: Partial<Record<FindingStatus, CommandRecord["verb"]>> = {
  confirmed: "confirm",
  dismissed: "dismiss",
  accepted: "accept",
  expired: "accept",
};

type Claim = Partial<Record<"verb" | "by" | "evidence" | "expires", string | null>>;

/** People may edit a decision's file, so the host vouches for a name only while all of it is as it was commented. */
function isObserved(applied: CommandRecord[] | undefined, { verb, by, evidence, expires = null }: Claim): boolean {
  return (applied ?? []).some(
    (one) => one.verb === verb && one.author === by && one.evidence === evidence && one.expires === expires,
  );
}

/** A confirmation would have made the verdict FAIL, so one that may have been missed is more than a note. */
function unheardComments({ records: { comments } }: Facts): Caveat[] {
  if (!comments) return [];
  const confirmations = comments.commands.filter(({ verb }) => verb === "confirm");
  const applied = groupBy(
    confirmations.filter(({ outcome }) => outcome === "applied"),
    ({ id }) => id,
  );
  const wasRepeated = ({ id, written_at }: CommandRecord): boolean =>
    (applied.get(id) ?? []).some((one) => one.written_at > written_at);
  const pending = confirmations
    .filter((one) => (one.outcome === "waiting" || one.outcome === "lost") && !wasRepeated(one))
    .map(({ id }) => id);
  const missed = `A \`/ar confirm\` on the request may have been missed. ${comments.why}`;
  return [
    ...(comments.reading === "incomplete" ? [caveat("comments-unread", {}, missed)] : []),
    ...listing(
      "confirmation-unapplied",
      "findings",
      sortedSet(pending),
      "A comment confirms these, and was not applied",
    ),
  ];
}

function unreadSubmodules({ files }: Facts): Caveat[] {
  const submodules = files.filter(({ left_out }) => left_out === "submodule").map(({ path }) => path);
  return listing("submodule-unread", "files", submodules, "Nobody read what changed inside these submodules");
}

function unreadSecretFiles({ files }: Facts): Caveat[] {
  const paths = files
    .filter(({ left_out, status }) => left_out === "secret_file" && status !== "deleted")
    .map(({ path }) => path);
  const lead = "Files named like files of secrets are never sent, so no seat read what was added or changed in";
  return listing("secret-file-unread", "files", paths, lead);
}

function lostHistory({ records: { carried } }: Facts): Caveat[] {
  return listing("earlier-run-missing", "runs", carried?.missing ?? [], "These earlier runs could not be found");
}

function listing(code: string, key: string, items: string[], lead: string): Caveat[] {
  return items.length > 0 ? [caveat(code, { [key]: items }, `${lead}: ${named(items)}.`)] : [];
}
