import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { dirname } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { FAKES } from "../publishing/support.js";
import { finding, raises } from "../support/project.js";
import { caveatsOf } from "../workflow/support.js";
import { createPipeline } from "./support.js";

/** A request of two commits on a fake host, and its review job, which publishes. */
async function openRequest(name, differences) {
  const ci = await createPipeline(differences);
  const { git, commit } = ci.project;
  const [base, head] = [git("rev-parse", "main"), commit({ "rates.js": "export const rates = [];\n" })];
  git("update-ref", "refs/remotes/origin/main", base);
  const fake = FAKES[name]({ base, head });
  const server = await fake.listen();
  onTestFinished(server.close);
  const job = { GITHUB_ACTIONS: "", ...server.env, ...fake.event?.() };
  return {
    ...ci,
    state: fake.state,
    review: (options = {}, env = {}) => ci.review({ publish: true, ...options }, { ...job, ...env }),
    states: () => fake.state.statuses.map(({ state, sha }) => sha === head && state),
  };
}

it("a job that reviews nothing, or would skip part of its request, withdraws a success", async () => {
  const { review, states, project } = await openRequest("github");
  expect(await review({ range: "origin/main...HEAD" })).toMatchObject({ exitCode: 0, warnings: [] });
  const calls = project.requests.length;

  const part = await review({ range: "HEAD~1...HEAD" });
  expect([part.exitCode, part.outcome.reasons]).toEqual([2, [expect.stringContaining("not the whole request")]]);
  expect((await review({ risk: "SPICY" })).exitCode).toBe(3);
  await review({ request: "7", head: "f".repeat(40) });
  expect([states(), project.requests.length]).toEqual([["success", "error", "error"], calls]);
});

it("does not pass a job whose request was given another base meanwhile, and warns of each refusal", async () => {
  const { review, state, project, summary, outputs } = await openRequest("github");
  project.git("update-ref", "refs/remotes/origin/release", "main");
  state.request = { base: { ref: "release", sha: state.base } };
  state.faults = [{ method: "POST", path: /statuses|comments/, status: 403 }];

  expect(await review()).toMatchObject({
    exitCode: 2,
    outcome: { verdict: "BLOCKED", reasons: [expect.stringMatching(/PASS does not count.*now goes to `release`/)] },
    warnings: [expect.stringContaining("/statuses/"), expect.stringContaining("/comments")],
  });
  expect(outputs()).toContain("verdict=BLOCKED\nexit-code=2\n");
  expect(summary()).toContain("# VERDICT: BLOCKED");
});

it("blocks a range that the clone or the job cannot show to be the whole request, before any call", async () => {
  const { review, project, states } = await openRequest("gitlab");
  const reasonsOf = async (options, env) => {
    const { exitCode, outcome } = await review({ range: "HEAD~1...HEAD", publish: false, ...options }, env);
    return exitCode === 2 && outcome.reasons.join();
  };
  expect(await reasonsOf({ publish: true })).toContain("not the whole request");
  expect(states()).toEqual(["failed"]);
  const branchesAlone = { GITLAB_CI: "" };
  expect(await reasonsOf({}, branchesAlone)).toContain("not the whole request");
  expect(await reasonsOf({ range: "main...HEAD~1" }, branchesAlone)).toContain("not the whole request");

  project.git("update-ref", "-d", "refs/remotes/origin/main");
  const noBase = { CI_MERGE_REQUEST_DIFF_BASE_SHA: "" };
  const reasons = await Promise.all([reasonsOf({ request: "7" }), reasonsOf({}, noBase), reasonsOf({}, branchesAlone)]);
  expect(reasons).toEqual(Array(3).fill(expect.stringMatching(/lacks origin\/main.*git fetch/)));
  expect(project.requests).toEqual([]);
});

it("gives a PASS a caveat when the run that the request shows did not come back", async () => {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const script = raises("security", finding({ title: "Run `run-20200101-000000`, risk NORMAL." }));
  const { review, project } = await openRequest("github", { script });
  await review();
  const { outcome: shown } = await review();
  expect([shown.verdict, caveatsOf(shown)]).toEqual(["BLOCKED", []]);

  rmSync(dirname(shown.run_dir), { recursive: true });
  project.script = () => undefined;
  vi.setSystemTime(Date.now() + 60_000);
  expect((await review()).outcome.caveats).toMatchObject([{ code: "earlier-run-missing", runs: [shown.run_id] }]);
});

it("ends with a verdict, outputs and a status when the router resets every connection and no report can be written", async () => {
  const router = createServer((socket) => socket.resetAndDestroy());
  await once(router.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => router.close());
  const { review, outputs, summary, states, project } = await openRequest("github");
  project.write({ taken: "" });
  const env = { AR_BASE_URL: `http://127.0.0.1:${router.address().port}/v1` };
  const { outcome, exitCode, warnings } = await review({ reports: "taken" }, env);

  expect([exitCode, outcome.reasons, states()]).toEqual([2, [expect.stringContaining("broke off")], ["error"]]);
  expect(warnings).toEqual([expect.stringContaining("Writing the reports failed")]);
  expect(summary()).toContain("# VERDICT: BLOCKED");
  expect(outputs()).toContain("verdict=BLOCKED\nexit-code=2\n");
});
