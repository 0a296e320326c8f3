// Renders a run for people and for other programs. Nothing here changes a run.
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { gatherFacts } from "../aggregator/facts.js";
import { listNotes } from "../aggregator/notes.js";
import { own } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { noRecords, OUTPUTS } from "../domain/layout.js";
import type { Verdict, VerdictName } from "../domain/verdict.js";
import { FORMATS } from "../reports/formats.js";
import type { Renderer, ShownRun } from "../reports/renderer.js";
import { RunStore } from "../store/run-store.js";
import { readStoredVerdict } from "../store/stored-verdict.js";
import { currentVerdict, isFormat1 } from "./aggregate.js";
import type { Host } from "./host.js";
import { findProject, findRun } from "./runs/find-run.js";
import { fileOutsideRuns } from "./runs/outside-runs.js";
import { authenticate } from "./verification/authenticity.js";

export interface ReportOptions {
  /** A run's name or path. Without it, the newest. */
  run?: string;
  /** Such as `html` or `sarif`. Without one, the error lists them all. */
  format?: string;
  /** A file to write the report to, outside every run. */
  out?: string;
}

export interface RenderedReport {
  format: string;
  /** What the report says. It is never PASS beside a warning. */
  verdict: VerdictName;
  /** Why the stored verdict is not the one reported. */
  warning: string | null;
  text: string;
  out: string | null;
  run_dir: string;
}

export async function report(options: ReportOptions, host: Host): Promise<RenderedReport> {
  const format = options.format?.trim().toLowerCase() ?? "";
  const render = rendererOf(format);
  const store = new RunStore(findRun(await findProject(host), options.run, host));
  const file = options.out === undefined ? null : fileOutsideRuns(resolve(host.cwd, options.out), "--out", [store.dir]);
  const run = runToReport(store);
  const text = render(run);
  file?.write(text);
  const { verdict, warning } = run;
  return { format, verdict: verdict.verdict, warning, text, out: file?.path ?? null, run_dir: store.dir };
}

function rendererOf(format: string): Renderer {
  const render = own(FORMATS, format);
  if (render) return render;
  const cause = format ? `There is no format "${format}".` : "No format is named.";
  throw new ReviewError("usage", `${cause} Give --format one of ${Object.keys(FORMATS).join(", ")}.`);
}

function runToReport(store: RunStore): ShownRun {
  const { verdict, warning } = verdictToReport(store);
  const judged = { verdict, warning, hasSignature: store.files.has(OUTPUTS.envelope) };
  if (isFormat1(store)) return { ...judged, isFormat1: true, records: noRecords(), dossiers: [] };
  const facts = gatherFacts(store.records, verdict.as_of);
  // A verdict that was computed just now would say that no key was available, though the run was signed.
  const signedBy = warning && readStoredVerdict(store.readText(OUTPUTS.verdict))?.signed_by;
  return {
    ...judged,
    verdict: signedBy ? { ...verdict, notes: listNotes(facts, signedBy) } : verdict,
    isFormat1: false,
    records: store.records,
    dossiers: facts.standings.map(({ dossier }) => dossier),
  };
}

/** The stored verdict while the records still give it. Otherwise what they give now, which is then never a PASS. */
function verdictToReport(store: RunStore): { verdict: Verdict; warning: string | null } {
  const now = currentVerdict(store);
  const found = authenticate(store, []);
  const stored = readStoredVerdict(store.readText(OUTPUTS.verdict))?.verdict;
  if ("verdict" in found && isDeepStrictEqual(found.verdict.reason_codes, now.reason_codes)) {
    return { verdict: found.verdict, warning: null };
  }
  if (found.state === "unbound" && stored === now.verdict) return { verdict: now, warning: null };

  const isIntact = "verdict" in found || found.state === "unbound";
  const why = isIntact ? `today they give ${now.verdict}, for other reasons` : found.why;
  const warning =
    found.state === "no_verdict"
      ? `No verdict has been written for ${store.id}.`
      : `The stored verdict${stored ? ` (${stored})` : ""} of ${store.id} does not match its records: ${why}.`;
  const verdict: Verdict = {
    ...now,
    verdict: now.verdict === "FAIL" ? "FAIL" : "BLOCKED",
    reasons: [warning, ...now.reasons],
    reason_codes: [{ code: "verdict-outdated", effect: "BLOCKED" }, ...now.reason_codes],
    next_steps: ["Write the verdict that the records give: `adversarial-review aggregate`.", ...now.next_steps],
  };
  return { verdict, warning };
}
