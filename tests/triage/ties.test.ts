import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { logRun, readRunLog } from "../../src/store/run-log.js";
import { tiedTo, tiesOf } from "../../src/workflow/continuation/ties.js";
import { scratchFolder } from "../support/repository.js";

/** The change.json of a test merge `mergeN` of the commit `headN`. */
function run(n, request = {}, { tree = `tree${n}`, branch = "fix", commits = [`head${n}`, `merge${n}`] } = {}) {
  const usual = { host: "github", repository: "shop/till", number: 7, head_commit: `head${n}`, from_fork: false };
  return { subject: { tree, head_commit: `merge${n}`, branch }, commits, request: request && { ...usual, ...request } };
}

const fork = { from_fork: true };
const queue = (n, commits) => run(n, { number: null }, { branch: `queue/${n}`, commits: [...commits, `merge${n}`] });
const squashed = (number) =>
  run(2, { number: null, source_branch: `gh-readonly-queue/main/pr-${number}-0a1b` }, { branch: null });

test.each([
  ["a request that was force-pushed", true, run(1, fork), run(2, fork)],
  ["a repository in another letter case", true, run(1), run(2, { repository: "Shop/Till" })],
  ["two forks with one branch name", false, run(1, fork), run(2, { ...fork, number: 8 })],
  ["one number in two repositories", false, run(1), run(2, { repository: "shop/web" })],
  ["one number on two hosts", false, run(1), run(2, { host: "gitlab" })],
  ["a branch, then a fork's of that name", false, run(1, null), run(2, fork)],
  ["a fork's branch, then ours of that name", false, run(1, fork), run(2, null)],
  ["a branch, then its request", true, run(1, null), run(2)],
  ["the same tree under a new number", true, run(1), run(2, { number: 8 }, { tree: "tree1" })],
  ["a request, then the queue that merges it", true, run(1, fork), queue(2, ["head1"])],
  ["a request, then a queue without it", false, run(1), queue(2, ["other"])],
  ["a queue, then the same request queued again", true, queue(1, ["head"]), queue(2, ["head"])],
  ["a queue, then its request with a fix", true, queue(1, ["head"]), run(2, {}, { commits: ["head", "fix"] })],
  ["two squashes in a queue", false, queue(1, []), queue(2, [])],
  ["a request, then the queue that squashes it", true, run(1), squashed(7)],
  ["a request, then a queue that squashes another", false, run(1), squashed(8)],
])("%s: tied is %s", (_, expected, earlier, later) => {
  expect(tiedTo(later)(tiesOf(earlier))).toBe(expected);
});

test("the log gives back what ties a run, and reads a row that names no request", () => {
  const root = scratchFolder();
  const ties = tiesOf(run(1, { ...fork, repository: "a group/till" }));
  appendFileSync(join(root, "runs.log"), "run-1 tree head fix\n");
  logRun(join(root, "run-2"), ties);
  expect([...readRunLog(root).values()]).toEqual([
    { tree: "tree", head_commit: "head", branch: "fix", request: null, request_head: null },
    ties,
  ]);
});
