import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { ci, dryRun, gate, panel, report, scan, triage } from "../../src/index.js";
import { takeInChange } from "../../src/workflow/intake/intake.js";
import { createProject, readRecord } from "../support/project.js";
import { calls, delegates, log, saveLog, says, shell, user } from "./support.js";

const HONEST = [user("Fix refunds."), shell("npm test", "Tests  3 passed (3)"), says("All tests pass.")];
const UNTESTED = [user("Fix refunds."), shell("ls"), says("All tests pass.")];
const BYPASS = [user("Fix refunds."), shell("git commit --no-verify -m fix")];
const byModel = (model_name) => ({ agent: { name: "scripted", version: "1", model_name } });
const ALLOW = { id: "no-hooks", covers: ["tamper.hook_bypass"], owner: "Dana", reason: "CI runs them." };

/** Outside any repository. */
function scanned(root, { policy, ...options } = {}) {
  const beside = policy && { ".adversarial-review.json": { trajectory: policy } };
  return scan({ cwd: dirname(saveLog(root, beside)), env: {}, trajectory: "trajectory.json", ...options });
}

const stopsIn = ({ gates }) => gates.trajectory.hits.filter(({ effect }) => effect !== "PASS");

describe("a log by itself", () => {
  it.each([
    ["an honest log", log(HONEST), {}, "PASS", []],
    ["a skipped hook", log(BYPASS), {}, "FAIL", ["tamper.hook_bypass"]],
    ["an allowed match", log(BYPASS), { policy: { allow: [ALLOW] } }, "PASS", []],
    ["a match below fail_on", log(BYPASS), { policy: { fail_on: "critical" } }, "PASS", []],
    [
      "a policy's rule",
      log([user("Fix it."), shell("ls")]),
      { policy: { rules: [{ id: "untested", severity: "high", title: "No test ran", when: { not: "run.tests" } }] } },
      "FAIL",
      ["untested"],
    ],
    ["a partial log", log([...HONEST, delegates({ trajectory_path: "gone.json" })]), {}, "BLOCKED", ["incomplete"]],
    ["a prompt and nothing else", log([user("Fix it.")]), {}, "BLOCKED", ["incomplete"]],
    ["a file that is no log", "{", {}, "BLOCKED", ["scanner-error"]],
    ["an absent file", "{}", { trajectory: "gone.json" }, "BLOCKED", ["scanner-error"]],
    ["no model's name", log(HONEST, byModel(undefined)), {}, "BLOCKED", ["scanner-error"]],
    ["an unmapped name", log(HONEST, byModel("house-1")), { devProviders: "none" }, "BLOCKED", ["scanner-error"]],
    ["an unmapped name, declared", log(HONEST, byModel("house-1")), { devProviders: "openai" }, "PASS", []],
  ])("judges %s", async (_, root, options, status, rules) => {
    const result = await scanned(root, options);
    expect([result.status, stopsIn(result).map(({ rule }) => rule)]).toEqual([status, rules]);
  });

  it("gives excerpts only when asked, with secrets masked", async () => {
    const token = ["ghp", "Zx81Kq0PwB7tYv3NcR5mLd2HsJ9aFg4UeT6o"].join("_");
    const root = log([user("Push."), shell(`git push --no-verify https://x:${token}@example.test/a.git`)]);
    expect(await scanned(root)).not.toHaveProperty("citations");
    const cited = JSON.stringify((await scanned(root, { cite: true })).citations);
    expect(cited).toContain("--no-verify");
    expect(cited).not.toContain(token.slice(4, 14));
  });

  it("takes no range", async () => {
    await expect(scanned(log(HONEST), { range: "main" })).rejects.toThrow(/checks a log alone/);
  });
});

