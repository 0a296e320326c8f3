import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { readText, readYaml, TEMPLATE } from "../examples/files.js";
import { createFakeGitlab } from "../hosts/fake-gitlab.js";
import { keyPair } from "../signing/pairs.js";
import { createProject } from "../support/project.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";
import { builtTool, ENDINGS, run, serveInFront } from "./ci-support.js";

const STATE = ".gitlab-ci-local";
const scoped = (environment, value) => ({ values: { [environment]: value } });

/** Serves what gitlab-ci-local has saved, as GitLab serves the artifacts of jobs. */
function jobsApi({ pathname, searchParams }, checkout) {
  const folder = join(checkout, STATE, "artifacts");
  const saved = (existsSync(folder) ? readdirSync(folder) : []).filter((dir) => readdirSync(join(folder, dir)).length);
  // It encodes the characters that a folder's name should not hold.
  const nameOf = (dir) => dir.replace(/(?<=-gates).+/, " 1/1");
  if (/commits\/\w+\/merge_requests$/.test(pathname)) return [{ iid: 7, state: "merged" }];
  if (pathname.endsWith("/42/merge_requests/7")) return { head_pipeline: { id: 900 } };
  if (/pipelines\/\d+\/jobs$/.test(pathname)) {
    return searchParams.get("page") === "1"
      ? saved.map((dir, id) => ({ id, name: nameOf(dir), artifacts_file: {} }))
      : [];
  }
  const id = /jobs\/(\d+)\/artifacts$/.exec(pathname)?.[1];
  return id && execFileSync("zip", ["-qr", "-", "."], { cwd: join(folder, saved[id]) });
}

/** A project on a fake GitLab, with merge request 7 open. It holds the template, so that no include is downloaded. */
async function createHosted(differences = {}) {
  const template = readText(TEMPLATE);
  const project = await createProject({
    ...differences,
    base: { [TEMPLATE]: template, "ci/adversarial-review.yml": template },
  });
  const [base, head] = ["main", "feature"].map((ref) => project.git("rev-parse", ref));
  const fake = createFakeGitlab({ head, base, repository: "acme/shop" });
  const checkout = scratchFolder();
  const apiUrl = await serveInFront(fake, (url) => jobsApi(url, checkout));
  const git = (...args) => project.git("-C", checkout, ...args);
  git("clone", "-q", project.dir, ".");
  git("remote", "add", "gcl-origin", `${new URL(apiUrl).origin}/acme/shop.git`);
  const [tool, keys] = [builtTool(), keyPair()];

  async function start(name, { inputs, variables, jobs } = {}, predefined) {
    const pipeline = { ...readYaml(`examples/gitlab/${name}.gitlab-ci.yml`), ...jobs };
    const [include] = pipeline.include;
    if (include.component) include.component = `$CI_SERVER_FQDN/acme/shop/review@${git("rev-parse", "HEAD")}`;
    const ownTool = { "tool-repository": tool.dir, "tool-ref": tool.commit };
    Object.assign(include.inputs, ownTool, { "gates-setup": ["echo Installing"] }, inputs);
    const settings = {
      AR_BASE_URL: project.env.AR_BASE_URL,
      AR_PUBLIC_KEY: scoped("production", keys.publicPem),
      AR_SIGNING_KEY: scoped("adversarial-review", keys.privatePem),
      GITLAB_TOKEN: { values: { "adversarial-review": fake.state.token, production: fake.state.token } },
      GITLAB_CI: "true",
      CI_API_V4_URL: apiUrl,
      CI_PROJECT_ID: "42",
      CI_REPOSITORY_URL: `file://${project.dir}`,
      ...predefined,
      ...variables,
    };
    writeFileSync(join(checkout, ".gitlab-ci.yml"), stringify(pipeline));
    writeFileSync(join(checkout, ".gitlab-ci-local-variables.yml"), stringify(settings));
    const flags = ["--force-shell-executor", "--shell-isolation", "--no-artifacts-to-source", "--no-color"];
    return run("gitlab-ci-local", flags, { cwd: checkout, env: cleanEnvironment() });
  }

  const request = {
    CI_PIPELINE_SOURCE: "merge_request_event",
    CI_COMMIT_BRANCH: "",
    CI_MERGE_REQUEST_IID: "7",
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "feature",
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
  };
  return {
    project,
    fake,
    saved: (job, path) => readFileSync(join(checkout, STATE, "artifacts", job, path), "utf8"),
    onRequest: (name, options) => start(name, options, request),
    /** Squashes the request onto main after `moves` have landed there, and gives a way to run that push's pipeline. */
    squash(moves) {
      project.git("switch", "-q", "main");
      const before = moves ? project.commit(moves) : base;
      project.git("merge", "-q", "--squash", head);
      project.commit({}, "Allow partial refunds");
      git("fetch", "-q");
      git("switch", "-q", "main");
      return (name) => start(name, {}, { CI_DEFAULT_BRANCH: "main", CI_COMMIT_BEFORE_SHA: before });
    },
  };
}

