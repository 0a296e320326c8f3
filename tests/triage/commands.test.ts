import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RunStore } from "../../src/store/run-store.js";
import { conclude, signingKeyFor } from "../../src/workflow/steps/conclude.js";
import { codesOf, FAULT, REFUND } from "../support/project.js";
import { githubToken } from "../system/fake-secrets.js";
import { filesIn, refusal } from "../workflow/support.js";
import { bug, concurs, FIXED, inDays, reviewed, silent, statusesOf, triageProject, writeRecord } from "./support.js";

/** Writes a record as a person would, then aggregates and signs. */
function byHand(project, run, path, value) {
  mkdirSync(join(run.run_dir, "validation"), { recursive: true });
  writeRecord(run, path, value);
  return conclude(new RunStore(run.run_dir), signingKeyFor(project.host({})));
}

test("bad input is refused with its cure, and leaves the run as it was", async () => {
  const { project, first } = await reviewed();
  const before = filesIn(first.run_dir);
  const refusals = [
    ["confirm", { id: "security-9" }, "Its ids are security-1."],
    ["confirm", { by: "  " }, "--by NAME"],
    ["confirm", { by: undefined }, "--by NAME"],
    ["dismiss", { evidence: " \n" }, "--evidence TEXT"],
    ["fixed", {}, "the code in which security-1 was found"],
    ["accept", { expires: inDays(-1) }, "has passed"],
  ];
  for (const [decision, options, cure] of refusals) {
    await expect(project.triage(decision, options)).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining(cure),
    });
  }
  expect(filesIn(first.run_dir)).toEqual(before);
});

test("an acceptance names git's user, is signed, and lapses with the code that it accepted", async () => {
  const { project } = await reviewed();
  project.git("config", "user.name", "Robin");
  const expires = inDays(30);
  const accepted = await project.triage("accept", { id: " Security-1 ", by: undefined, expires: ` ${expires} ` });

  expect(accepted.findings[0]).toMatchObject({ status: "accepted", settlement: { by: "Robin", expires } });
  expect(await project.verify()).toMatchObject({ exit_code: 0 });
  project.commit({ "refund.js": `${REFUND}export const cents = 100;\n` });
  expect((await project.again()).verdict).toBe("PASS");
  project.commit({ "refund.js": REFUND.replace(FAULT, "") });
  expect(statusesOf(await project.again())).toEqual({ "security-1": "open" });
});

test("a person's dismissal needs a real answer from a family that did not raise the finding", async () => {
  const { project, first } = await reviewed(bug({ id: "F1", severity: "critical" }));
  project.script = () => refusal(400, "Not now.");
  await expect(project.triage("dismiss")).rejects.toThrow("none answered");
  // Were the run left looking altered, the next review would take none of its decisions.
  expect(await project.verify({ anyVerdict: true })).toMatchObject({ status: "verified" });
  project.script = silent;
  expect((await project.triage("dismiss")).verdict).toBe("BLOCKED");
  project.script = concurs;
  await expect(project.triage("dismiss")).rejects.toThrow("already dissented");
  const { verdict, findings } = await project.triage("dismiss", { evidence: "Line 2 stops it." });

  expect(verdict).toBe("PASS");
  expect(findings[0].settlement).toMatchObject({ by: "Dana", concurred_by: findings[0].dissents[0].model });
  expect(findings[0].settlement.concurred_by).not.toBe(first.findings[0].model);
});

test("a confirmed finding can be neither dismissed nor accepted, and a person may call it fixed", async () => {
  const { project } = await reviewed();
  await project.triage("confirm");
  await expect(project.triage("dismiss")).rejects.toThrow("only a fix closes it");
  await expect(project.triage("accept", { expires: inDays(1) })).rejects.toThrow("only a fix closes it");
  project.commit({ "refund.js": FIXED });
  await expect(project.triage("fixed")).rejects.toThrow("The code has changed");

  expect((await project.again()).verdict).toBe("FAIL");
  expect((await project.triage("fixed")).verdict).toBe("PASS");
});

