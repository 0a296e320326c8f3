// Shows a run on its pull or merge request: a commit status, one summary comment, and threads on lines.
import { ReviewError } from "../domain/errors.js";
import { EXIT_CODES, type Verdict } from "../domain/verdict.js";
import { RunStore } from "../store/run-store.js";
import { createRedactor } from "../system/secrets/redact.js";
import { currentVerdict } from "./aggregate.js";
import { withCodeHost } from "./code-host.js";
import type { Host } from "./host.js";
import { type Delivery, deliver, type Material } from "./publishing/deliver.js";
import { type DestinationOptions, findDestination } from "./publishing/destination.js";
import { findProject, findRun } from "./runs/find-run.js";
import { authenticate } from "./verification/authenticity.js";

export interface PublishOptions extends DestinationOptions {
  /** A run's name or path. Without it, the newest. */
  run?: string;
  /** With `fail`, BLOCKED exits 0. Nothing that is published depends on it. */
  failOn?: string;
  dryRun?: boolean;
}

export interface Publication extends Delivery {
  /** Follows `verdict`, whatever became of the writes. */
  exit_code: number;
  run_dir: string;
  request: number | null;
  commit: string | null;
  dry_run: boolean;
}

const TOLERATED = "BLOCKED is not a PASS. The exit code is 0 only because of --fail-on fail.";

export async function publish(options: PublishOptions, host: Host): Promise<Publication> {
  const toleratesBlocked = failOnOf(options) === "fail";
  const project = await findProject(host);
  const store = new RunStore(findRun(project, options.run, host));
  const verdict = verdictToPublish(store);
  const { records } = store;
  const destination = await findDestination(options, records.change, project.repo, host);
  const material = { verdict, records, repo: project.repo, destination, redact: createRedactor(host.env) };

  const sent = options.dryRun ? "Leave out --dry-run to publish." : await send(material, host);
  const [whyDry, delivery] = typeof sent === "string" ? [sent, await deliver(material, null)] : [null, sent];
  const isTolerated = toleratesBlocked && delivery.verdict === "BLOCKED";
  const notes = [
    ...(whyDry ? [`Nothing was sent. ${whyDry}`] : []),
    ...delivery.notes,
    ...(isTolerated ? [TOLERATED] : []),
  ];
  return {
    ...delivery,
    notes,
    exit_code: isTolerated ? 0 : EXIT_CODES[delivery.verdict],
    run_dir: store.dir,
    request: destination.number,
    commit: destination.commit,
    dry_run: whyDry !== null,
  };
}

/** Returns why the host cannot be called at all, if so: no token, say, or a malformed one. That is no reason to stop. */
async function send(material: Material, host: Host): Promise<Delivery | string> {
  try {
    return await withCodeHost(host, material.destination.choice, (api) => deliver(material, api));
  } catch (error) {
    if (error instanceof ReviewError && error.code === "usage") return material.redact(error.message);
    throw error;
  }
}

function failOnOf({ failOn }: PublishOptions): string {
  const level = failOn?.trim().toLowerCase() || "blocked";
  if (["blocked", "fail"].includes(level)) return level;
  throw new ReviewError("usage", `--fail-on is blocked or fail, not ${JSON.stringify(failOn)}.`);
}

/** Recomputed as of today, so that neither an edited file nor an acceptance that has expired is believed. */
function verdictToPublish(store: RunStore): Verdict {
  const found = authenticate(store, []);
  if ("verdict" in found)
    return { ...currentVerdict(store), signed_by: found.verdict.signed_by, notes: found.verdict.notes };
  if (found.state === "unbound") return currentVerdict(store);
  const cure =
    found.state === "no_verdict" ? "Write one with `adversarial-review aggregate`." : "Review the change again.";
  throw new ReviewError("blocked", `${store.id} is not published, because ${found.why}. ${cure}`);
}
