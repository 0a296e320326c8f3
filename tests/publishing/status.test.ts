import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProject, FAULT, finding, REFUND, raises } from "../support/project.js";
import { draftRun, finished, HEAD, OTHER, openHost, runWith } from "./support.js";

function altered(draft, change) {
  change(draft);
  return draft;
}

describe("the status and the exit code", () => {
  test.each([
    ["PASS", () => draftRun(), "success", 0, 0],
    ["FAIL", () => altered(draftRun(), (run) => run.gate("unit", { status: "FAIL", exit_code: 1 })), "failure", 1, 1],
    ["BLOCKED", () => runWith({}), "error", 2, 0],
  ])("of %s", async (verdict, draft, state, code, codeWithFailOnFail) => {
    const host = await openHost("github");
    const run = finished(draft());

    const results = [await host.publish(run), await host.publish(run, { failOn: " FAIL" })];

    expect(results.map(({ exit_code }) => exit_code)).toEqual([code, codeWithFailOnFail]);
    const status = {
      sha: HEAD,
      state,
      context: "adversarial-review",
      description: expect.stringMatching(`^${verdict}:`),
    };
    expect(host.state.statuses).toMatchObject([status, status]);
    expect(host.onPage()[0].body).toMatch(RegExp(`^## Adversarial review: ${verdict} `));
  });

  test("the summary asks for a push, and for no review besides, when a finding blocks", async () => {
    const { summary } = await (await openHost("github")).publish(runWith({}));
    expect(summary).toContain("and push");
    expect(summary).not.toContain("review` again");
  });

  const uncommitted = (run) => {
    run.record.subject.working_tree = true;
    run.files["change.json"].subject.working_tree = true;
  };
  test.each([
    ["unbound", () => draftRun({ bound: false }), {}, ["error"]],
    ["demo run", () => altered(draftRun(), (run) => Object.assign(run.record, { kind: "demo" })), {}, ["error"]],
    ["drill run", () => altered(draftRun(), (run) => Object.assign(run.record, { kind: "drill" })), {}, ["error"]],
    ["uncommitted work", () => altered(draftRun(), uncommitted), {}, []],
    ["not the code of `fffffff`", () => draftRun(), { sha: OTHER }, []],
    ["from a clone that has `main`", () => draftRun({ request: null }), {}, ["error"]],
    ["from a clone that has `main`", () => draftRun({ request: { repository: "sam/shop" } }), {}, ["error"]],
    ["now goes to `main`", () => draftRun({ request: { base_branch: "next" } }), {}, ["error"]],
  ])("a PASS is withheld: %s", async (why, draft, options, states) => {
    const host = await openHost("github", { otherCommits: [OTHER] });
    const run = finished(draft());
    expect(JSON.parse(readFileSync(join(run, "verdict.json"), "utf8")).verdict).toBe("PASS");

    const result = await host.publish(run, options);

    expect(result).toMatchObject({ verdict: "BLOCKED", exit_code: 2 });
    expect(host.states()).toEqual(states);
    expect(host.onPage()[0].body).toMatch(RegExp(`^## Adversarial review: BLOCKED[^<]*${why}`));
  });

  test("a request that the host will not show takes a success only from a run that recorded it", async () => {
    const host = await openHost("github", { faults: [{ method: "GET", path: /pulls\/7$/, status: 403 }] });
    const { exit_code, notes } = await host.publish(draftRun({ request: null }));
    expect([exit_code, notes]).toEqual([2, [expect.stringContaining("check its number and the token")]]);
    await host.publish(draftRun());
    expect(host.states()).toEqual(["error", "success"]);
  });

  test.each([
    ["a record was edited", (run) => appendFileSync(join(run, "gates/unit.json"), " "), /do not match its digest/],
    ["there is no verdict", (run) => rmSync(join(run, "verdict.json")), /has no verdict/],
    [
      "the verdict was edited",
      (run) =>
        writeFileSync(
          join(run, "verdict.json"),
          readFileSync(join(run, "verdict.json"), "utf8").replace("BLOCKED", "PASS"),
        ),
      /do not give the "verdict"/,
    ],
  ])("nothing is published when %s", async (_, spoil, message) => {
    const host = await openHost("github");
    const run = finished(runWith({}));
    spoil(run);
    await expect(host.publish(run)).rejects.toThrow(message);
    expect(host.requests).toEqual([]);
  });
});

