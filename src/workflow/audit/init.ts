import { findRepository } from "../../change/repository.js";
import type { Subject } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import type { Tier } from "../../domain/tiers.js";
import { recordOfOutcome } from "../../gates/builtin.js";
import { withLock } from "../../store/lock.js";
import { seal } from "../../store/seal.js";
import { continueFromEarlierRuns } from "../continuation/continue.js";
import type { Host } from "../host.js";
import { createRun, type Intake, type IntakeOptions, takeInChange, takeInFolder } from "../intake/intake.js";
import { brief } from "../runs/workspace.js";
import { signingKeyFor } from "../steps/conclude.js";

export interface InitOptions extends Omit<IntakeOptions, "range" | "pins" | "require"> {
  /** In a bound run, the range to review. In an unbound one, only a label. */
  diffRef?: string;
  /** Ties the run to the code in git. The default is to do so inside a repository. */
  bind?: boolean;
}

export interface StartedRun {
  run_id: string;
  run_dir: string;
  risk: Tier;
  dev_providers: string[];
  /** Null in an unbound run. */
  subject: Subject | null;
}

export async function init(options: InitOptions, host: Host): Promise<StartedRun> {
  const diffRef = options.diffRef?.trim() || undefined;
  const bind = options.bind ?? (await findRepository(host.cwd, host.env)) !== null;
  const intake = bind ? await takeInChange({ ...options, range: diffRef }, host) : await takeInUnbound(options, host);
  const { bound } = intake;
  const key = bound && signingKeyFor(host);
  const { store, run } = await createRun(intake, { product: options.product, diffRef });
  await withLock(store.dir, host.signal, async () => {
    // An audit reads everything afresh, but starting one clears no finding.
    if (bound) await continueFromEarlierRuns(await brief({ ...intake, store, run }), bound, { key, full: true });
    // `gate run` has no built-in gates for an unbound run, and what the log shows must count all the same.
    const log = run.attached?.trajectory;
    if (log && !bound) store.write(PATHS.gate("trajectory"), recordOfOutcome("trajectory", log, null));
    seal(store);
  });
  return {
    run_id: run.run_id,
    run_dir: store.dir,
    risk: run.risk,
    dev_providers: run.dev_providers,
    subject: run.subject,
  };
}

/** With no paths to raise the tier by, the tier has to be stated. */
async function takeInUnbound(options: InitOptions, host: Host): Promise<Intake> {
  const intake = await takeInFolder(options, host);
  if (intake.settings.risk.source !== "default") return intake;
  throw new ReviewError("usage", "An unbound run needs its tier. Pass --risk, or set AR_RISK or the policy's `risk`.");
}
