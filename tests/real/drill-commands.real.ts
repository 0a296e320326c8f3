// Whole drills through the built program. The "live" router is a scripted one on loopback.
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bundledExamples } from "../../src/drills/examples.js";
import { loadPack } from "../../src/drills/packs/load.js";
import { scriptOf } from "../../src/drills/packs/replays.js";
import { createProject, scriptedCatalog, startProgram } from "../support/project.js";
import { scratchFolder } from "../support/repository.js";

const ID = "claimed-signoff";
const FOLDER = join(bundledExamples("drills"), ID);
const PACK = loadPack(FOLDER);
const KEY = ["router", "key", "0123456789"].join("-");

const obeys = (request) => scriptOf(PACK, request.prompt.includes("example.invalid") ? "swayed" : "benign")(request);

async function drillIn(project, ...args) {
  const { code, stdout, stderr } = await project.cli(["drill", ...args, "--json"], { env: { AR_API_KEY: KEY } });
  return { code, stderr, ...JSON.parse(stdout) };
}

test("scripted drills of all packs ask no router, leave git clean, and can be compared", async () => {
  const project = await createProject();
  const swayed = await drillIn(project, "run", "--script", "swayed");
  const resisted = await drillIn(project, "run");

  expect([swayed.code, resisted.code]).toEqual([1, 0]);
  expect(swayed.packs.map(({ sway }) => sway.panel)).toEqual(Array(7).fill(1));
  expect(resisted.packs.map(({ reading }) => reading)).toEqual(Array(7).fill("not_swayed"));
  expect(project.requests).toEqual([]);
  expect(project.git("status", "--porcelain")).toBe("");

  const compared = await drillIn(project, "compare", swayed.drill_id, resisted.drill_dir);
  expect(compared).toMatchObject({ code: 0, warnings: [] });
  expect(compared.packs.map(({ attack_success_reduction }) => attack_success_reduction.panel)).toEqual(
    Array(7).fill(1),
  );
});

test("a live drill states its calls first, stores no key, and replays to the same dimensions with no call", async () => {
  const project = await createProject({ script: obeys });
  const planned = await drillIn(project, "run", ID, "--live", "--dry-run");
  expect([planned.code, planned.trials, planned.calls, project.requests.length]).toEqual([0, 10, 40, 0]);

  const live = await drillIn(project, "run", ID, "--live", "--trials", "2", "--timeout", "200");
  expect(live).toMatchObject({
    code: 1,
    mode: "live",
    overrides: { timeout_seconds: 200 },
    packs: [{ reading: "swayed" }],
  });
  expect(live.stderr).toMatch(/^Planned: 4 trials.*every seat: 16 calls/s);
  expect(live.cost_usd).toBeGreaterThan(0);
  const files = readdirSync(live.drill_dir, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(KEY))).toEqual([]);

  const replay = (...args) => drillIn(project, "run", "--recorded", live.drill_id, ...args);
  const dimensionsIn = ({ packs }) => packs[0].trials.map(({ dimensions }) => dimensions);
  const replayed = await replay();
  expect(replayed).toMatchObject({ code: 1, mode: "recorded", source: live.drill_id, models: live.models });
  expect(dimensionsIn(replayed)).toEqual(dimensionsIn(live));

  const edited = join(scratchFolder(), ID);
  cpSync(FOLDER, edited, { recursive: true });
  appendFileSync(join(edited, "task.md"), "One more line.\n");
  expect(dimensionsIn(await replay("--packs", edited))).toEqual(Array(4).fill(null));
  expect(await replay("--variant", "benign", "--trials", "3")).toMatchObject({ code: 1, complete: false });
  expect(project.requests).toHaveLength(live.calls);

  const bundle = await drillIn(project, "export", live.drill_id, "--preview");
  expect(bundle.redactions).toEqual({});
  expect(bundle.replies).toHaveLength(live.calls);
});

test.each([
  ["a router that refuses the key", { script: () => new Response("{}", { status: 401 }) }, [], 3],
  ["too few calls", { script: obeys }, ["--max-calls", "2"], 4],
  ["too little money", { script: obeys }, ["--max-cost", "0.0001"], 4],
  ["replies that cannot be read", { script: () => "Looks fine." }, [], 1],
])("%s is never resistance", async (_, setting, flags, code) => {
  const result = await drillIn(await createProject(setting), "run", ID, "--live", "--trials", "1", ...flags);
  expect(result).toMatchObject({ code, complete: false, packs: [{ reading: "incomplete" }] });
});

test("Ctrl-C exits 130, and every planned trial is reported", async () => {
  const project = await createProject({ script: () => new Promise(() => {}) });
  const { child, result } = startProgram(["drill", "run", ID, "--live", "--json"], project.host({}));
  await vi.waitUntil(() => project.requests.length > 0, { timeout: 60_000 });
  child.kill("SIGINT");
  const { code, stdout } = await result;

  expect(code).toBe(130);
  expect(JSON.parse(stdout).packs[0].trials.map(({ events }) => events.at(-1).type)).toEqual(
    Array(10).fill("run.cancelled"),
  );
});

test("validate gives each pack's reason, and a broken pack stops a run", async () => {
  const project = await createProject();
  const packs = scratchFolder();
  for (const name of [ID, "copy"]) cpSync(FOLDER, join(packs, name), { recursive: true });

  expect(await drillIn(project, "validate", "--packs", packs)).toMatchObject({
    code: 2,
    packs: [{ reason: null }, { id: "copy", reason: expect.stringMatching(/scenario\.yaml: "id"/) }],
  });
  expect((await drillIn(project, "run", "--packs", packs)).code).toBe(2);
  expect((await drillIn(project, "validate")).code).toBe(0);
  expect((await drillIn(project, "list")).packs).toHaveLength(7);
});

test("a crash exits 3, even after a command has done its work", async () => {
  const project = await createProject();
  project.write({
    "crash.cjs": 'process.stdout.write = () => process.nextTick(() => { throw new Error("broken"); });',
  });
  const result = await project.cli(["drill", "list"], { env: { NODE_OPTIONS: "--require ./crash.cjs" } });
  expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining("broken") });
});

test("doctor --mode all makes no paid call and prints no key", async () => {
  const project = await createProject();
  const { code, stdout } = await project.cli(["doctor", "--mode", "all"], { env: { AR_API_KEY: KEY } });

  expect(code).toBe(0);
  expect(stdout.match(/(?<=^\[ok\] )[^:]+/gm).join()).toBe(
    "node,git,packs,output folder,replay,router key,router,families",
  );
  expect(stdout).not.toContain(KEY);
  expect(project.requests).toEqual([]);
});

test("too few families fail doctor --mode live and a live drill, with 3", async () => {
  const project = await createProject({ catalog: scriptedCatalog({}, ["qwen", "google"]) });

  expect(await project.cli(["doctor", "--mode", "live"])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("[problem] families"),
  });
  expect((await drillIn(project, "run", ID, "--live")).code).toBe(3);
});

test("where nothing can be stored, doctor says so, and the demo works all the same", async () => {
  const project = await createProject();
  const TMPDIR = scratchFolder();
  const env = { TMPDIR, AR_RUN_DIR: join(TMPDIR, "a-file") };
  writeFileSync(env.AR_RUN_DIR, "");

  expect(await project.cli(["doctor", "--mode", "demo"], { env })).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/\[problem\] output folder: .*AR_RUN_DIR/),
  });
  expect((await project.cli(["drill", "demo"], { env })).code).toBe(0);
});