describe("the destination", () => {
  test.each([
    [{ dryRun: true }, /--dry-run/],
    [{ env: { GITHUB_TOKEN: " " } }, /Set GITHUB_TOKEN or GH_TOKEN/],
    [{ env: { GITHUB_TOKEN: "two words" } }, /holds a space/],
  ])("%j is a dry run, which makes no call", async (options, why) => {
    const host = await openHost("github");
    const result = await host.publish(runWith({}), options);
    expect(result).toMatchObject({ dry_run: true, exit_code: 2, notes: [expect.stringMatching(why)] });
    expect(result.steps.map(({ outcome }) => outcome)).toEqual(["planned", "planned", "planned"]);
    expect(host.requests).toEqual([]);
  });

  test("outside Actions, the flags and GitHub's variables name it, as people type them", async () => {
    const host = await openHost("github");
    const typed = { host: "GitHub", repo: " acme/shop.git", pr: "#7", sha: HEAD.toUpperCase() };
    await host.publish(draftRun(), { ...typed, targetUrl: "http://ci.example/1", env: { GITHUB_ACTIONS: "" } });
    expect(host.state.statuses).toMatchObject([{ state: "success", target_url: "http://ci.example/1" }]);
    expect(host.onPage()[0].body).toContain("[Open the run](<http://ci.example/1>)");
  });

  test("an older run of the request does not pass the job of a newer commit", async () => {
    const host = await openHost("gitlab", { head: OTHER });
    expect(await host.publish(draftRun(), { pr: "" })).toMatchObject({ verdict: "BLOCKED", commit: OTHER, request: 7 });
    expect(host.states()).toEqual([]);
  });

  test("a push gets a status and no comment", async () => {
    const host = await openHost("github");
    await host.publish(draftRun({ request: null }), { pr: "" });
    expect([host.states(), host.state.comments]).toEqual([["success"], []]);
  });

  test("a bad flag is refused before any call", async () => {
    const host = await openHost("github");
    const run = finished(draftRun());
    const flags = { pr: "7x", sha: "main", host: "other", repo: "a/../b", failOn: "never", targetUrl: "javascript:x" };
    for (const [flag, value] of Object.entries({ ...flags, apiUrl: host.apiUrl.replace("//", "//a:b@") })) {
      await expect(host.publish(run, { [flag]: value }), flag).rejects.toMatchObject({ code: "usage" });
    }
    expect(host.requests).toEqual([]);
  });
});

describe("with a real repository", () => {
  test("a test merge's lines are moved to the head's, and the run names its own request", async () => {
    const filler = Array.from({ length: 12 }, (_, at) => `export const n${at} = ${at};\n`).join("");
    const project = await createProject({
      base: { "refund.js": filler },
      change: { "refund.js": filler + REFUND },
      script: raises("security", finding({ quote: FAULT })),
    });
    const head = project.git("rev-parse", "HEAD");
    project.git("switch", "-q", "main");
    project.git("update-ref", "refs/remotes/origin/main", project.commit({ "refund.js": `// One\n// Two\n${filler}` }));
    project.git("switch", "-q", "--detach");
    project.git("merge", "-q", "--no-ff", "-m", "Test merge", head);
    const host = await openHost("gitlab", { head, diff: { "refund.js": { added: [13, 14, 15, 16, 17] } } });
    const merged = { CI_COMMIT_SHA: project.git("rev-parse", "HEAD"), CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head };
    const { findings } = await project.review({ env: { ...host.env, ...project.env, ...merged, GITLAB_TOKEN: "" } });
    expect(findings).toMatchObject([{ line: 17 }]);

    const { code, stdout } = await project.cli(["publish", "--api-url", host.apiUrl], {
      env: { GITLAB_TOKEN: host.state.token },
    });

    expect([code, stdout.split("\n")[0]]).toEqual([2, `PUBLISHED: BLOCKED, commit ${head.slice(0, 7)}, request 7`]);
    expect(host.onLines()).toMatchObject([{ position: { new_line: 15, head_sha: head } }]);
    expect(host.state.statuses).toMatchObject([{ sha: head, state: "failed" }]);
  });

  test("a PASS of the working tree counts once it is committed, unless the request holds more", async () => {
    const project = await createProject({ change: null });
    project.write({ "refund.js": REFUND });
    const { run_dir } = await project.review();
    const head = project.commit({});
    const host = await openHost("github", { head });
    const options = { cwd: project.dir, sha: "HEAD" };
    expect(await host.publish(run_dir, { cwd: project.dir, dryRun: true })).toMatchObject({
      verdict: "BLOCKED",
      notes: expect.arrayContaining([expect.stringContaining(`--sha ${head.slice(0, 7)}`)]),
    });
    expect(await host.publish(run_dir, options)).toMatchObject({ verdict: "PASS", commit: head });

    project.git("branch", "release", project.git("commit-tree", "-m", "Another start", "main^{tree}"));
    host.state.request = { base: { ref: "release", sha: OTHER, repo: { full_name: "acme/shop" } } };
    expect((await host.publish(run_dir, options)).notes).toEqual([expect.stringContaining("left out the commits")]);
    host.state.request.base.ref = "unfetched";
    expect((await host.publish(run_dir, options)).notes).toEqual([expect.stringContaining("Fetch `unfetched`")]);
    expect(host.states()).toEqual(["success", "error", "error"]);
  });
});
