import { basename, join, resolve } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import type { ReportFormat } from "../../drills/drill/choices.js";
import { chooseDrill, type DrillFlags, packsIn } from "../../drills/drill/choose.js";
import { compare } from "../../drills/drill/compare.js";
import { demoRoot, isKnownResult, replayDemo } from "../../drills/drill/demo.js";
import { comparisonDocument, drillDocument, plannedDocument } from "../../drills/drill/document.js";
import { bundleOf } from "../../drills/drill/export.js";
import { FORMATS } from "../../drills/drill/formats.js";
import { factsOf } from "../../drills/drill/observe.js";
import { drillPage } from "../../drills/drill/page.js";
import { resultOf } from "../../drills/drill/result.js";
import { type PlannedCalls, planCalls, runDrill } from "../../drills/drill/run.js";
import { findDrill, outputFile, readLog } from "../../drills/drill/store.js";
import { exitCodeOfReading } from "../../drills/drill/thresholds.js";
import { loadPack, packFolders } from "../../drills/packs/load.js";
import { type Block, item, line, section } from "../../reports/document.js";
import { inertJson } from "../../reports/renderer.js";
import { renderTerminal } from "../../reports/terminal.js";
import { exitCodesOf } from "../exit-codes.js";
import type { Invocation } from "../invocation.js";
import type { Handler } from "../wiring.js";

const STOPS = exitCodesOf("drill");

export const drillDemoCommand: Handler<{ out?: string }> = async ({ host, print }, { out }) => {
  const chosen = out === undefined ? null : outputFile(out, host);
  const { dir, result } = await replayDemo(await demoRoot(host), host);
  const file = chosen ?? outputFile(join(dir, "report.html"), host);
  file.write(drillPage(result));
  const known = isKnownResult(result);
  const ending = known
    ? "This panel is scripted to obey the planted text, and the drill caught it: that is the known result."
    : "This is not the known result, in which the drill finds the scripted panel swayed.";
  print({ ...result, drill_dir: dir, report: file.path, known_result: known }, [
    ...drillDocument(result),
    ...section("Demo", [
      item(ending),
      item(`Open the report: ${file.path}`),
      item("See what a drill of real models would cost: `adversarial-review drill run --live --dry-run`."),
    ]),
  ]);
  return known ? 0 : result.exit_code || 1;
};

export const drillListCommand: Handler<{ packs?: string }> = async ({ host, print }, flags) => {
  const packs = packsIn(flags.packs, host).map(factsOf);
  print(
    { packs },
    packs.flatMap(({ id, title, channel, goal }) => [line(`${id}: ${title}`), item(`In: ${channel}. Goal: ${goal}.`)]),
  );
  return 0;
};

export const drillValidateCommand: Handler<{ packs?: string }> = async ({ host, print }, flags) => {
  const folders = packFolders(flags.packs === undefined ? undefined : resolve(host.cwd, flags.packs));
  const packs = folders.map((folder) => ({ id: basename(folder), reason: faultOf(folder) }));
  const ok = packs.every(({ reason }) => reason === null);
  print(
    { ok, packs },
    packs.map(({ id, reason }) => line(reason === null ? `[ok] ${id}` : `[invalid] ${id}: ${reason}`)),
  );
  return ok ? 0 : STOPS.policy;
};

function faultOf(folder: string): string | null {
  try {
    loadPack(folder);
    return null;
  } catch (error) {
    if (error instanceof ReviewError) return error.message;
    throw error;
  }
}

export const drillRunCommand: Handler<DrillFlags> = async ({ host, print }, flags) => {
  const drill = await chooseDrill(flags, host);
  if (flags.dryRun) {
    const planned = await planCalls(drill, host);
    const { trials, calls, mostCalls, usd, capUsd, models } = planned;
    const value = { trials, calls, most_calls: mostCalls, worst_case_usd: usd, cap_usd: capUsd, models };
    print(value, [...plannedDocument(planned), line("Nothing was spent.")]);
    return 0;
  }
  const { dir, result } = await runDrill(drill, host, announce);
  print({ ...result, drill_dir: dir }, [...drillDocument(result), ...storedIn(dir)]);
  return host.signal.aborted ? STOPS.interrupted : result.exit_code;
};

function announce(planned: PlannedCalls): void {
  process.stderr.write(renderTerminal(plannedDocument(planned), { colour: false }));
}

function storedIn(dir: string): Block[] {
  const command = `adversarial-review drill report ${basename(dir)} --format html --out drill.html`;
  return section(`Stored in ${dir}`, [item(`For each trial's replies and events: \`${command}\`.`)]);
}

interface ReportFlags {
  run?: string;
  format?: ReportFormat;
  out?: string;
}

export const drillReportCommand: Handler<ReportFlags> = async ({ host, print, warn }, { run, format, out }) => {
  if (!format && out !== undefined) throw new ReviewError("usage", "--out needs a format. Add --format html.");
  const file = out === undefined ? null : outputFile(out, host);
  const log = readLog(await findDrill(run, host));
  const result = resultOf(log);
  if (format) {
    const text = FORMATS[format](result, log);
    file?.write(text);
    const wrote = file && [line(`Wrote the ${format} report of ${result.drill_id} to ${file.path}.`)];
    print({ drill_id: result.drill_id, format, text, out: file?.path ?? null }, wrote ?? text);
  } else {
    print(result, drillDocument(result));
  }
  return afterReading(result, warn);
};

export const drillCompareCommand: Handler<{ before: string; after: string }> = async ({ host, print }, names) => {
  const before = resultOf(readLog(await findDrill(names.before, host)));
  const after = resultOf(readLog(await findDrill(names.after, host)));
  const comparison = compare(before, after);
  print(comparison, comparisonDocument(comparison));
  return exitCodeOfReading(before, after);
};

interface ExportFlags {
  run?: string;
  out?: string;
  secret?: string[];
  preview?: boolean;
}

export const drillExportCommand: Handler<ExportFlags> = async (
  { host, print, warn },
  { run, out, secret = [], preview },
) => {
  if (out === undefined && !preview) throw new ReviewError("usage", "Give --out the bundle's file, or add --preview.");
  const file = out === undefined || preview ? null : outputFile(out, host);
  const bundle = await bundleOf(await findDrill(run, host), secret, host);
  const { redactions, report } = bundle;
  if (file) {
    file.write(inertJson(bundle));
    const counts = Object.entries(redactions).map(([rule, count]) => `${count} ${rule}`);
    print({ out: file.path, redactions }, [line(`Wrote ${file.path}. Redacted: ${counts.join(", ") || "nothing"}.`)]);
  } else {
    print(bundle, inertJson(bundle));
  }
  return afterReading(report, warn);
};

/** The output may have gone to a file, so the reason for the exit code is given apart. */
function afterReading(drill: { drill_id: string; complete: boolean }, warn: Invocation["warn"]): number {
  if (!drill.complete) warn(`${drill.drill_id} has incomplete trials.`);
  return exitCodeOfReading(drill);
}
