import type { Repository } from "../../change/repository.js";
import type { Change } from "../../domain/change.js";
import type { Policy, Settings } from "../../domain/policy.js";
import type { Attached } from "../../domain/records/run.js";
import type { Redact } from "../../system/secrets/redact.js";
import type { Host } from "../host.js";
import type { RuleFiles } from "./rules.js";

export interface Bound {
  repo: Repository;
  change: Change;
}

/** What is under review, and by which rules. */
export interface Matter {
  host: Host;
  /** Null in an unbound run. */
  bound: Bound | null;
  ruleFiles: RuleFiles;
  policy: Policy;
  settings: Settings;
  redact: Redact;
  attached?: Attached;
}
