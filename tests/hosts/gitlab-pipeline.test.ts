import { expect, test } from "vitest";
import { gitlab } from "../../src/hosts/gitlab/host.js";
import { createFakeGitlab } from "./fake-gitlab.js";

const { env, state, apiUrl } = createFakeGitlab();
const MERGE = "c".repeat(40);
const read = (differences) => gitlab.readPipeline({ ...env, ...differences });

const onMerge = (type) => ({
  CI_COMMIT_SHA: MERGE,
  CI_MERGE_REQUEST_EVENT_TYPE: type,
  CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: state.head,
  CI_MERGE_REQUEST_TARGET_BRANCH_SHA: state.base,
});

test("a detached pipeline runs on the request's head", () => {
  expect(read({ CI_MERGE_REQUEST_DESCRIPTION: "Two\nlines" })).toEqual({
    apiUrl,
    repository: "a/b/c/repo",
    url: env.CI_JOB_URL,
    commit: state.head,
    knownBase: state.base,
    vouchesForCommit: true,
    request: {
      host: "gitlab",
      repository: "a/b/c/repo",
      number: 7,
      head_commit: state.head,
      base_branch: "main",
      base_commit: null,
      source_branch: "feature",
      from_fork: false,
      author: null,
      title: "Allow partial refunds",
      description: "Two\nlines",
    },
  });
});

test.each([
  ["merged_result", null],
  ["merge_train", state.base],
])("a %s pipeline runs on a temporary merge, which is not the head", (type, base_commit) => {
  expect(read(onMerge(type))).toMatchObject({ commit: MERGE, request: { head_commit: state.head, base_commit } });
});

test("a pipeline in a fork names the project that the request aims at", () => {
  expect(read({ CI_PROJECT_PATH: "sam/repo", CI_MERGE_REQUEST_SOURCE_PROJECT_ID: "77" })).toMatchObject({
    repository: "a/b/c/repo",
    request: { repository: "a/b/c/repo", from_fork: true },
  });
});

test("a description that GitLab cut says so", () => {
  const cut = { CI_MERGE_REQUEST_DESCRIPTION: "Start", CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: "true" };
  expect(read(cut).request.description).toMatch(/^Start\n\n.*The rest is missing/);
  expect(read({ ...cut, CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: "false" }).request.description).toBe("Start");
});

test("a push has no request, and outside GitLab CI there is no pipeline", () => {
  const push = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("CI_MERGE_REQUEST_")));
  expect(gitlab.readPipeline(push)).toMatchObject({ repository: "a/b/c/repo", commit: state.head, request: null });
  expect(read({ GITLAB_CI: undefined })).toBeNull();
});

test("without the API's URL, the job's own server is called", () => {
  expect(read({ CI_API_V4_URL: "" }).apiUrl).toBe(apiUrl);
});
