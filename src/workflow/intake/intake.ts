// Everything that is settled before a run exists, so that bad input costs nothing and leaves nothing behind.
import { randomBytes } from "node:crypto";
import { findAgentMarks } from "../../change/marks.js";
import { readChange } from "../../change/read.js";
import { findRepository, type Repository } from "../../change/repository.js";
import { sha256, sortedSet, timestamp } from "../../domain/basics.js";
import type { Author } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import { RUN_FORMAT, type RunRecord } from "../../domain/records/run.js";
import { changedPaths, toChangeRecord } from "../../domain/scope.js";
import { resolveSettings, type SettingFlags } from "../../policy/settings.js";
import { readRouterKey } from "../../router/key.js";
import { logRun } from "../../store/run-log.js";
import { createRunDirectory, runRoot } from "../../store/run-root.js";
import { RunStore } from "../../store/run-store.js";
import { createRedactor, type Redact, redactDeep } from "../../system/secrets/redact.js";
import { tiesOf } from "../continuation/ties.js";
import type { Host } from "../host.js";
import { type AttachmentOptions, attach } from "./attachments.js";
import { findAuthors } from "./authors.js";
import { chooseSubject, type SubjectOptions } from "./choose-subject.js";
import { loggedAuthors } from "./logged-authors.js";
import type { Bound, Matter } from "./matter.js";
import { loadPolicy, type PolicyFile, type RuleFiles, ruleFilesOfBase, ruleFilesOfFolder } from "./rules.js";

export interface IntakeOptions extends SettingFlags, SubjectOptions, AttachmentOptions {
  /** A policy file to use in place of the base branch's. */
  policy?: string;
  /** What the software is, for the reviewers. */
  product?: string;
}

interface Settled extends Matter {
  policyFile: PolicyFile | null;
}

export interface Intake extends Settled {
  authors: Author[];
}

export async function requireRepository({ cwd, env }: Host): Promise<Repository> {
  const repo = await findRepository(cwd, env);
  if (repo) return repo;
  throw new ReviewError("usage", `${cwd} is not in a git repository. Run this inside one, or name one with -C DIR.`);
}

export function redactorFor({ env }: Host): Redact {
  // The key may have come from a file, and is a secret all the same.
  return createRedactor({ ...env, AR_API_KEY: readRouterKey(env) ?? undefined });
}

export async function takeInChange(options: IntakeOptions, host: Host): Promise<Intake & { bound: Bound }> {
  return withAuthors(options, await settleChange(options, host));
}

/** The change and its rules, with no word on who wrote it. */
export async function settleChange(options: IntakeOptions, host: Host): Promise<Settled & { bound: Bound }> {
  const repo = await requireRepository(host);
  const { subject, request } = await chooseSubject(repo, options, redactorFor(host));
  const [change, ruleFiles] = await Promise.all([
    readChange(repo, subject),
    ruleFilesOfBase(repo, subject.base_commit, host),
  ]);
  const bound = { repo, change: { ...change, request } };
  return { ...settle(options, bound, ruleFiles, host), bound };
}

/** For an unbound run, which judges a context file by the working folder's policy and never looks at git. */
export function takeInFolder(options: IntakeOptions, host: Host): Promise<Intake> {
  return withAuthors(options, settle(options, null, ruleFilesOfFolder(host), host));
}

function settle(options: IntakeOptions, bound: Bound | null, ruleFiles: RuleFiles, host: Host): Settled {
  const policyFile = loadPolicy(ruleFiles, options.policy, host);
  const policy = policyFile?.values ?? {};
  const settings = resolveSettings({
    flags: options,
    env: host.env,
    policy,
    changedPaths: changedPaths(bound?.change),
  });
  return { host, bound, ruleFiles, policyFile, policy, settings, redact: redactorFor(host) };
}

async function withAuthors<T extends Settled>(options: IntakeOptions, settled: T): Promise<T & Intake> {
  const { host, bound, settings, policy } = settled;
  const attached = await attach(options, settled);
  const change = bound?.change;
  const marks = change ? findAgentMarks(change.commits, change.subject.branch, change.request) : [];
  const log = attached?.trajectory;
  // An earlier log cannot say who made the edits since, so this run has to name an author of its own.
  const authors = findAuthors(settings.dev_providers, marks, policy, log);
  const earlier = bound ? await loggedAuthors(runRoot(bound.repo.root, host.env), bound, log?.families ?? []) : [];
  return { ...settled, attached, authors: [...authors, ...earlier] };
}

export interface RunLabels {
  kind?: RunRecord["kind"];
  product?: string;
  diffRef?: string;
}

/** Creates the run directory with the records that say what the run is. */
export async function createRun(intake: Intake, labels: RunLabels): Promise<{ store: RunStore; run: RunRecord }> {
  const { host, bound, policyFile, redact, attached } = intake;
  const now = new Date();
  const subject = bound?.change.subject ?? null;
  const { settings, authors, snapshot, product } = await redactDeep(
    { settings: intake.settings, authors: intake.authors, snapshot: policyFile, product: labels.product ?? "" },
    redact,
  );
  const store = new RunStore(createRunDirectory(runRoot(bound?.repo.root ?? host.cwd, host.env), now));
  const run: RunRecord = {
    format: RUN_FORMAT,
    run_id: store.id,
    kind: labels.kind ?? "review",
    product,
    risk: settings.risk.value,
    dev_providers: sortedSet(authors.map(({ family }) => family)),
    diff_ref: labels.diffRef ?? (subject ? `${subject.base_ref}...HEAD` : ""),
    rebuttal_policy: settings.rebuttal_policy.value,
    sources: {
      risk: settings.risk.source,
      dev_providers: settings.dev_providers.source,
      rebuttal_policy: settings.rebuttal_policy.source,
    },
    policy: snapshot && { file: snapshot.file, sha256: sha256(snapshot.text), origin: snapshot.origin },
    created_at: timestamp(now),
    subject,
    authors,
    settings,
    salt: randomBytes(16).toString("hex"),
    ...(attached && { attached }),
  };
  store.write(PATHS.run, run);
  if (snapshot) {
    const { file, text, values } = snapshot;
    store.write(PATHS.snapshot, { file, sha256: sha256(text), captured_at: run.created_at, text, values });
  }
  if (bound) {
    const change = toChangeRecord(bound.change);
    logRun(store.dir, tiesOf(change));
    store.write(PATHS.change, change);
  }
  return { store, run };
}
