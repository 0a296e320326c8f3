import { expect, test } from "vitest";
import { sha256 } from "../../src/domain/basics.js";
import { REFUND, readRecord } from "../support/project.js";
import { bug, inDays, reviewed, silent, statusesOf } from "./support.js";

const UNDISPUTED = { policy: { triage: "manual", rebuttal_policy: "critical" } };

test("a repeat of an accepted finding is accepted although the review that raised it was interrupted", async () => {
  const { project } = await reviewed(bug(), UNDISPUTED);
  await project.triage("accept", { expires: inDays(30) });
  project.commit({ "refund.js": `// Refunds.\n${REFUND}` });
  const controller = new AbortController();
  const onProgress = ({ task, state }) => task === "review security" && state === "done" && controller.abort();
  const onlySecurity = (request) => bug()(request) ?? new Promise(() => {});
  await expect(project.again(onlySecurity, { signal: controller.signal, onProgress })).rejects.toThrow("interrupted");

  expect(statusesOf(await project.again())).toEqual({ "security-1": "accepted", "security-2": "accepted" });
});

// Runs keep these stamps. Under another formula each old run would be read again, and its settled findings reopened.
test("a run that no step has added to is stamped with the hash of its digest", async () => {
  const { project, first } = await reviewed(silent);
  const hash = sha256(readRecord(first, "verdict.json").attestation.digest);

  expect(readRecord(await project.again(), "carried.json").absorbed).toEqual([`${first.run_id}@${hash.slice(0, 16)}`]);
});