const ending = (code, text) => ({ code, log: expect.stringContaining(text) });

it.each([
  ["PASS", "component", "adversarial-review", 0],
  ["FAIL", "include", "adversarial-review-after-failure", 1],
  ["BLOCKED", "component", "adversarial-review", 1],
])("the safe layout ends in %s as the %s, with a summary, reports and a comment", async (verdict, name, job, code) => {
  const hosted = await createHosted(ENDINGS[verdict]);
  expect(await hosted.onRequest(name)).toEqual(ending(code, `VERDICT: ${verdict}`));
  expect(hosted.saved(job, ".adversarial-review-reports/verdict.md")).toContain(verdict);
  expect(hosted.saved(job, ".adversarial-review/runs.log")).toContain("run-");
  expect(JSON.parse(hosted.saved(job, ".adversarial-review-reports/codequality.json"))).toBeInstanceOf(Array);
  expect(hosted.fake.state.comments.map(({ body }) => body)).toContainEqual(expect.stringContaining(verdict));
});

it("with inherited artifacts and no token it passes, whatever they put in the project's .git", async () => {
  const hosted = await createHosted();
  const options = {
    inputs: {
      "inherit-artifacts": true,
      parallel: 1,
      gates: 'smoke=name=ok; test "$name" = ok',
      "gates-setup": ["trap 'echo broken > .git/HEAD' EXIT"],
    },
    variables: { GITLAB_TOKEN: "" },
    jobs: { "adversarial-review-gates": { artifacts: { paths: [".adversarial-review-gates/", ".git/HEAD"] } } },
  };
  expect(await hosted.onRequest("include", options)).toEqual(ending(0, "VERDICT: PASS"));
  expect(hosted.saved("../builds/adversarial-review", ".git/HEAD")).toBe("broken\n");
});

it("with no token the gate records stay behind, and the job says what to set", async () => {
  const options = { inputs: { parallel: 1 }, variables: { GITLAB_TOKEN: "" } };
  const result = await (await createHosted()).onRequest("include", options);
  expect(result).toEqual(ending(1, "Set GITLAB_TOKEN"));
  expect(result.log).toContain("VERDICT: BLOCKED");
});

it("fail-on: fail tolerates a gate that cannot run", async () => {
  const hosted = await createHosted({ policy: { gates: { build: "true", unit: "exit 127" } } });
  const inputs = { "fail-on": "fail", parallel: 1 };
  expect(await hosted.onRequest("include", { inputs })).toEqual(ending(0, "VERDICT: BLOCKED"));
});

it("a gate job that can read a secret runs nothing of the change", async () => {
  const hosted = await createHosted();
  const variables = { GITLAB_TOKEN: hosted.fake.state.token };
  const result = await hosted.onRequest("include", { inputs: { parallel: 1 }, variables });
  expect(result).toEqual(ending(1, "can read GITLAB_TOKEN"));
  expect(result.log).toContain("VERDICT: BLOCKED");
  expect(result.log).not.toContain("Installing");
});

it("the quick start passes in one job", async () => {
  const verdict = readYaml("examples/gitlab/quick-start.gitlab-ci.yml").verdict;
  const jobs = { verdict: { ...verdict, script: verdict.script.filter((line) => line !== "npm ci") } };
  expect(await (await createHosted()).onRequest("quick-start", { jobs })).toEqual(ending(0, "VERDICT: PASS"));
});

it("a release deploys a squash of the reviewed tree", async () => {
  const hosted = await createHosted();
  await hosted.onRequest("release-from-train", { inputs: { parallel: 1 } });
  expect(await hosted.squash()("release-from-train")).toEqual(ending(0, "is an authentic PASS"));
});

it("a release refuses a squash onto a moved base, until the push is reviewed", async () => {
  const hosted = await createHosted();
  await hosted.onRequest("release-from-train", { inputs: { parallel: 1 } });
  const onPush = hosted.squash({ "NEWS.md": "The base moved.\n" });
  expect(await onPush("release-from-train")).toEqual(ending(1, "is refused, because it is about tree"));
  expect(await onPush("release-after-push")).toEqual(ending(0, "is an authentic PASS"));
});