test("hand-written claims of a concurrence or a fix clear nothing", async () => {
  const { project, first } = await reviewed(bug({ id: "F1", severity: "critical" }));
  const verdictWith = (fields) =>
    byHand(project, first, "validation/a.json", { finding_ids: ["security-1"], evidence: "x", ...fields }).verdict;
  const concurrence = { agrees_false_positive: true, model_id: first.findings[0].model };

  expect(verdictWith({ classification: "false_positive", concurrence })).toBe("BLOCKED");
  expect(verdictWith({ classification: "confirmed", resolution: { fixed: true, gates_rerun: ["never-ran"] } })).toBe(
    "FAIL",
  );
  expect((await project.again()).verdict).toBe("FAIL");
});

test("a release-blocking medium finding that is marked unresolved does not pass", async () => {
  const { project, first } = await reviewed(bug({ severity: "medium" }));
  const record = { finding_ids: ["security-1"], classification: "unresolved" };

  expect(codesOf(byHand(project, first, "validation/a.json", record))).toEqual(["finding-unresolved"]);
  expect(codesOf(await project.again())).toEqual(["finding-unresolved"]);
});

test("a finding that a person rated high still blocks after a decision in an older run", async () => {
  const { project, first } = await reviewed(bug({ severity: "low", release_blocking: false }));
  const record = { finding_ids: ["security-1"], classification: "unresolved", severity: "high" };
  byHand(project, await project.again(), "validation/a.json", record);
  await project.triage("accept", { run: first.run_id, expires: inDays(1) });

  expect(codesOf(await project.again())).toEqual(["finding-unresolved"]);
});

const leak = (seed) => ({ "Config.js": `export const token = "${githubToken(seed)}";\n` });

test("an accepted secrets hit carries over, and covers no other secret", async () => {
  const { project, first } = await reviewed(silent, { change: leak("one") });
  const [{ id }] = (await project.findings()).hits;

  expect(first.verdict).toBe("FAIL");
  await expect(project.triage("dismiss", { id })).rejects.toThrow("triage accept");
  expect((await project.triage("accept", { id, expires: inDays(0) })).verdict).toBe("PASS");
  project.commit({ "Config.js": `// A sample.\n${leak("one")["Config.js"]}` });
  expect((await project.again()).verdict).toBe("PASS");
  project.commit(leak("two"));
  expect((await project.again()).verdict).toBe("FAIL");
});

test("an ill-formed suppression of a hit blocks its run, but not the branch once the hit is gone", async () => {
  const project = await triageProject();
  project.write(leak("one"));
  const first = await project.review();
  const [{ id }] = (await project.findings()).hits;
  const entry = { finding_id: id, owner: "Dana", evidence: "A sample.", expires: "never" };

  expect(codesOf(byHand(project, first, "suppressions.json", [entry]))).toContain("suppression-invalid");
  project.write({ "Config.js": null });
  expect((await project.again()).verdict).toBe("PASS");
});

test("status gives the next command, and no PASS for code that has moved", async () => {
  const project = await triageProject({ script: bug() });
  await expect(project.status()).rejects.toMatchObject({ code: "no-run" });
  await project.review();

  expect(await project.status()).toMatchObject({
    verdict: "BLOCKED",
    next_steps: [expect.stringContaining("triage"), expect.stringContaining("again")],
  });
  expect((await project.findings()).findings).toMatchObject([{ line: 3, code: expect.stringContaining(FAULT) }]);
  await project.triage("accept", { expires: inDays(1) });
  expect(await project.status()).toMatchObject({ verdict: "PASS", stored_verdict: "current" });
  project.write({ "refund.js": FIXED });
  expect(await project.status()).toMatchObject({ verdict: "BLOCKED", moved: true });
});
