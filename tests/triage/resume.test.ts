import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { OUTPUTS } from "../../src/domain/layout.js";
import { scriptedReview, startScriptedRouter } from "../../src/drills/scripted-router.js";
import { aggregate } from "../../src/index.js";
import { listRuns } from "../../src/store/run-root.js";
import { faultsEveryFile, largeChange, windowOf } from "../rounds/support.js";
import { codesOf, raises, readRecord, scriptedCatalog, startProgram } from "../support/project.js";
import { served } from "../workflow/support.js";
import { all, bug, concurs, FIXED, refutes, reviewed, silent, statusesOf, triageProject } from "./support.js";

const never = () => new Promise(() => {});
const UNDISPUTED = { triage: "manual", rebuttal_policy: "critical" };
const newestRun = ({ dir }) => listRuns(join(dir, ".adversarial-review"))[0];

test("after Ctrl-C and then a SIGKILL, the next review pays only for what is missing", async () => {
  const project = await triageProject();
  for (const [signal, role, script] of [
    ["SIGINT", "security", bug()],
    ["SIGKILL", "correctness", raises("correctness")],
  ]) {
    project.script = (request) => script(request) ?? never();
    const { child, result } = startProgram(["review"], project.host({}));
    child.stderr.on("data", (chunk) => new RegExp(`${role}.*finding`).test(chunk) && child.kill(signal));
    await result;
  }
  const resumed = await project.again(all(refutes(), concurs));
  const reviewers = resumed.sent.filter(({ phase }) => phase === "panel").map(({ role }) => role);

  expect(reviewers.sort()).toEqual(["output_fidelity", "test_quality"]);
  expect([resumed.verdict, statusesOf(resumed)]).toEqual(["PASS", { "security-1": "dismissed" }]);
});

test("a kill between two saves of a report loses no finding, though all have one title", async () => {
  const raise = (request) => {
    const isMinor = request.role === "correctness";
    const review = faultsEveryFile(isMinor ? { ...request, role: "security" } : request);
    const differences = isMinor && { severity: "low", release_blocking: false };
    return review && { ...review, findings: review.findings.map((one) => ({ ...one, ...differences })) };
  };
  const script = (request) => (/\+\| step\([0-8], 0\)/.test(request.prompt) && raise(request)) || never();
  // One file fills a shard, and a report is saved for the first eight findings and then for the tenth.
  const options = { change: largeChange(11, 200), catalog: windowOf(7000), policy: UNDISPUTED, script };
  const project = await triageProject(options);
  const { child, result } = startProgram(["review"], project.host({ env: { AR_CONCURRENCY: "256" } }));
  await vi.waitFor(() => expect(checkpointedCalls(project)).toHaveLength(18), { timeout: 20_000 });
  child.kill("SIGKILL");
  await result;
  // A blocking finding has to carry over. For a minor one, its shard has to be read again.
  const { findings } = await project.again((request) => (request.role === "correctness" ? raise(request) : undefined));
  const countOf = (role) => findings.filter((one) => one.role === role && one.file !== "src/f9.js").length;

  expect(["security", "correctness"].map(countOf)).toEqual([9, 9]);
});

function checkpointedCalls(project) {
  const { payload } = JSON.parse(readFileSync(join(newestRun(project), OUTPUTS.checkpoint), "utf8"));
  return Object.keys(JSON.parse(atob(payload)).predicate.files).filter((path) => path.startsWith("panel/calls/"));
}

test("an early interruption leaves a false alarm to automatic triage, and an outage undoes none of it", async () => {
  const falseAlarm = all(refutes(), concurs);
  const { project } = await reviewed(all(bug(), falseAlarm));
  project.commit({ "refund.js": FIXED });
  const controller = new AbortController();
  const interrupt = () => never(controller.abort());
  await expect(project.again(interrupt, { signal: controller.signal })).rejects.toMatchObject({ code: "interrupted" });

  expect((await project.again(falseAlarm)).verdict).toBe("PASS");

  const broken = await startScriptedRouter({}, silent);
  onTestFinished(broken.close);
  expect((await project.again(silent, { env: { AR_BASE_URL: broken.url } })).verdict).toBe("BLOCKED");
  expect(await project.again()).toMatchObject({ verdict: "PASS", sent: [], findings: [{ status: "dismissed" }] });
});

