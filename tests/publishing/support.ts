import { onTestFinished } from "vitest";
import { publish } from "../../src/workflow/publish.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { createFakeGithub } from "../hosts/fake-github.js";
import { createFakeGitlab } from "../hosts/fake-gitlab.js";
import { changedFile, goodRun } from "../support/records.js";
import { cleanEnvironment } from "../support/repository.js";

/** The commit that `goodRun` reviewed. */
export const HEAD = "e".repeat(40);
export const OTHER = "f".repeat(40);

export const FAKES = { github: createFakeGithub, gitlab: createFakeGitlab };

export const hunk = (old_start, old_lines, new_start, new_lines) => ({ old_start, old_lines, new_start, new_lines });

const REQUEST = {
  ...{ host: "github", repository: "acme/shop", number: 7, head_commit: HEAD, base_branch: "main", base_commit: null },
  ...{ source_branch: "feature", from_fork: false, author: null, title: "", description: "" },
};

/** A run of request 7 that added the five lines of refund.js, unless told otherwise. `request` may be null. */
export function draftRun({ request = {}, ...options } = {}) {
  const draft = goodRun({ changed: [changedFile("refund.js", { hunks: [hunk(1, 0, 1, 5)] })], ...options });
  const change = draft.files["change.json"];
  if (change && request) change.request = { ...REQUEST, ...request };
  return draft;
}

export const finished = (draft) => conclude(draft.store(), null).run_dir;

export function runWith(...findings) {
  const draft = draftRun();
  for (const finding of findings) draft.raise("security", finding);
  return draft;
}

/** A fake host on loopback, with request 7 at HEAD, and `publish` as a job of its CI calls it. */
export async function openHost(name, state = {}) {
  const fake = FAKES[name]({ head: HEAD, repository: REQUEST.repository, ...state });
  const server = await fake.listen();
  onTestFinished(server.close);
  const clean = cleanEnvironment();
  const jobEnv = { ...clean, ...server.env };
  const { comments } = fake.state;
  const isOnLine = (comment) => Boolean(comment.path ?? comment.position);
  const ours = () => comments.filter(({ author }) => author === fake.state.user);
  return {
    ...fake,
    apiUrl: server.apiUrl,
    env: jobEnv,
    publish: (run, { env = {}, cwd = clean.HOME, ...options } = {}) =>
      publish(
        { run: typeof run === "string" ? run : finished(run), pr: 7, ...options },
        { cwd, env: { ...jobEnv, ...env }, signal: new AbortController().signal, onProgress() {} },
      ),
    onPage: () => ours().filter((comment) => !isOnLine(comment)),
    onLines: () => ours().filter(isOnLine),
    states: () => fake.state.statuses.map(({ state }) => state),
  };
}

export const failuresOf = ({ steps }) => steps.filter(({ outcome }) => outcome === "failed");
