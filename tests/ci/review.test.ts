import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { setOutputs, workflowCommands } from "../../src/hosts/github/actions.js";
import { jobSummary } from "../../src/workflow/ci/outcome.js";
import { createFakeGitlab } from "../hosts/fake-gitlab.js";
import { finding, POLICY, raises } from "../support/project.js";
import { scratchFolder } from "../support/repository.js";
import { createPipeline, forkJob, statusesOf } from "./support.js";

const MARKING = { gates: { ...POLICY.gates, build: 'echo >> "$HOME/built"' } };
const hasBuilt = ({ project }) => existsSync(join(project.env.HOME, "built"));

it("blocks before any call when the base is missing or the clone is shallow, and reports bad input as ERROR", async () => {
  const ci = await createPipeline();
  const reports = join(ci.temp, "reports");
  const noBase = await ci.review({ range: "origin/main...HEAD", reports });
  expect([noBase.exitCode, noBase.outcome.reasons]).toEqual([2, [expect.stringContaining("git fetch")]]);
  expect(ci.outputs()).toBe("verdict=BLOCKED\nexit-code=2\nrun-dir=\n");
  expect(readFileSync(join(reports, "verdict.md"), "utf8")).toBe(ci.summary());

  ci.project.write({ "bad.yml": "risk: SPICY\n" });
  for (const options of [
    { policy: "bad.yml" },
    { gateRecords: "x" },
    { gateRecords: "x", gateJobs: "ok" },
    { request: "x" },
  ]) {
    expect(await ci.review({ ...options, failOn: "fail" })).toMatchObject({
      exitCode: 3,
      outcome: { verdict: "ERROR" },
    });
  }
  expect(ci.outputs()).toContain("verdict=ERROR\nexit-code=3\n");
  expect(ci.summary()).toMatch(/# VERDICT: ERROR[\s\S]*SPICY/);

  ci.project.write({ ".git/shallow": `${ci.project.git("rev-parse", "HEAD")}\n` });
  expect((await ci.review()).outcome).toMatchObject({
    verdict: "BLOCKED",
    reasons: [expect.stringContaining("shallow")],
  });
  expect(ci.project.requests).toEqual([]);
});

it("shows an open finding although BLOCKED is tolerated, adds the given gates to the policy's, and closes their stdin", async () => {
  const ci = await createPipeline({
    policy: { required_gates: { NORMAL: ["e2e"] } },
    script: raises("security", finding({ severity: "critical" })),
  });
  const flags = ["--risk=", "--request=", "--fail-on=fail", "--gates=# ours\r\nreader=cat\r\n\r\nlast=true\r\n"];
  const { code, stdout } = await ci.project.cli(["ci", "review", ...flags, "--", ""], { env: ci.runner });
  expect(code).toBe(0);
  expect(stdout).toMatch(/^::error file=refund\.js,line=3,title=security-1 \(critical\)::Refunds can exceed/m);
  expect(stdout).toMatch(/^::warning .*BLOCKED, not passed/m);
  expect(stdout).toMatch(/\nVERDICT: BLOCKED {2}\(exit code 0\)\n$/);
  expect(ci.outputs()).toContain("verdict=BLOCKED\nexit-code=2\n");
  for (const text of ["Refunds can exceed the payment", "e2e BLOCKED", "last PASS", "reader PASS"]) {
    expect(ci.summary()).toContain(text);
  }
});

it("blocks a fork's request that has no keys, and runs none of a fork's code where there are keys", async () => {
  const ci = await createPipeline({ policy: MARKING });
  const env = forkJob(ci);
  const keyless = await ci.takeIn({}, { ...env, OPENROUTER_API_KEY: "" });
  expect(keyless.outcome.reasons).toContainEqual(expect.stringMatching(/from a fork.*maintainer.*--request/));
  expect([keyless.exitCode, ci.project.requests]).toEqual([2, []]);

  expect(statusesOf(await ci.review({}, { ...env, AR_API_KEY: "scripted" })).build).toBe("BLOCKED");
  expect(hasBuilt(ci)).toBe(false);
});

it("reads the named request, not the job's own, as git objects while its head stands, and passes although the host refuses every write", async () => {
  const ci = await createPipeline({ policy: MARKING });
  const { git } = ci.project;
  const [base, head] = [git("rev-parse", "main"), git("rev-parse", "HEAD")];
  await ci.gates({}, { HOME: ci.temp });
  git("update-ref", "refs/remotes/origin/main", base);
  git("switch", "-q", "main");
  const fake = createFakeGitlab({ base, head, faults: [{ method: "POST", status: 403 }] });
  const { apiUrl, close } = await fake.listen();
  onTestFinished(close);
  const env = { ...fake.env, GITHUB_ACTIONS: "", CI_API_V4_URL: apiUrl, CI_MERGE_REQUEST_IID: "8" };
  const options = { request: "7", range: `origin/main...${head}`, publish: true };

  const moved = await ci.takeIn({ ...options, head: base }, env);
  expect(moved.outcome).toMatchObject({ verdict: "BLOCKED", reasons: [expect.stringContaining(`now at ${head}`)] });
  const { outcome, exitCode, warnings, publication } = await ci.takeIn({ ...options, head }, env);
  expect([outcome.reasons, outcome.subject.head_commit, exitCode, hasBuilt(ci)]).toEqual([[], head, 0, false]);
  expect(warnings).toEqual(Array(2).fill(expect.stringContaining("Not everything was published")));
  expect([publication.request, warnings[1]]).toEqual([7, expect.stringContaining("/merge_requests/7/notes")]);
});

it("keeps text from becoming a workflow command or another output", () => {
  const text = "100%\r\n::set-env a ##[error]b";
  const commands = workflowCommands(
    Array(11).fill({ level: "error", file: "a,b:\nc", line: 1, title: text, message: text }),
  );
  expect(commands).toBe(
    "::error file=a%2Cb%3A%0Ac,line=1,title=100%25 %3A%3Aset-env a # #[error]b::100%25 ::set-env a # #[error]b\n".repeat(
      10,
    ),
  );
  const file = join(scratchFolder(), "out");
  setOutputs({ GITHUB_OUTPUT: file }, { "run-dir": "a\nverdict=PASS" });
  expect(readFileSync(file, "utf8")).toMatch(/^run-dir<<([\w-]{36})\na\nverdict=PASS\n\1\n$/);
});

it("cuts a job summary to what the runner takes, and keeps its start", () => {
  const blocks = Array(300).fill({ kind: "code", text: "é".repeat(2000) });
  const summary = jobSummary([{ kind: "title", tone: "bad", text: "VERDICT: FAIL" }, ...blocks]);
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(2 ** 20);
  expect(summary).toMatch(/^# VERDICT: FAIL[\s\S]*did not fit/);
});