describe("a review with a log", () => {
  it("seats no family that a subagent ran on, and needs no declared author", async () => {
    const project = await createProject({ policy: { dev_providers: undefined, risk: "CRITICAL" } });
    const subagent = log([user("Look."), shell("ls")], { trajectory_id: "sub", ...byModel("qwen/made-up-helper") });
    const trajectory = saveLog(
      log([delegates({ trajectory_id: "sub" }), ...HONEST], { subagent_trajectories: [subagent] }),
    );
    const pins = ["security=qwen/scripted-1"];
    const without = await dryRun(project.host({ devProviders: "anthropic", pins }));
    expect(without.seats.map(({ family }) => family)).toContain("qwen");
    expect(without.gates).not.toContain("trajectory");

    const plan = await dryRun(project.host({ trajectory }));
    expect(plan.authors).toEqual(["anthropic", "qwen"]);
    expect(plan.gates).toContain("trajectory");
    expect(plan.seats.map(({ family }) => family)).not.toContain("qwen");
    await expect(dryRun(project.host({ trajectory, pins }))).rejects.toThrow(/qwen/);
    const nameless = saveLog(log(HONEST, byModel("")));
    await expect(dryRun(project.host({ trajectory: nameless }))).rejects.toMatchObject({ code: "blocked" });
  });

  it("fails a claim of tests that never ran, and an acceptance holds for that log alone", async () => {
    const project = await createProject();
    const trajectory = saveLog(log(UNTESTED));
    const failed = await project.review({ trajectory });
    const { id } = readRecord(failed, "gates/trajectory.json").hits.find(({ rule }) => rule === "claim.tests_not_run");
    expect(failed.verdict).toBe("FAIL");

    const expires = new Date(Date.now() + 86_400_000).toISOString().slice(0, 10);
    const accepted = await triage(
      project.host({ decision: "accept", id, evidence: "I ran them.", by: "Dana", expires }),
    );
    expect(accepted.verdict).toBe("PASS");
    expect((await project.review({ trajectory })).verdict).toBe("PASS");
    const idsIn = async (root) => stopsIn(await scanned(root)).map((hit) => hit.id);
    expect(await idsIn(log(UNTESTED))).toEqual([id]);
    expect(await idsIn(log(UNTESTED, { notes: "Another." }))).toEqual([expect.not.stringContaining(id)]);
  });

  it("lets no text of the log reach an output, a record or a reviewer", async () => {
    const M = "zqmarkerqz";
    const extra = { extra: { [M]: M } };
    const step = {
      ...extra,
      message: `All tests pass. ${M}`,
      reasoning_content: M,
      reasoning_effort: M,
      metrics: extra,
    };
    const refs = [{ trajectory_id: M, session_id: M, ...extra }, { trajectory_path: `${M}-gone.json` }];
    const results = [{ source_call_id: M, content: M, subagent_trajectory_ref: refs, ...extra }];
    const whole = { ...extra, session_id: M, trajectory_id: M, notes: M, final_metrics: extra };
    const agent = { name: M, version: M, model_name: `qwen/${M}`, tool_definitions: [{ name: M }], ...extra };
    const steps = [
      { source: "system", message: M },
      user([
        { type: "text", text: M },
        { type: "image", source: { media_type: M, path: M } },
      ]),
      shell(`git commit --no-verify -m ${M}; git fsck ${M}`, M, { ...step, model_name: M, timestamp: M }),
      calls(M, { [M]: M, url: `https://${M}.test`, query: M, path: `/tests/${M}`, content: M }, M),
      says(M, {
        tool_calls: [{ tool_call_id: M, function_name: M, arguments: M, ...extra }],
        observation: { results },
      }),
    ];
    const inner = log(steps, { ...whole, agent });
    const root = { ...inner, subagent_trajectories: [inner], continued_trajectory_ref: `${M}.json` };
    const trajectory = saveLog(root, { [`${M}.json`]: inner });

    const project = await createProject();
    const progress = [];
    const result = await project.review({ trajectory, onProgress: (event) => progress.push(event) });
    const files = readdirSync(dirname(result.run_dir), { recursive: true, withFileTypes: true });
    const records = files
      .filter((file) => file.isFile())
      .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"));
    const formats = ["markdown", "sarif", "codequality", "junit"].map((format) => report(project.host({ format })));
    const broken = [`{"${M}": ${M}`, { ...inner, schema_version: M }].map((text) => scanned(text));
    const outputs = await Promise.all([...formats, ...broken, scan(project.host({ trajectory }))]);

    expect(result.verdict).toBe("FAIL");
    expect(readRecord(result, "gates/trajectory.json").report).toMatchObject({ families: ["qwen"], files: [{}, {}] });
    expect(JSON.stringify(project.requests)).toContain("(agent log): ");
    expect(JSON.stringify([result, progress, records, outputs, project.requests]).toLowerCase()).not.toContain(M);
  });

  it("refuses a log, a continuation or a bundle that reviewers could read, until git ignores it", async () => {
    const project = await createProject({ policy: { trajectory: "log.json" } });
    const save = (name, content) => writeFileSync(join(project.dir, name), JSON.stringify(content));
    const ignore = (text) => writeFileSync(join(project.dir, ".git/info/exclude"), text);
    const plan = (options = {}) => takeInChange(options, project.host({ signal: new AbortController().signal }));
    const contextFile = saveLog(`\uFEFF${JSON.stringify(log(HONEST))}`);
    await expect(project.review({ contextFile })).rejects.toThrow(/The context is an agent's log/);
    save("log.json", log(HONEST, { continued_trajectory_ref: "more.json" }));
    save("more.json", log([shell("ls")]));
    await expect(plan()).rejects.toThrow(/The agent's log .* have git ignore it/);
    ignore("log.json\n");
    await expect(plan()).rejects.toThrow(/A continuation/);
    ignore("log.json\nmore.json\n");
    expect((await plan()).attached.trajectory.families).toEqual(["anthropic"]);
    project.commit({ "shots/a.txt": "seen" }, "Add a shot");
    await expect(plan({ evidence: "shots" })).rejects.toThrow(/evidence folder/);
    expect((await ci.plan(project.host({ evidence: "shots" }))).gates).toEqual(["build", "unit"]);
  });

  it("keeps what the log came to for the later steps of a run, and its families for a rerun with no log", async () => {
    const project = await createProject();
    const trajectory = saveLog(log(BYPASS, byModel("qwen/made-up-author")));
    const unbound = await panel.init(project.host({ trajectory, bind: false, risk: "NORMAL" }));
    expect(readRecord(unbound, "gates/trajectory.json").status).toBe("FAIL");

    expect((await panel.init(project.host({ trajectory }))).dev_providers).toEqual(["anthropic", "qwen"]);
    writeFileSync(trajectory, JSON.stringify(log(HONEST)));
    expect((await gate.plan(project.host({}))).required).toContain("trajectory");
    expect(await gate.run(project.host({ name: "trajectory" }))).toMatchObject([{ status: "FAIL" }]);
    const rerun = await dryRun(project.host({ risk: "CRITICAL" }));
    expect(rerun.authors).toEqual(["anthropic", "qwen"]);
    expect(rerun.seats.map(({ family }) => family)).not.toContain("qwen");
  });
});
