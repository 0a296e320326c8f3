import { isDeepStrictEqual } from "node:util";
import { ReviewError } from "../../domain/errors.js";
import { OUTPUTS } from "../../domain/layout.js";
import type { Verdict } from "../../domain/verdict.js";
import { RunStore } from "../../store/run-store.js";
import { readStoredVerdict } from "../../store/stored-verdict.js";
import { currentVerdict } from "../aggregate.js";
import type { Host } from "../host.js";
import { findProject, findRun, hasMoved } from "../runs/find-run.js";
import type { RunChoice } from "../runs/open-run.js";
import { authenticate } from "./authenticity.js";
import { trustedKeys } from "./trust.js";

/** The stored verdict as its records give it, unless it was edited or has been overtaken. Writes nothing. */
export async function standingVerdict(choice: RunChoice, host: Host): Promise<Verdict> {
  const project = await findProject(host);
  const store = new RunStore(findRun(project, choice.run, host));
  const refuse = (why: string, cure = "Run `aggregate`."): ReviewError =>
    new ReviewError("blocked", `${store.id} has no verdict that stands, because ${why}. ${cure}`);

  const found = authenticate(store, await trustedKeys(project.repo, host));
  if (!("verdict" in found) && found.state !== "unbound") throw refuse(found.why);
  const today = currentVerdict(store);
  // An intact run of format 1 is only recomputed as of today.
  const verdict = "verdict" in found ? found.verdict : today;
  if (found.state === "unsigned" && verdict.signed_by !== null) throw refuse("the signature that it names is missing");
  const stated = readStoredVerdict(store.readText(OUTPUTS.verdict))?.verdict;
  if (stated !== today.verdict || !isDeepStrictEqual(verdict.reason_codes, today.reason_codes)) {
    throw refuse("its records give another one today");
  }
  if (!choice.run && (await hasMoved(project, verdict.subject))) {
    throw refuse("the code has changed since", "Run `review`.");
  }
  return verdict;
}
