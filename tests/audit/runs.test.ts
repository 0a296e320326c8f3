import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { scriptedReview } from "../../src/drills/scripted-router.js";
import { codesOf, REFUND, readRecord, startProgram } from "../support/project.js";
import { scratchFolder } from "../support/repository.js";
import { auditProject, bug, ROLES, refusal, writeInto } from "./support.js";

test("a step out of order names the one to run first", async () => {
  const project = await auditProject({ script: bug() });
  const ingest = (phase) => () => project.ingest({ phase, role: "security", response: "{}" });
  const expectNamed = async (first, ...steps) => {
    for (const step of steps) await expect(step(), first).rejects.toThrow(first);
  };
  await expectNamed("panel init", project.plan, project.gate, project.assign, project.run, project.aggregate);
  await project.init();
  await expectNamed("gate plan` first", project.gate);
  await expectNamed("panel assign` first", project.run, project.prepare, ingest(), project.rebuttal, project.concur);
  await project.assign();
  await expectNamed("panel prepare` first", ingest());
  await expectNamed("--phase", ingest());
  await expectNamed("panel run`", project.rebuttal, project.concur, ingest("rebuttal"));
  await project.run();
  await expectNamed("panel concur --prepare` first", ingest("concurrence"));
  await expectNamed("panel rebuttal --prepare` first", () =>
    project.ingest({ phase: "rebuttal", role: "correctness", response: "{}" }),
  );
});

test("the newest run is refused once the code has moved, unless it is named", async () => {
  const project = await auditProject();
  const run = await project.reviewed();
  project.write({ "refund.js": `${REFUND}// more\n` });
  const record = () => project.record({ name: "unit", exitCode: 0 });
  for (const step of [project.plan, project.gate, record, project.assign, project.run, project.aggregate]) {
    await expect(step()).rejects.toMatchObject(refusal("blocked", "The code has changed"));
  }
  expect(await project.aggregate({ run: run.run_id })).toMatchObject({ verdict: "PASS", subject: run.subject });
  expect(await project.gate({ run: run.run_dir, name: "unit" })).toMatchObject([{ status: "BLOCKED" }]);
});

test("starting again clears no finding, even of a run that was never aggregated", async () => {
  const project = await auditProject({ script: bug() });
  await project.reviewed();
  project.script = () => undefined;
  await project.reviewed();
  expect(codesOf(await project.aggregate())).toEqual(["finding-open"]);
});

test("in a subfolder, a step takes the newest run, whether it is there or at the top", async () => {
  const project = await auditProject();
  const cwd = join(project.dir, "app");
  mkdirSync(cwd);
  const startUnbound = () => project.init({ cwd, bind: false, risk: "NORMAL", devProviders: "none" });
  for (const start of [startUnbound, () => project.init({ cwd }), startUnbound]) {
    const { run_dir } = await start();
    expect((await project.aggregate({ cwd })).run_dir).toBe(run_dir);
  }
});

test("an unbound run needs no git, and a bound one does", async () => {
  const project = await auditProject({ bind: false });
  const env = { PATH: scratchFolder() };
  await project.init({ env });
  expect((await project.aggregate({ env })).verdict).toBe("BLOCKED");
  await project.init({ bind: true });
  await expect(project.aggregate({ env })).rejects.toThrow(/git/i);
});

test("an empty context is refused, and reviews of another context do not count", async () => {
  const project = await auditProject({ bind: false });
  await project.reviewed();
  await expect(project.run({ context: " \r\n" })).rejects.toMatchObject(refusal("blocked", "empty"));
  await project.prepare({ context: "Other code." });
  expect((await project.aggregate()).verdict).toBe("BLOCKED");
  await project.run({ context: "Other code." });
  expect(project.requests).toHaveLength(2 * ROLES.length);
  expect((await project.aggregate()).verdict).toBe("PASS");
});

test.each([
  ["the context is edited", (_, run) => writeInto(run.run_dir, "context.md", "Other code.")],
  ["a report is emptied", (_, run) => writeInto(run.run_dir, "panel/security.json", {})],
  ["a seat is given to another model", (project) => project.assign({ pins: ["security=z-ai/scripted-1"] })],
])("a run no longer passes once %s", async (_, disturb) => {
  const project = await auditProject({ bind: false });
  const run = await project.reviewed();
  expect((await project.aggregate()).verdict).toBe("PASS");
  await disturb(project, run);
  expect((await project.aggregate()).verdict).toBe("BLOCKED");
});

test("a forced second review erases neither the first one's finding nor its cost", async () => {
  const project = await auditProject({ bind: false, script: bug({ severity: "critical" }) });
  await project.reviewed();
  const first = await project.aggregate();
  project.script = () => undefined;
  expect((await project.cli(["panel", "run", "--force"])).code).toBe(0);
  const second = await project.aggregate();
  expect(codesOf(second)).toEqual(["finding-open"]);
  expect(second.coverage.cost_usd).toBeGreaterThan(first.coverage.cost_usd);
});

test("two panel runs at once ask each seat once, and lose no finding", async () => {
  const project = await auditProject({ script: bug() });
  await project.seated();
  const results = await Promise.all([project.cli(["panel", "run"]), project.cli(["panel", "run"])]);
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect(project.requests).toHaveLength(ROLES.length);
  expect(codesOf(await project.aggregate())).toEqual(["finding-open"]);
});

test("runs started at once each get a directory of their own", async () => {
  const project = await auditProject();
  const results = await Promise.all(Array.from({ length: 4 }, () => project.cli(["panel", "init", "--json"])));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(4).fill([0, ""]));
  const runs = results.map(({ stdout }) => JSON.parse(stdout));
  expect(new Set(runs.map((run) => readRecord(run, "run.json").run_id)).size).toBe(4);
  expect(new Set(runs.map(({ subject }) => subject.tree)).size).toBe(1);
});

test("a lone surrogate in a reply is stored as valid text", async () => {
  const project = await auditProject({ bind: false, script: () => scriptedReview({ summary: "half \ud83d" }) });
  const run = await project.reviewed();
  expect(readRecord(run, "panel/security.json").summary).toBe("half \ufffd");
  expect((await project.aggregate()).verdict).toBe("PASS");
});

test("a panel that was killed blocks, and resumes with the seats that had not answered", async () => {
  const hangs = (request) => (request.role === "security" ? new Promise(() => {}) : undefined);
  const project = await auditProject({ script: hangs });
  const run = await project.seated();
  const { child, result } = startProgram(["panel", "run"], project.host({}));
  await vi.waitFor(() => ROLES.slice(1).map((role) => readRecord(run, `panel/${role}.json`)), { timeout: 20_000 });
  child.kill("SIGKILL");
  await result;
  // Spares the test the wait for the lock to go stale.
  utimesSync(`${run.run_dir}.lock`, 0, 0);
  expect((await project.aggregate()).verdict).toBe("BLOCKED");

  project.script = () => undefined;
  await project.run();

  expect(project.requests.slice(ROLES.length).map(({ role }) => role)).toEqual(["security"]);
  expect((await project.aggregate()).verdict).toBe("PASS");
});
