import type { KeyObject } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { byBytes, sha256, sortedSet } from "../../domain/basics.js";
import { attest } from "../../domain/digest.js";
import { OUTPUTS, type RunRecords } from "../../domain/layout.js";
import type { ChangeRecord } from "../../domain/records/run.js";
import type { FindingSummary, Verdict } from "../../domain/verdict.js";
import { checkVerdictSignature } from "../../signing/verdict.js";
import { kindOf } from "../../store/kinds.js";
import { peekChange, peekRun } from "../../store/peek.js";
import { listFolder, readIfPresent } from "../../store/read-folder.js";
import { readRunLog, type Ties } from "../../store/run-log.js";
import { listRuns } from "../../store/run-root.js";
import { RunStore } from "../../store/run-store.js";
import { readStoredVerdict } from "../../store/stored-verdict.js";
import { authenticate } from "../verification/authenticity.js";
import { readCheckpoint } from "./checkpoint.js";
import { tiedTo, tiesOf } from "./ties.js";

export interface EarlierRun {
  id: string;
  store: RunStore;
  /** What a trusted key vouches for: all of a finished run, or an unfinished one up to its last checkpoint. */
  trusted: RunRecords | null;
  /** Why it is not trusted, as a clause. */
  why: string;
  /** Of a run whose records were altered, the findings that its verdict still lists under a trusted signature. */
  signedFindings: FindingSummary[];
}

export interface History {
  /** Oldest first. Only those that no later, trusted run has already taken in. */
  runs: EarlierRun[];
  absorbed: string[];
  missing: string[];
  /** The folders of all that reviewed this very tree, newest first. */
  onSameTree: string[];
}

/** A verdict can be authentic and still say that the records under it are not. */
const BROKEN_RECORDS = ["record-damaged", "record-missing", "seal-broken", "record-foreign", "records-disagree"];

/** The runs on the same request, branch or tree, or on a commit that the change contains. */
export function findEarlierRuns(current: RunStore, change: ChangeRecord, keys: readonly KeyObject[]): History {
  const root = dirname(current.dir);
  const log = readRunLog(root);
  const isRelated = tiedTo(change);
  const absorbed = new Set<string>();
  const runs: EarlierRun[] = [];
  const onSameTree: string[] = [];
  for (const dir of listRuns(root)) {
    const id = basename(dir);
    const ties = id === current.id ? [] : tiesOfRun(dir, log.get(id));
    if (!ties.some(isRelated)) continue;
    if (ties.some(({ tree }) => tree === change.subject.tree)) onSameTree.push(dir);
    const stamp = stampOf(dir);
    if (absorbed.has(stamp)) continue;
    const run = examine(new RunStore(dir), keys);
    for (const earlier of [stamp, ...(run.trusted?.carried?.absorbed ?? [])]) absorbed.add(earlier);
    runs.unshift(run);
  }
  const accountedFor = new Set([current.id, ...[...absorbed].map(runIdIn)]);
  const missing = [...log].filter(([id, logged]) => isRelated(logged) && !accountedFor.has(id)).map(([id]) => id);
  return { runs, absorbed: [...absorbed], missing, onSameTree };
}

/** A CI may bring back a run without the log, and a run may have lost records. */
function tiesOfRun(dir: string, logged: Ties | undefined): Ties[] {
  const change = peekChange(dir);
  if (change) return logged ? [logged, tiesOf(change)] : [tiesOf(change)];
  if (logged) return [logged];
  const subject = peekRun(dir)?.subject;
  return subject ? [tiesOf({ subject, commits: [], files: [] })] : [];
}

/** What a later run records of one that it has taken in. */
export function stampOf(dir: string): string {
  return `${basename(dir)}@${stateOf(dir).slice(0, 16)}`;
}

export function runIdIn(stamp: string): string {
  return stamp.replace(/@[^@]*$/, "");
}

/**
 * Changes whenever a run gains a record, so that a later finding or decision in an old run is not passed over. Computing
 * its verdict again does not change it.
 */
function stateOf(dir: string): string {
  const attested = readStoredVerdict(readIfPresent(join(dir, OUTPUTS.verdict))?.toString())?.attestation;
  if (!attested) return attest(new RunStore(dir).records.hashes).digest;
  // A step writes no new verdict, but it does add records. Their names are much quicker to read than their contents.
  const added = listFolder(dir).flatMap(({ path }) =>
    kindOf(path) && !Object.hasOwn(attested.files, path) ? path : [],
  );
  return sha256([attested.digest, ...sortedSet(added)].join("\n"));
}

/** History is read too, since aggregating an altered run moves there the verdict that still lists them. */
function signedFindings(store: RunStore, keys: readonly KeyObject[]): FindingSummary[] {
  const newestFirst = (pattern: RegExp): Buffer[] =>
    [...store.files]
      .filter(([path]) => pattern.test(path))
      .sort(([a], [b]) => byBytes(b, a))
      .flatMap(([, bytes]) => bytes ?? []);
  const envelopes = newestFirst(/^(?:history\/)?verdict\.dsse(?:\.\d+)?\.json$/);
  const signed = newestFirst(/^(?:history\/)?verdict(?:\.\d+)?\.json$/).filter((verdict) =>
    envelopes.some((envelope) => checkVerdictSignature(envelope.toString("utf8"), verdict, keys) === "valid"),
  );
  const findings = signed.flatMap((verdict) => (JSON.parse(verdict.toString("utf8")) as Verdict).findings);
  return findings.filter(({ id }, at) => findings.findIndex((finding) => finding.id === id) === at);
}

function examine(store: RunStore, keys: readonly KeyObject[]): EarlierRun {
  const authenticity = authenticate(store, keys);
  const common = { id: store.id, store };
  const trusting = (trusted: RunRecords): EarlierRun => ({ ...common, trusted, why: "", signedFindings: [] });
  const doubting = (why: string): EarlierRun => ({
    ...common,
    trusted: null,
    why,
    signedFindings: signedFindings(store, keys),
  });
  if (authenticity.state === "no_verdict") {
    const checkpoint = readCheckpoint(store, keys);
    return checkpoint ? trusting(checkpoint) : doubting("it is unfinished, with no signed checkpoint");
  }
  if (authenticity.state !== "authentic") return doubting(authenticity.why);
  const isBroken = authenticity.verdict.reason_codes.some(({ code }) => BROKEN_RECORDS.includes(code));
  return isBroken ? doubting("its records were damaged or altered") : trusting(store.records);
}
