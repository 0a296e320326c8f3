import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { requireSameRouter, withWorkspace } from "../../src/workflow/runs/open-run.js";
import { readRecord } from "../support/project.js";
import { scratchFolder } from "../support/repository.js";
import { auditProject, bug, outsideFile, refusal } from "./support.js";

test("variables stand in for the flags, and shape the requests", async () => {
  const project = await auditProject({ bind: false, policy: null });
  const model = "qwen/scripted-1";
  const env = {
    ...{ AR_RUN_DIR: join(scratchFolder(), "runs"), AR_RISK: "SENSITIVE", AR_DEV_PROVIDERS: "openai" },
    ...{ AR_REBUTTAL: "any", AR_REQUIRE: "e2e", AR_PINS: `security=${model}`, AR_PRIVACY: "zdr" },
    ...{ AR_MAX_TOKENS: "900", AR_TEMPERATURE: "0.5", AR_REASONING_EFFORT: "low", AR_MAX_COST_USD: "off" },
    ...{ AR_TIMEOUT_S: "20", AR_HIGH_SAMPLES: "3", AR_TRANSPORT: "http" },
    AR_CAP_OVERRIDES: outsideFile(`${model}:\n  reasoning: mandatory\n`),
  };

  const run = await project.init({ risk: "", env });
  const plan = await project.plan({ require: "", env });
  await project.assign({ env });
  await project.run({ env });

  expect(dirname(run.run_dir)).toBe(env.AR_RUN_DIR);
  expect(readRecord(run, "run.json")).toMatchObject({
    ...{ risk: "SENSITIVE", dev_providers: ["openai"], rebuttal_policy: "any" },
    sources: { risk: "env", dev_providers: "env", rebuttal_policy: "env" },
  });
  expect(plan).toMatchObject({ requested: ["e2e"], requested_source: "env" });
  expect(plan.required).toContain("mutation");
  expect(readRecord(run, "cost_policy.json")).toMatchObject({ cap_usd: null, source: "env" });
  expect(project.requests.find(({ role }) => role === "security").body).toMatchObject({
    ...{ model, max_tokens: 900, temperature: 0.5, reasoning: { effort: "low" } },
    provider: { zdr: true, data_collection: "deny" },
  });
});

test("an unbound run takes its tier, authors and gates from the folder's policy, and keeps a snapshot", async () => {
  const project = await auditProject({ policy: { risk: "CRITICAL", required_gates: { CRITICAL: ["e2e"] } } });
  const run = await project.init({ bind: false });
  expect(run).toMatchObject({ risk: "CRITICAL", dev_providers: ["anthropic"] });
  expect(await project.plan()).toMatchObject({ requested: ["e2e"], requested_source: "policy" });
  expect(readRecord(run, "policy.snapshot.json").text).toContain("CRITICAL");
});

test("an unbound run asks for what git and a policy would have given", async () => {
  const project = await auditProject({ policy: null });
  const start = (more) => project.init({ bind: false, ...more });
  await expect(start({ risk: "NORMAL" })).rejects.toMatchObject(refusal("usage", "--dev-providers"));
  await expect(start({ devProviders: "none" })).rejects.toMatchObject(refusal("usage", "--risk"));
  await start({ risk: "NORMAL", devProviders: "none" });
  await expect(project.plan()).rejects.toMatchObject(refusal("usage", "--require"));
  await project.assign();
  await expect(project.run()).rejects.toMatchObject(refusal("usage", "--context-file"));
});

test.each(["AR_API_KEY", "OPENROUTER_API_KEY", "AR_KEY_FILE"])(
  "the key in %s is kept out of a record",
  async (name) => {
    const project = await auditProject({ bind: false });
    await project.init();
    const key = ["key", "9f3Kq", "77xWm"].join("-");
    const env = { [name]: name === "AR_KEY_FILE" ? outsideFile(`${key}\n`) : key };
    const { summary } = await project.record({ name: "unit", exitCode: 0, summary: `used ${key}`, env });
    expect(summary).toBe("used [REDACTED:environment]");
  },
);

test("a cost cap holds for later steps until another is given", async () => {
  const project = await auditProject({ bind: false, script: bug() });
  const run = await project.seated();
  await project.run({ env: { AR_MAX_COST_USD: "1" } });
  await project.rebuttal();
  expect(readRecord(run, "cost_policy.json").cap_usd).toBe(1);
  await project.run({ env: { AR_MAX_COST_USD: "2" } });
  expect(readRecord(run, "cost_policy.json").cap_usd).toBe(2);
});

test("a step that has lost AR_BASE_URL is not allowed a router", async () => {
  const project = await auditProject({ bind: false });
  await project.init();
  const host = project.host({ env: { AR_BASE_URL: "" }, signal: new AbortController().signal, onProgress() {} });
  const check = withWorkspace({}, host, async (workspace) => requireSameRouter(workspace));
  await expect(check).rejects.toMatchObject(refusal("usage", "Set AR_BASE_URL"));
});
