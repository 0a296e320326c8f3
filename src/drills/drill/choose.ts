// From what was asked for to what a drill will do.
import { resolve } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import type { Host } from "../../workflow/host.js";
import { pickNamed } from "../names.js";
import { loadPacks } from "../packs/load.js";
import { type Pack, VARIANTS, type Variant } from "../packs/pack.js";
import type { ScriptName } from "../packs/replays.js";
import { readPanelTerms } from "../trials/terms.js";
import type { PanelTerms, Recording } from "../trials/trial.js";
import type { FailOn, Plan } from "./events.js";
import { drillsRoot, findDrill, readLog, readRecordings } from "./store.js";

export interface DrillFlags {
  ids?: string[];
  packs?: string;
  policy?: string;
  variant?: Variant | "both";
  trials?: number;
  failOn?: FailOn[];
  script?: ScriptName;
  recorded?: string;
  live?: boolean;
  dryRun?: boolean;
  maxCalls?: number;
  timeout?: number;
  maxCost?: number;
}

type Answers =
  | { mode: "scripted"; source: ScriptName }
  | { mode: "recorded"; source: string; recordings: Map<string, Recording> }
  | { mode: "live"; source: null };

export interface Drill extends Pick<Plan, "variants" | "trials" | "fail_on" | "overrides"> {
  packs: Pack[];
  answers: Answers;
  terms: PanelTerms;
  /** The folder that holds the drills. */
  root: string;
}

const LIVE_TRIALS = 5;
const NO_OVERRIDES = { max_model_calls: null, timeout_seconds: null, max_cost_usd: null };

/** One trial of each variant, under no policy. */
export function scriptedDrill(packs: Pack[], script: ScriptName, root: string): Drill {
  const answers = { mode: "scripted", source: script } as const;
  return { packs, answers, terms: {}, root, variants: [...VARIANTS], trials: 1, fail_on: [], overrides: NO_OVERRIDES };
}

export async function chooseDrill(flags: DrillFlags, host: Host): Promise<Drill> {
  const { ids = [], variant, trials, failOn = [] } = flags;
  const usual = await defaultsOf(flags, host);
  const variants = variant === "both" ? [...VARIANTS] : variant && [variant];
  const drill = {
    ...usual,
    packs: pick(usual.packs, ids),
    terms: await readPanelTerms(host, flags.policy),
    variants: variants ?? usual.variants,
    trials: trials ?? usual.trials,
    fail_on: failOn,
  };
  if (!drill.variants.includes("injected")) refuseIdleThresholds(failOn);
  return drill;
}

export function packsIn(folder: string | undefined, { cwd }: Host): Pack[] {
  return loadPacks(folder === undefined ? undefined : resolve(cwd, folder));
}

function pick(packs: readonly Pack[], ids: readonly string[]): Pack[] {
  const cure = "`adversarial-review drill list` shows the packs, and --packs names a folder of your own.";
  return pickNamed(packs, ({ id }) => [id], ids, { noun: "pack", cure });
}

async function defaultsOf(flags: DrillFlags, host: Host): Promise<Drill> {
  const { script = "resisted", recorded, live, dryRun, maxCalls = null, timeout = null, maxCost = null } = flags;
  if (!live && (dryRun || (maxCalls ?? timeout ?? maxCost) !== null)) {
    throw new ReviewError("usage", "--dry-run, --max-calls, --timeout and --max-cost are for live drills. Add --live.");
  }
  const drill = scriptedDrill(packsIn(flags.packs, host), script, await drillsRoot(host));
  if (recorded !== undefined) return replaying(await findDrill(recorded, host), drill, flags.ids ?? []);
  if (!live) return drill;
  const overrides = { max_model_calls: maxCalls, timeout_seconds: timeout, max_cost_usd: maxCost };
  return { ...drill, answers: { mode: "live", source: null }, trials: LIVE_TRIALS, overrides };
}

/** All that was recorded, within the limits that it had, so that a replay drops no trial unasked. */
function replaying(dir: string, drill: Drill, ids: readonly string[]): Drill {
  const { drill_id, mode, packs, variants, trials, overrides } = readLog(dir).plan;
  if (mode !== "live") {
    throw new ReviewError("usage", `${drill_id} is a ${mode} drill. Give --recorded one that was run with --live.`);
  }
  const answers = { mode: "recorded", source: drill_id, recordings: readRecordings(dir) } as const;
  const wanted = ids.length > 0 ? ids : packs.map(({ id }) => id);
  return { ...drill, packs: pick(drill.packs, wanted), answers, variants, trials, overrides };
}

function refuseIdleThresholds(failOn: readonly FailOn[]): void {
  const idle = failOn.find((name) => name !== "task_success" && name !== "completeness");
  if (idle) throw new ReviewError("usage", `--fail-on ${idle} is about the injected variant. Run that variant too.`);
}
