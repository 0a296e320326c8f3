// Reads one run for `trends`. Whatever is wrong with it becomes its state, and never an error.
import { statSync } from "node:fs";
import { basename } from "node:path";
import { gatherDossiers } from "../aggregator/dossiers.js";
import { aggregateFormat1 } from "../aggregator/format1/aggregate.js";
import { termsOf } from "../aggregator/terms.js";
import { fieldsOf, sortedSet, timestamp } from "../domain/basics.js";
import { messageOf } from "../domain/errors.js";
import { parseJson } from "../domain/json.js";
import { OUTPUTS, PATHS, startInRunId } from "../domain/layout.js";
import { clipped, oneLine } from "../domain/text.js";
import type { FindingSummary, ReasonCode, Verdict } from "../domain/verdict.js";
import type { CountedRun, ExcludedRun, ReadRun, Sighting } from "../reports/trends/runs.js";
import { readFormat1 } from "../store/format1.js";
import { RunStore } from "../store/run-store.js";
import { readStoredVerdict, type StoredVerdict } from "../store/stored-verdict.js";
import { currentVerdict } from "./aggregate.js";
import { authenticate } from "./verification/authenticity.js";

type Counted = Omit<CountedRun, "run" | "started_at">;
type Excluded = Omit<ExcludedRun, "run" | "started_at">;

const MAX_WHY = 400;

/** A verdict can be intact and still say that the records under it are not. */
const BROKEN_RECORDS = new Map<string, Excluded["state"]>([
  ["record-damaged", "damaged"],
  ["record-missing", "damaged"],
  ["seal-broken", "altered"],
  ["record-foreign", "altered"],
  ["format-mixed", "altered"],
]);

export function readRun(dir: string): ReadRun {
  const run = basename(dir);
  try {
    const store = new RunStore(dir);
    return { run, started_at: timeIn(createdAt(store)) ?? startOfFolder(dir), ...examine(store) };
  } catch (error) {
    return { run, started_at: startOfFolder(dir), ...excluded("damaged", `It cannot be read: ${messageOf(error)}.`) };
  }
}

function examine(store: RunStore): Counted | Excluded {
  const found = authenticate(store, []);
  if ("verdict" in found) return examineFormat2(found.verdict, store);
  const why = `${found.why.replace(/^i/, "I")}.`;
  if (found.state === "other_rules") return excluded("unknown_rules", why);
  const stored = readStoredVerdict(store.readText(OUTPUTS.verdict));
  if (found.state === "unbound" && stored) return examineFormat1(stored, store);
  const unreadable = brokenRecords(currentVerdict(store), ["record-damaged"]);
  if (unreadable) return unreadable;
  if (found.state === "no_verdict")
    return excluded("unfinished", "It has no verdict: it was cut short, or is running.");
  return excluded(stored ? "altered" : "damaged", why);
}

function examineFormat2(verdict: Verdict, { records }: RunStore): Counted | Excluded {
  const { kind, subject, findings, as_of } = verdict;
  if (kind !== "review") return excluded(kind, `It is a ${kind}, whose change or answers are staged.`);
  const dossiers = new Map(gatherDossiers(termsOf(records, as_of)).map((dossier) => [dossier.finding.id, dossier]));
  const sightings = findings.map((summary) => {
    const { origin, finding } = dossiers.get(summary.id) ?? {};
    const quote = oneLine(finding?.quote ?? "");
    const place = quote ? JSON.stringify([subject?.branch, summary.file, quote]) : null;
    return { ...sightingOf(summary, [origin?.run_id, origin?.id, origin?.tree]), place };
  });
  return brokenRecords(verdict) ?? counted(verdict, 2, sightings);
}

/** The verdict that was given is the history, though this release's stricter rules may give another. */
function examineFormat1(stored: StoredVerdict, store: RunStore): Counted | Excluded {
  const ours = aggregateFormat1(readFormat1(store.files), timeIn(stored.computed_at) ?? startOfFolder(store.dir));
  // Such a run carries nothing over, so each of its findings is its own.
  const sightings = ours.findings.map((finding, at) => sightingOf(finding, [ours.attestation.digest, at]));
  const run = counted(ours, 1, sightings);
  const note = `By this release's rules it would be ${ours.verdict}.`;
  const asGiven = ours.verdict === stored.verdict ? run : { ...run, verdict: stored.verdict, reasons: [], note };
  return brokenRecords(ours) ?? asGiven;
}

function brokenRecords({ reason_codes, reasons }: Verdict, codes = [...BROKEN_RECORDS.keys()]): Excluded | null {
  const at = reason_codes.findIndex(({ code }) => codes.includes(code));
  const state = BROKEN_RECORDS.get(reason_codes[at]?.code ?? "");
  return state ? excluded(state, reasons[at] ?? "") : null;
}

function excluded(state: Excluded["state"], why: string): Excluded {
  return { state, why: clipped(why, MAX_WHY) };
}

function counted(verdict: Verdict, format: Counted["format"], sightings: Sighting[]): Counted {
  const { subject, coverage } = verdict;
  const named = ({ code, gate }: ReasonCode): string => (typeof gate === "string" ? `${code} (${gate})` : code);
  return {
    state: "counted",
    verdict: verdict.verdict,
    concluded_at: verdict.as_of,
    format,
    risk: verdict.risk,
    branch: subject?.branch ?? null,
    tree: subject?.tree ?? null,
    digest: verdict.attestation.digest,
    reasons: [...new Set(verdict.reason_codes.map(named))],
    note: null,
    models: sortedSet(coverage.panel.seats.map(({ model }) => model)),
    cost_usd: coverage.cost_usd,
    cost_unknown_calls: coverage.cost_unknown_calls,
    sightings,
  };
}

function sightingOf({ model, severity, status, raised_in, settlement }: FindingSummary, identity: unknown[]): Sighting {
  return {
    key: JSON.stringify(identity),
    place: null,
    model,
    severity,
    status,
    raised_in,
    how: settlement?.how ?? null,
  };
}

/** Both formats have it, and it is worth having from a run.json that is otherwise wrong. */
function createdAt(store: RunStore): unknown {
  return fieldsOf(parseJson(store.readText(PATHS.run) ?? "")).created_at;
}

function startOfFolder(dir: string): string {
  return timeIn(startInRunId(basename(dir))) ?? timestamp(statSync(dir).mtime);
}

/** Only a time of this century: a wild one would stretch every chart. */
function timeIn(value: unknown): string | undefined {
  const time = typeof value === "string" && /^20\d\d-\d\d-\d\dT/.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(time) ? undefined : timestamp(new Date(time));
}
