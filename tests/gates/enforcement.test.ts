import { expect, onTestFinished, test } from "vitest";
import { runBuiltinGate } from "../../src/gates/builtin.js";
import { takeInChange } from "../../src/workflow/intake/intake.js";
import { gateHost, gateInput, planFor } from "../../src/workflow/steps/gates.js";
import { createFakeGitlab } from "../hosts/fake-gitlab.js";
import { createProject, POLICY } from "../support/project.js";

const { enforcement: _, ...not_applicable } = POLICY.not_applicable;

async function onGitlab(policy = {}) {
  const project = await createProject({ policy: { not_applicable, ...policy } });
  const fake = createFakeGitlab({ head: project.git("rev-parse", "HEAD") });
  const { env: job, close } = await fake.listen();
  onTestFinished(close);
  const local = { GITLAB_HOST: job.CI_SERVER_URL, GITLAB_TOKEN: job.GITLAB_TOKEN };
  project.git("remote", "add", "origin", `${job.CI_SERVER_URL}/a/b/c/repo.git`);
  project.git("update-ref", "refs/remotes/origin/main", "main");

  async function runGate(env, range) {
    const host = project.host({ env, signal: new AbortController().signal, onProgress() {} });
    const matter = await takeInChange({ range }, host);
    const { status, summary } = await runBuiltinGate("enforcement", gateInput(matter, matter.bound), gateHost(matter));
    return `${status}: ${summary}`;
  }
  return { project, fake, job, local, runGate };
}

test("at CRITICAL a base branch that does not require the check is FAIL, and below it nobody asks", async () => {
  const { project, fake, local } = await onGitlab();
  fake.state.settings.only_allow_merge_if_pipeline_succeeds = false;
  const host = project.host({ env: local, signal: new AbortController().signal, onProgress() {} });
  expect((await planFor(await takeInChange({}, host))).required).not.toContain("enforcement");
  const { verdict, reasons } = await project.review({ env: local, risk: "CRITICAL" });
  expect([verdict, reasons]).toEqual(["FAIL", [expect.stringMatching(/enforcement failed.*Pipelines must succeed/)]]);
});

test("in CI it asks about the request's target, or the branch that was pushed", async () => {
  const { project, fake, job, runGate } = await onGitlab();
  expect(await runGate(job)).toMatch(/^PASS: A merge into main/);

  const push = Object.fromEntries(Object.entries(job).filter(([name]) => !name.startsWith("CI_MERGE_REQUEST_")));
  fake.state.branches.feature = { protected: false, developers_can_push: false };
  expect(await runGate(push, project.git("rev-parse", "main"))).toMatch(/^FAIL: A change can reach feature/);

  fake.state.faults.push({ status: 500, message: "Out of order" });
  expect(await runGate(job)).toMatch(/^BLOCKED: .*Out of order.*not_applicable/);
});

test("outside CI it blocks, and sends nothing, without a token, a branch or a remote on the token's server", async () => {
  const { project, fake, local, runGate } = await onGitlab();
  expect(await runGate({ ...local, GITLAB_TOKEN: "" })).toMatch(/^BLOCKED: .*Set GITLAB_TOKEN/);
  expect(await runGate(local, "HEAD~1")).toMatch(/^BLOCKED: .*not a branch/);
  const underAnotherName = { ...local, GITLAB_HOST: local.GITLAB_HOST.replace("127.0.0.1", "localhost") };
  expect(await runGate(underAnotherName)).toMatch(/^BLOCKED: .*none was sent/);
  expect(fake.requests).toEqual([]);

  project.git("remote", "rename", "origin", "upstream");
  expect(await runGate(local, "main")).toMatch(/^BLOCKED: .*no remote named origin/);
  expect(await runGate(local, "upstream/main")).toMatch(/^PASS/);
});
