import { describe, expect, test } from "vitest";
import { findRepository } from "../../../src/change/repository.js";
import { GAP } from "../../../src/drills/diff.js";
import { historySource } from "../../../src/drills/eval/history.js";
import { jsonlSource } from "../../../src/drills/eval/jsonl.js";
import { createRepository } from "../../support/repository.js";

describe("a JSONL file", () => {
  const patch = (from, to, hunks) => `diff --git a/x b/x\n--- ${from}\n+++ ${to}\n${hunks}`;
  const EDIT = patch("a/a.go", "b/a.go", "@@ -3,2 +3,3 @@ func\n three\n-four\n+4\n+5\n@@ -6,0 +8 @@\n+eight\n");
  const comment = (differences) => ({ path: "a.go", from_line: 5, to_line: 4, note: "Wrong.", ...differences });
  const row = (differences) =>
    JSON.stringify({ pr: "https://example.invalid/o/r/pull/1", diff: EDIT, comments: [], ...differences });
  const caseOf = (differences) => jsonlSource(row(differences), "rows.jsonl").cases[0];

  test("gives files in which each line of the diff has its true number", () => {
    expect(caseOf().fixture).toMatchObject({
      base: { "a.go": `${GAP}\n\nthree\nfour\n${GAP}\n\n` },
      change: { "a.go": `${GAP}\n\nthree\n4\n5\n${GAP}\n\neight\n` },
    });
  });

  test("adds, deletes and renames files", () => {
    const diff =
      patch("/dev/null", "b/new file\t", "@@ -0,0 +1 @@\n+new\n\\ No newline at end of file\n") +
      patch("a/gone", "/dev/null", "@@ -1 +0,0 @@\n--- gone\n") +
      patch("a/old", "b/moved", "@@ -1 +1 @@\n-a\n+b\n");
    const { base, change } = caseOf({ diff }).fixture;
    expect(base).toEqual({ gone: "-- gone\n", old: "a\n" });
    expect(change).toEqual({ "new file": "new", gone: null, old: null, moved: "b\n" });
  });

  test("reads a quoted path, skips a binary file, and leaves the source of a copy in place", () => {
    const diff =
      patch('"a/\\303\\251.go"', '"b/\\303\\251.go"', "@@ -1 +1 @@\n-a\n+b\n") +
      "diff --git a/p.png b/p.png\nBinary files a/p.png and b/p.png differ\n" +
      "diff --git a/one b/two\ncopy from one\ncopy to two\n--- a/one\n+++ b/two\n@@ -1 +1 @@\n-a\n+b\n";
    expect(caseOf({ diff }).fixture.change).toEqual({ "é.go": "b\n", two: "b\n" });
  });

  test("takes as labels the accepted comments that are not about style", () => {
    const others = [comment({ valid: false }), comment({ category: "Maintainability and Readability" })];
    expect(caseOf({ comments: [comment({ side: "LEFT", path: " ./a.go" }), ...others] })).toMatchObject({
      id: "o/r/pull/1",
      truth: "defective",
      labels: [{ file: "a.go", side: "old", lines: [4, 5] }],
    });
    expect(caseOf({ comments: others }).truth).toBe("unlabelled");
  });

  test.each([
    ["{", "this is not valid JSON"],
    [row(), '"pr" is that of an earlier line'],
    [row({ comments: [comment({ to_line: "x" })] }), '"comments.0.to_line" must be integer'],
    [row({ comments: [comment({ side: "up" })] }), '"side" must be left or right'],
    [row({ diff: "words" }), '"diff" cannot be used: no line starts with'],
    [row({ diff: "diff --git a/x b/x\nold mode 100644\n" }), '"diff" cannot be used: it changes no text'],
    [row({ diff: EDIT.replace("+5\n", "") }), '"diff" cannot be used: it is not a unified diff'],
    [row({ diff: EDIT.replace("-6,0 +8", "six") }), '"diff" cannot be used: a hunk has a broken header'],
    [row({ diff: EDIT.replace("-6,0", "-2,0") }), '"diff" cannot be used: the hunks are out of order'],
    [row({ diff: EDIT.replace("-6,0", "-999999999,0") }), '"diff" cannot be used: a hunk is past line'],
    [row({ diff: EDIT.replace("a/a.go", "a/../a.go") }), '"diff" cannot be used: the path a/../a.go leaves'],
  ])("names the line and field of a broken row: %#", (broken, fault) => {
    expect(() => jsonlSource(`${row()}\r\n\r\n${broken}`, "rows.jsonl")).toThrow(`rows.jsonl: line 3: ${fault}`);
  });
});

test("history takes a merge as one change, and skips empty commits, the first one and unmerged work", async () => {
  const { dir, env, git, commit } = createRepository();
  const start = git("rev-parse", "HEAD");
  const direct = commit({ a: "1" });
  const empty = commit({});
  git("switch", "-qc", "topic");
  commit({ b: "1" });
  git("switch", "-q", "main");
  git("merge", "-q", "--no-ff", "topic", "-m", "Merge");
  const merge = git("rev-parse", "HEAD");
  git("switch", "-q", "topic");
  commit({ c: "1" });
  const repo = await findRepository(dir, env);
  const ranges = async (...args) =>
    (await historySource(repo, ...args)).cases.map(({ fixture }) => [fixture.base, fixture.head]);

  expect(await ranges(9)).toEqual([
    [empty, merge],
    [start, direct],
  ]);
  expect(await ranges(1)).toEqual([[empty, merge]]);
  expect(await ranges(1, "main~1")).toEqual([[start, direct]]);
  await expect(ranges(1, start)).rejects.toThrow("has no change after its first commit");
});
