// Embedded gates alone: no key, no network, no run, and none of the change's code.

import pLimit from "p-limit";
import type { Repository } from "../change/repository.js";
import { commitSlices, readSlice, type Slice, stagedSlice, wholeSlice } from "../change/slices.js";
import { sum } from "../domain/basics.js";
import type { Change, Subject } from "../domain/change.js";
import { ReviewError } from "../domain/errors.js";
import { type GateRecord, type GateStatus, type Hit, statusOfHits, worstStatus } from "../domain/records/gates.js";
import type { VerdictName } from "../domain/verdict.js";
import { runBuiltinGate } from "../gates/builtin.js";
import { excusedRecord, worstFirst } from "../gates/record.js";
import { resolveSettings } from "../policy/settings.js";
import { createRedactor } from "../system/secrets/redact.js";
import type { Host } from "./host.js";
import { type Chosen, chooseSubject } from "./intake/choose-subject.js";
import { requireRepository } from "./intake/intake.js";
import type { Bound, Matter } from "./intake/matter.js";
import { loadPolicy, ruleFilesOfBase } from "./intake/rules.js";
import type { LogScanOptions, ScannedLog } from "./scan-log.js";
import { gateHost, gateInput } from "./steps/gates.js";

export interface ScanOptions extends LogScanOptions {
  /** `BASE...HEAD`, `BASE..HEAD` or `BASE`. Without it: the CI's request, else the working tree against the default branch. */
  range?: string;
  /** Scan what is about to be committed. */
  staged?: boolean;
  /** Scan each commit of the range by itself. */
  each?: boolean;
}

/** A hit without its evidence: an excerpt may hold a piece of a secret, too short for redaction to know it. */
export interface ScanHit extends Pick<Hit, "id" | "rule" | "severity" | "title" | "file" | "line" | "commit"> {
  effect: VerdictName;
}

export interface ScannedGate {
  status: GateStatus;
  summary: string;
  hits: ScanHit[];
}

/** `report` and `citations` come only with `trajectory`. */
export interface Scan extends Partial<ScannedLog> {
  status: VerdictName;
  /** How much there was to scan. */
  scanned: { files: number; commits: number };
  gates: Record<string, ScannedGate>;
  /** With `each`: the commits, oldest first. */
  commits?: { id: string; status: VerdictName }[];
}

const GATES = ["secrets", "change-indicators"];
/** Most of a commit's time is spent waiting for git. */
const COMMITS_AT_ONCE = 4;

export async function scan(options: ScanOptions, host: Host): Promise<Scan> {
  if (options.trajectory !== undefined) return scanAlone(options.trajectory.trim(), options, host);
  if (options.cite || options.devProviders !== undefined) {
    throw new ReviewError("usage", "--cite and --dev-providers are about an agent's log. Add --trajectory FILE.");
  }
  if (options.staged && (options.each || options.range !== undefined)) {
    throw new ReviewError("usage", "--staged scans git's index, so it takes no range and no --each. Give just one.");
  }
  const repo = await requireRepository(host);
  const { subject, request, slices } = await choose(repo, options);
  const matter = await rulesFor(repo, subject, options, host);
  const results = await pLimit(COMMITS_AT_ONCE).map(slices, async (slice) => {
    host.signal.throwIfAborted();
    const change = { ...(await readSlice(repo, slice)), ...(slice === slices.at(-1) && { request }) };
    const records = await runEmbeddedGates(matter, { repo, change }, options);
    return { id: slice.subject.head_commit, files: change.files.length, commits: change.commits.length, records };
  });
  const records = results.flatMap(({ records }) => records);
  const total = (what: "files" | "commits") => sum(results.map((result) => result[what]));
  return {
    status: verdictOf(records),
    scanned: { files: total("files"), commits: total("commits") },
    gates: Object.fromEntries(GATES.map((name) => [name, pool(records.filter(({ gate }) => gate === name))])),
    ...(options.each && { commits: results.map(({ id, records }) => ({ id, status: verdictOf(records) })) }),
  };
}

async function scanAlone(file: string, options: ScanOptions, host: Host): Promise<Scan> {
  if (!file || options.staged || options.each || options.range !== undefined) {
    throw new ReviewError(
      "usage",
      "--trajectory checks a log alone. Give it a file, and no range, --staged or --each.",
    );
  }
  const { record, ...log } = await (await import("./scan-log.js")).scanLog(file, options, host);
  const scanned = { files: log.report.files.length, commits: 0 };
  return { status: verdictOf([record]), scanned, gates: { trajectory: pool([record]) }, ...log };
}

async function choose(repo: Repository, options: ScanOptions): Promise<Chosen & { slices: Slice[] }> {
  if (options.staged) {
    const slice = await stagedSlice(repo);
    return { subject: slice.subject, slices: [slice] };
  }
  const { subject, request } = await chooseSubject(repo, { range: options.range }, createRedactor(repo.env));
  return {
    subject,
    request,
    slices: options.each ? await commitSlices(repo, subject) : [await wholeSlice(repo, subject)],
  };
}

async function rulesFor(repo: Repository, subject: Subject, options: ScanOptions, host: Host): Promise<Matter> {
  const ruleFiles = await ruleFilesOfBase(repo, subject.base_commit, host);
  const policy = loadPolicy(ruleFiles, options.policy, host)?.values ?? {};
  // The variables set up a review. A wrong one is no reason to stop a commit.
  const settings = resolveSettings({ flags: {}, env: {}, policy, changedPaths: [] });
  return { host, bound: null, ruleFiles, policy, settings, redact: createRedactor(host.env) };
}

async function runEmbeddedGates(matter: Matter, bound: Bound, { each, staged }: ScanOptions): Promise<GateRecord[]> {
  if (isNothing(bound.change)) return [];
  const full = gateInput(matter, bound);
  const input = {
    ...full,
    // What is installed on this machine changes nothing.
    tools: { ...full.tools, find: () => null },
    // One commit has no history but its own diff.
    addedLines: each || staged ? async () => [] : full.addedLines,
  };
  const records = await Promise.all(
    GATES.map((name) => excusedRecord(name, matter.policy, null) ?? runBuiltinGate(name, input, gateHost(matter))),
  );
  const commit = bound.change.subject.head_commit;
  return each
    ? records.map((record) => ({ ...record, hits: record.hits?.map((hit) => ({ ...hit, commit })) }))
    : records;
}

function isNothing({ files, commits }: Change): boolean {
  return files.length === 0 && commits.length === 0;
}

function verdictOf(records: GateRecord[]): VerdictName {
  return worstStatus(records.map(({ status }) => status));
}

/** One gate over every slice: all its hits, under the status and summary of its worst result. */
function pool(records: GateRecord[]): ScannedGate {
  const [worst] = worstFirst(records);
  const hits = records.flatMap(({ hits = [] }) => hits).map(withoutEvidence);
  return { status: worst?.status ?? "PASS", summary: worst?.summary ?? "There is nothing to scan.", hits };
}

function withoutEvidence(hit: Hit): ScanHit {
  const { id, rule, severity, title, file, line, commit } = hit;
  return { id, rule, severity, effect: statusOfHits([hit]), title, file, line, ...(commit && { commit }) };
}