// Only replies have a price, so that each call's worst case is one dollar.
const catalog = scriptedCatalog({ pricing: { prompt: "0", completion: "0.0001" } });
const costly = served(scriptedReview(), { usage: { cost: 1 } });
const cap = (usd) => ({ env: { AR_MAX_COST_USD: String(usd), AR_MAX_TOKENS: "10000" } });

test("with money for two of four seats the cap holds, a rerun is no way round it, and raising it resumes", async () => {
  const project = await triageProject({ catalog });
  const first = await project.again(costly, cap(2.5));
  expect([first.verdict, first.sent.length, first.coverage.cost_usd]).toEqual(["BLOCKED", 2, 2]);
  expect(codesOf(first)).toContain("over-budget");
  expect(await project.again(costly, cap(2.5))).toMatchObject({ verdict: "BLOCKED", sent: [] });
  const raised = await project.again(costly, cap(4.5));

  expect([raised.verdict, raised.sent.length]).toEqual(["PASS", 2]);
  expect(readRecord(raised, "cost_policy.json")).toMatchObject({ cap_usd: 4.5, source: "env" });
});

test("calls in flight at Ctrl-C or a SIGKILL are on the record and count against the cap, with no key", async () => {
  const project = await triageProject({ catalog });
  const unsigned = (usd) => ({ env: { ...cap(usd).env, CI: "true" } });
  const controller = new AbortController();
  const interrupted = project.again(() => never(controller.abort()), { ...unsigned(1.5), signal: controller.signal });
  await expect(interrupted).rejects.toMatchObject({ code: "interrupted" });
  // A run that died as it began must not wipe the count.
  cpSync(join(newestRun(project), "run.json"), join(`${newestRun(project)}-9`, "run.json"));
  project.script = never;
  const { child, result } = startProgram(["review"], project.host(unsigned(2.5)));
  await vi.waitFor(() => expect(project.requests).toHaveLength(2), { timeout: 20_000 });
  child.kill("SIGKILL");
  await result;
  const killed = listRuns(join(project.dir, ".adversarial-review")).find((run) => existsSync(`${run}.lock`));
  const resumed = await project.again(costly, unsigned(2.5));
  expect([resumed.sent, readRecord(resumed, "carried.json").spent_usd]).toEqual([[], 2]);

  // Spares the test the wait for the lock to go stale.
  utimesSync(`${killed}.lock`, 0, 0);
  expect((await aggregate(project.host({ run: killed }))).coverage.cost_usd).toBe(1);
  expect(readdirSync(killed)).not.toContain(".drafts");
});

/** Reviews with something in the way of a record, from the moment that the first seat begins. */
function reviewObstructed(project, obstruct) {
  const onProgress = ({ task }) => task.startsWith("review") && obstruct(newestRun(project));
  return expect(project.again(bug(), { onProgress })).rejects.toHaveProperty("syscall");
}

test("a call that cannot be recorded is not sent, and a finding that reached no report outlasts a verdict", async () => {
  const project = await triageProject();
  await reviewObstructed(project, (run) => writeFileSync(join(run, "panel/calls"), ""));
  expect(project.requests).toEqual([]);

  await reviewObstructed(project, (run) => mkdirSync(join(run, "panel/security.json"), { recursive: true }));
  expect(codesOf(await aggregate(project.host({})))).toContain("reply-not-taken-in");
  expect(statusesOf(await project.again(silent))).toEqual({ "security-1": "open" });
});

test("a dissent that no checkpoint covers still keeps its finding from being dismissed", async () => {
  const project = await triageProject();
  let signed: Buffer;
  const first = await project.again((request) => {
    if (request.phase === "concurrence") signed = readFileSync(join(newestRun(project), OUTPUTS.checkpoint));
    return all(bug(), refutes())(request);
  });
  for (const output of Object.values(OUTPUTS)) rmSync(join(first.run_dir, output), { force: true });
  writeFileSync(join(first.run_dir, OUTPUTS.checkpoint), signed);
  expect(statusesOf(await project.again(all(refutes(), concurs)))).toEqual({ "security-1": "open" });
});

test("at CRITICAL, where nothing is reused, a cap that covers a whole review is enough", async () => {
  const project = await triageProject({ catalog, policy: { risk: "CRITICAL" } });
  const { coverage } = await project.again(costly, cap(2.5));
  expect((await project.again(costly, cap(coverage.panel.roles_required.length + 0.5))).verdict).toBe("PASS");
});
