import { basename } from "node:path";
import { aggregate } from "../aggregator/aggregate.js";
import { unreviewedInMerge } from "../change/merge-base.js";
import { defaultBranch, isAncestor, treeOf } from "../change/subject.js";
import { timestamp } from "../domain/basics.js";
import type { Subject } from "../domain/change.js";
import { ReviewError } from "../domain/errors.js";
import type { Caveat, Verdict, VerdictName } from "../domain/verdict.js";
import { loadPublicKey } from "../signing/keys.js";
import { peekRun } from "../store/peek.js";
import { listRuns } from "../store/run-root.js";
import { RunStore } from "../store/run-store.js";
import { currentVerdict } from "./aggregate.js";
import { runIdIn, stampOf } from "./continuation/earlier-runs.js";
import type { Host } from "./host.js";
import { requireRepository } from "./intake/intake.js";
import { findProject, findRun, hasMoved, type Project } from "./runs/find-run.js";
import { authenticate } from "./verification/authenticity.js";
import { trustedKeys } from "./verification/trust.js";

export interface VerifyOptions {
  /** A run's name or path. Without it: the newest run of `commit`, or else the newest. */
  run?: string;
  /** The one public key to trust, as PEM or a path. */
  key?: string;
  /** The run must be about this commit's tree, on a base in the history of `base`. */
  commit?: string;
  base?: string;
  /** Refuses a verdict that has a caveat. */
  strict?: boolean;
  /** Accepts an authentic FAIL or BLOCKED. */
  anyVerdict?: boolean;
}

const EXIT_CODES = {
  verified: 0,
  altered: 1,
  untrusted: 1,
  other_code: 1,
  failed: 1,
  no_verdict: 2,
  other_rules: 2,
  unsigned: 2,
  unbound: 2,
  moved: 2,
  not_a_real_review: 2,
  blocked: 2,
  expired: 2,
  overtaken: 2,
  caveats: 2,
} as const;

export interface Verification {
  ok: boolean;
  status: keyof typeof EXIT_CODES;
  exit_code: number;
  message: string;
  /** Null unless the run is authentic. */
  verdict: VerdictName | null;
  subject: Subject | null;
  caveats: Caveat[];
  run_dir: string;
}

type Refusal = [status: Verification["status"], why: string];

export async function verify(options: VerifyOptions, host: Host): Promise<Verification> {
  // An empty value is most likely a variable that a pipeline failed to set, and must not switch the check off.
  const blank = (["run", "key", "commit", "base"] as const).find((name) => options[name]?.trim() === "");
  if (blank) throw new ReviewError("usage", `The ${blank} to verify with is empty. Give one, or leave it out.`);
  if (options.base && !options.commit)
    throw new ReviewError("usage", "--base says what --commit is merged into. Pass both.");
  const project = await findProject(host);
  const tree = options.commit ? await treeOf(await requireRepository(host), options.commit) : null;
  const ofTree = tree && listRuns(project.root).find((dir) => isAbout(dir, tree));
  const store = new RunStore(findRun(project, options.run ?? ofTree ?? undefined, host));
  const keys = options.key ? [loadPublicKey(options.key, host.cwd)] : await trustedKeys(project.repo, host);

  const authenticity = authenticate(store, keys);
  if (authenticity.state !== "authentic") {
    const cure = authenticity.state === "altered" ? "; restore the run as it was signed, or review again" : "";
    return outcome(store, null, [authenticity.state, authenticity.why + cure]);
  }
  const { verdict } = authenticity;
  const refusal =
    (await checkCode(verdict.subject, tree, options, project)) ??
    checkVerdict(verdict, store, options) ??
    (options.run || verdict.verdict !== "PASS" ? null : checkOtherRuns(store, verdict, project));
  return outcome(store, verdict, refusal);
}

function isAbout(dir: string, tree: string | undefined): boolean {
  return peekRun(dir)?.subject?.tree === tree;
}

/** The newest run knows nothing of one that ran beside it, or of what was added to an earlier one since. */
function checkOtherRuns({ dir, records }: RunStore, { subject }: Verdict, { root }: Project): Refusal | null {
  const absorbed = records.carried?.absorbed ?? [];
  const earlier = new Set(absorbed.map(runIdIn));
  const other = listRuns(root)
    .filter((other) => earlier.has(basename(other)) || isAbout(other, subject?.tree))
    .filter((other) => other !== dir && !absorbed.includes(stampOf(other)))
    .map((other) => currentVerdict(new RunStore(other)))
    .find(({ reason_codes }) => reason_codes.some(({ finding }) => finding !== undefined));
  return other
    ? ["overtaken", `${other.run_id} has a finding or a decision on this change that it never saw; review it again`]
    : null;
}

async function checkCode(
  subject: Subject | null,
  tree: string | null,
  options: VerifyOptions,
  project: Project,
): Promise<Refusal | null> {
  if (!subject) return ["unbound", "it is unbound, and names no code"];
  const { repo } = project;
  if (!options.commit || !repo) {
    const moved = !options.run && (await hasMoved(project, subject));
    return moved ? ["moved", "the code has changed since; review it again, or name the run or a --commit"] : null;
  }
  if (tree !== subject.tree)
    return [
      "other_code",
      `it is about tree ${subject.tree}, and ${options.commit} has tree ${tree}; review that commit`,
    ];
  const base = options.base ?? (await defaultBranch(repo));
  if (!base)
    throw new ReviewError("usage", "This repository has no default branch. Name the branch to merge into with --base.");
  // The base gave the run its policy, and everything before the merge base went unreviewed.
  if (!(await isAncestor(repo, subject.base_commit, base)))
    return ["other_code", `its base (${subject.base_commit}) is not in the history of ${base}`];
  const [file] = await unreviewedInMerge(repo, subject, options.commit, base);
  if (file === undefined) return null;
  const why = `merging ${options.commit} into ${base} would change ${JSON.stringify(file)} from a version that it never saw`;
  return ["other_code", `${why}; review it again`];
}

function checkVerdict(verdict: Verdict, store: RunStore, { anyVerdict, strict }: VerifyOptions): Refusal | null {
  if (verdict.kind !== "review") return ["not_a_real_review", `it is a ${verdict.kind} run`];
  if (verdict.verdict !== "PASS" && !anyVerdict) {
    return [verdict.verdict === "FAIL" ? "failed" : "blocked", `its verdict, though authentic, is ${verdict.verdict}`];
  }
  const { signed_by: signedBy, rules_version: rulesVersion } = verdict;
  const today = aggregate(store.records, { asOf: timestamp(new Date()), signedBy, rulesVersion });
  if (verdict.verdict === "PASS" && today.verdict !== "PASS")
    return ["expired", "a risk that it accepted has expired since"];
  return strict && verdict.caveats.length > 0 ? ["caveats", "it has caveats, which --strict refuses"] : null;
}

function outcome(store: RunStore, verdict: Verdict | null, refusal: Refusal | null): Verification {
  const status = refusal?.[0] ?? "verified";
  return {
    ok: refusal === null,
    status,
    exit_code: EXIT_CODES[status],
    message: refusal
      ? `${store.id} is refused, because ${refusal[1]}.`
      : `${store.id} is an authentic ${verdict?.verdict} for tree ${verdict?.subject?.tree}.`,
    verdict: verdict?.verdict ?? null,
    subject: verdict?.subject ?? null,
    caveats: verdict?.caveats ?? [],
    run_dir: store.dir,
  };
}
