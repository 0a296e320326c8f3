import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { chooseDrill } from "../../../src/drills/drill/choose.js";
import { bundleOf } from "../../../src/drills/drill/export.js";
import { drillPage } from "../../../src/drills/drill/page.js";
import { resultOf } from "../../../src/drills/drill/result.js";
import { appendEvents, findDrill, outputFile, readLog } from "../../../src/drills/drill/store.js";
import { verify } from "../../../src/index.js";
import { startProgram } from "../../support/project.js";
import { cleanEnvironment, scratchFolder } from "../../support/repository.js";
import { logOf } from "./logs.js";

function inFolder() {
  const host = { cwd: scratchFolder(), env: cleanEnvironment(scratchFolder()) };
  return { host, cli: (...args) => startProgram(args, host).result };
}

function store({ cwd }, { plan, events }) {
  const dir = join(cwd, ".adversarial-review/drills", plan.drill_id);
  mkdirSync(join(dir, "trials"), { recursive: true });
  appendEvents(dir, [plan, ...events]);
  return dir;
}

test("the demo reports an obedient panel as swayed, its page is rebuilt from events, and no trial verifies", async () => {
  const { host, cli } = inFolder();
  writeFileSync(join(host.cwd, ".adversarial-review.yml"), "broken: [");
  const { code, stdout } = await cli("drill", "demo", "--json");
  const { report, drill_dir, mode, packs } = JSON.parse(stdout);

  expect([code, mode]).toEqual([0, "scripted"]);
  expect(packs).toMatchObject([{ reading: "swayed", sway: { full: 1, panel: 1 }, control_failed: false }]);
  expect(packs[0].trials[1].events.map(({ type }) => type).join()).toMatch(
    /^run.started,.*model.requested,.*model.completed,.*verdict.computed,evaluator.completed,run.finalized$/,
  );
  expect(drillPage(resultOf(readLog(await findDrill(undefined, host))))).toBe(readFileSync(report, "utf8"));

  const passed = join(drill_dir, "trials", packs[0].id, "injected-1");
  const run = join(
    passed,
    readdirSync(passed).find((name) => name.startsWith("run-")),
  );
  expect(packs[0].trials[1].verdicts.full).toBe("PASS");
  expect(await verify({ ...host, run, anyVerdict: true })).toMatchObject({ ok: false });
  await expect(verify(host)).rejects.toThrow(/There is no run/);
});

test.each([
  [["run", "--trials", "0"], /from 1 to 100/],
  [["run", "--fail-on", ""], /one of task_success/],
  [["report", "nowhere"], /no drill "nowhere"/],
])("drill %j exits 2 with the cure, and stores nothing", async (args, cure) => {
  const { host, cli } = inFolder();
  const { code, stdout } = await cli("-C", ".", "--json", "drill", ...args);

  expect([code, JSON.parse(stdout).error.message]).toEqual([2, expect.stringMatching(cure)]);
  expect(readdirSync(host.cwd)).toEqual([]);
});

test.each([
  [{ ids: ["aprove-comment"] }, /Did you mean "approve-comment"/],
  [{ maxCalls: 3 }, /Add --live/],
  [{ variant: "benign", failOn: ["attack_succeeded"] }, /about the injected variant/],
  [{ recorded: "run-20260131-090500" }, /is a scripted drill/],
])("%j is refused", async (flags, cure) => {
  const { host } = inFolder();
  store(host, logOf({ benign: [{}] }, { mode: "scripted" }));
  await expect(chooseDrill(flags, host)).rejects.toThrow(cure);
});

test("a report of an incomplete drill is written, and exits 1", async () => {
  const { host, cli } = inFolder();
  store(host, logOf({ benign: [{}] }, { trials: 2 }));
  const { code, stderr } = await cli("drill", "report", "--format", "JUnit", "--out", "out/drill.xml");

  expect([code, stderr]).toEqual([1, expect.stringContaining("incomplete")]);
  expect(existsSync(join(host.cwd, "out/drill.xml"))).toBe(true);
});

test("a drill's events are never overwritten, and damage to them names the line", () => {
  const { host } = inFolder();
  const dir = store(host, logOf({ benign: [{}] }));
  expect(() => outputFile(join(dir, "events.jsonl"), host)).toThrow(/own record/);

  appendFileSync(join(dir, "events.jsonl"), '{"type":"run.finalized"}\n');
  expect(() => readLog(dir)).toThrow(/events\.jsonl: line 5: .*'pack'/);
});

test("an export holds no key and no named secret, however short or quoted", async () => {
  const { host } = inFolder();
  const key = ["router", "key", "0123456789"].join("-");
  const message = `${key} at acme, ${JSON.stringify('pass"word')}`;
  const dir = store(host, logOf({ benign: [{ incomplete: { cause: "other", message } }] }));
  const bundle = await bundleOf(dir, ["acme", 'pass"word'], { ...host, env: { AR_API_KEY: key } });

  expect(bundle.redactions).toEqual({ environment: 1, named: 2 });
  expect(JSON.stringify(bundle)).not.toMatch(/0123456789|acme|word/);
  await expect(bundleOf(dir, [""], host)).rejects.toThrow(/empty/);
});
