// The inputs that a flag or the policy gives the gates beside the change: an agent's log, and a bundle of evidence.
import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import type { Attached } from "../../domain/records/run.js";
import { redactDeep } from "../../system/secrets/redact.js";
import type { Matter } from "./matter.js";

export interface AttachmentOptions {
  /** The authoring agent's log, in ATIF. The default is the policy's `trajectory.file`. */
  trajectory?: string;
  /** The folder of an evidence bundle. The default is the policy's `evidence.root`. */
  evidence?: string;
}

/** Undefined when nothing is named, and then none of the code that reads them is loaded. */
export async function attach(options: AttachmentOptions, matter: Matter): Promise<Attached | undefined> {
  const { host, bound, policy } = matter;
  if (!bound && options.evidence?.trim()) {
    throw new ReviewError(
      "usage",
      "A bundle is about a commit, and an unbound run has none. Add --bind to --evidence.",
    );
  }
  // The evidence gate refuses a link above a bundle, but the way to the working folder is the caller's affair.
  const locate = (flag: string | undefined, inPolicy: string | undefined): string | undefined =>
    flag?.trim()
      ? resolve(realpathSync(host.cwd), flag.trim())
      : inPolicy && resolve(bound?.repo.root ?? host.cwd, inPolicy);
  const log = locate(options.trajectory, policy.trajectory?.file);
  const evidence = bound ? locate(options.evidence, policy.evidence?.root) : undefined;
  if (!log && !evidence) return undefined;

  const { requirePrivateBundle, requirePrivateLog } = await import("./private-inputs.js");
  if (bound && evidence) await requirePrivateBundle(bound, evidence);
  if (!log) return { evidence };
  const { examineLog } = await import("./agent-log.js");
  const { judged } = await examineLog(log, matter);
  if (bound) await requirePrivateLog(bound, log, judged.report.files);
  return { trajectory: await redactDeep(judged, matter.redact), ...(evidence && { evidence }) };
}
