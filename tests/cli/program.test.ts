import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { startScriptedRouter } from "../../src/drills/scripted-router.js";
import { createProject, FAULT, finding, raises, startProgram } from "../support/project.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";
import { isRunning } from "../system/processes.js";

const STACK_FRAME = /^\s+at /m;

test("PASS exits 0 from another folder, with one JSON document, and verifies under the printed key", async () => {
  const project = await createProject();
  const cwd = scratchFolder();
  const { code, stdout, stderr } = await project.cli(["review", "-C", project.dir, "--json"], { cwd });
  const { run_dir, ...verdict } = JSON.parse(stdout);

  expect(code).toBe(0);
  expect(verdict).toEqual(JSON.parse(readFileSync(join(run_dir, "verdict.json"), "utf8")));
  expect(stderr).toMatch(/^done +gate unit: PASS$/m);

  project.write({ ".git/public.pem": (await project.cli(["key"])).stdout });
  const verified = await project.cli(["verify", "--key", ".git/public.pem", "--commit", "HEAD"]);
  expect(verified).toMatchObject({ code: 0, stdout: expect.stringMatching(/^VERIFIED/) });
});

test("FAIL exits 1, and shows the end of the gate's output", async () => {
  const { code, stdout } = await (await createProject()).cli(["review", "--gate", "unit=seq 1 100; exit 7"]);

  expect(code).toBe(1);
  expect(stdout).toMatch(/^VERDICT: FAIL {2}\(risk=NORMAL, run=run-/);
  expect(stdout).toContain("│ 100\n");
  expect(stdout).not.toContain("│ 50\n");
});

test("BLOCKED exits 2, and shows the finding's place, code and fix, the cost and the next command", async () => {
  const project = await createProject({ script: raises("security", finding()) });
  const { code, stdout } = await project.cli(["review"]);

  expect(code).toBe(2);
  for (const part of ["refund.js:3", FAULT, "Fix: Subtract", "Cost: $", "`adversarial-review review`"]) {
    expect(stdout).toContain(part);
  }
  expect(stdout).not.toContain("\x1b");
});

test("a typo in the policy exits 3, naming the file, the key and the nearest one", async () => {
  const { code, stdout, stderr } = await (await createProject({ policy: { exlude: [] } })).cli(["review", "--json"]);
  const message = /\.adversarial-review\.yml.*"exlude".*"exclude"/s;

  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toEqual({ error: { code: "policy", message: expect.stringMatching(message) } });
  expect(stderr).toMatch(message);
});

test.each([
  ["no such folder", ["review", "-C", "nowhere"], 3, /is not a folder/],
  ["no such ref", ["review", "nowhere...HEAD"], 3, /nowhere/],
  ["an empty diff", ["review", "HEAD"], 2, /nothing to review/],
  ["an unknown flag", ["review", "--riks", "NORMAL"], 3, /--risk/],
  ["no command", [], 3, /Name a command/],
  ["no run to verify", ["verify"], 3, /review/],
  ["a run that is named twice", ["status", "a", "--run", "b"], 3, /^give the run or --run, not both/],
])("%s is a plain sentence, and one JSON document", async (_, args, exit, sentence) => {
  const { code, stdout, stderr } = await (await createProject()).cli([...args, "--json"]);

  expect(code).toBe(exit);
  expect(JSON.parse(stdout).error.message).toMatch(sentence);
  expect(stderr).not.toMatch(STACK_FRAME);
});

test("a run is named by argument or by flag", async () => {
  const project = await createProject();
  const answers = await Promise.all([project.cli(["verify", "--run", "run-x"]), project.cli(["status", "run-x"])]);

  expect(answers).toMatchObject(Array(2).fill({ code: 3, stderr: expect.stringContaining("run-x") }));
});

test("outside a repository there is one line, with the cure", async () => {
  expect(await (await createProject()).cli(["review"], { cwd: scratchFolder() })).toEqual({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/^ERROR: .* is not in a git repository\. .*-C DIR\.\n$/),
  });
});

test("a dead router is BLOCKED, with the setting to check", async () => {
  const project = await createProject();
  const router = await startScriptedRouter({}, () => "");
  await router.close();
  const { code, stdout, stderr } = await project.cli(["review"], { env: { AR_BASE_URL: router.url } });

  expect(code).toBe(2);
  expect(stdout).toContain("AR_BASE_URL");
  expect(stdout + stderr).not.toMatch(STACK_FRAME);
});

test("Ctrl-C stops a gate's children, keeps the records and gives no verdict", async () => {
  const project = await createProject({
    script: ({ role }) => (role === "security" ? new Promise(() => {}) : undefined),
  });
  const pidFile = join(scratchFolder(), "pid");
  const gate = `unit=sleep 60 & echo $! > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; wait`;
  const { child, result } = startProgram(["review", "--gate", gate], project.host({}));
  await vi.waitUntil(() => existsSync(pidFile), { timeout: 20_000 });
  const root = join(project.dir, ".adversarial-review");
  const run = join(
    root,
    readdirSync(root).find((name) => name.startsWith("run-")),
  );
  await vi.waitUntil(() => project.requests.length === 4 && existsSync(join(run, "panel/correctness.json")), {
    timeout: 20_000,
  });
  child.kill("SIGINT");
  const { code, stderr } = await result;

  expect(code).toBe(130);
  expect(stderr).toContain(`kept in ${run}`);
  await vi.waitUntil(() => !isRunning(readFileSync(pidFile, "utf8")), { timeout: 5000 });
  expect(readdirSync(join(run, "panel/calls"))).toHaveLength(4);
  expect(["gates/build.json", "seal.json", "verdict.json"].map((file) => existsSync(join(run, file)))).toEqual([
    true,
    true,
    false,
  ]);
});

test("the demo stops a bug, passes its fix and refuses an edited verdict, and leaves nothing behind", async () => {
  const folder = scratchFolder();
  const env = { ...cleanEnvironment(folder), TMPDIR: folder };
  const { code, stdout } = await startProgram(["demo"], { cwd: folder, env }).result;

  expect(code).toBe(0);
  expect(stdout).toMatch(/reviewers are scripted.*VERDICT: (BLOCKED|FAIL).*refund\.mjs:3.*VERDICT: PASS.*REFUSED: /s);
  expect(stdout).toMatch(/\[dismissed\].*Decided automatically: .* concurs: .*VERDICT: PASS/s);
  expect(readdirSync(folder)).toEqual([]);
});
