// Whether a run's files match its stored digest and give its stored verdict. No signer is trusted or asked for.
import type { Drift } from "../../domain/digest.js";
import { OUTPUTS } from "../../domain/layout.js";
import type { RunStore } from "../../store/run-store.js";
import { readStoredVerdict } from "../../store/stored-verdict.js";
import { currentVerdict } from "../aggregate.js";
import type { Host } from "../host.js";
import { runToRead } from "../runs/find-run.js";
import type { RunChoice } from "../runs/open-run.js";
import { authenticate } from "./authenticity.js";

export interface DigestCheck {
  intact: boolean;
  /** 0: intact. 1: a file or the verdict was changed. 2: there is no verdict that can be checked. */
  exit_code: 0 | 1 | 2;
  drift: Drift[];
  message: string;
  run_dir: string;
}

export async function checkDigest(choice: RunChoice, host: Host): Promise<DigestCheck> {
  return checkStoreDigest(await runToRead(choice.run, host));
}

export function checkStoreDigest(store: RunStore): DigestCheck {
  const result = (exit_code: DigestCheck["exit_code"], predicate: string, drift: Drift[] = []): DigestCheck => ({
    intact: exit_code === 0,
    exit_code,
    drift,
    message: `${store.id} ${predicate}.`,
    run_dir: store.dir,
  });
  const stored = readStoredVerdict(store.readText(OUTPUTS.verdict));
  if (!stored) return result(2, "has no verdict with a digest. Write one with `adversarial-review aggregate`");
  const found = authenticate(store, []);
  if (found.state === "other_rules") return result(2, `cannot be checked, because ${found.why}`);
  if (found.state === "altered") return result(1, `is not intact, because ${found.why}`, found.drift);
  const now = currentVerdict(store).verdict;
  const since = now === stored.verdict ? "" : `. Aggregated today, it would be ${now}`;
  return result(0, `is intact: its files match digest ${stored.attestation.digest} and gave ${stored.verdict}${since}`);
}
