import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { currentTree, defaultBranch, isAncestor, resolveSubject, treeOf } from "../../src/change/subject.js";
import { createRedactor } from "../../src/system/secrets/redact.js";
import { chooseSubject } from "../../src/workflow/intake/choose-subject.js";
import { createRepository, scratchFolder } from "../support/repository.js";
import { changeOf, cloneOf, onFeature, open, refusal, subjectOf } from "./open.js";

/** `feature` and `main` each have a commit that the other lacks. */
function diverged() {
  const sample = createRepository();
  const start = sample.git("rev-parse", "HEAD");
  const base = sample.commit({ "base.txt": "b\n" });
  sample.git("checkout", "-q", "-b", "feature", start);
  return { ...sample, start, base, head: sample.commit({ "feature.txt": "f\n" }) };
}

describe("a range", () => {
  test("starts at the merge base and holds only committed work, however it is written", async () => {
    const sample = diverged();
    sample.write({ "draft.txt": "d\n" });
    for (const range of ["main...feature", "main..HEAD", "main", "main...", " main ... HEAD "]) {
      expect(await subjectOf(sample, range)).toEqual({
        tree: sample.git("rev-parse", "HEAD^{tree}"),
        merge_base: sample.start,
        base_ref: "main",
        base_commit: sample.base,
        head_commit: sample.head,
        branch: "feature",
        working_tree: false,
      });
    }
  });

  test("is refused if it is malformed, unknown, ambiguous or an option", async () => {
    const sample = diverged();
    sample.git("tag", "feature", "main");
    const repo = await open(sample);
    const cases = {
      "": "not a range",
      "...HEAD": "not a range",
      "a..b..c": "not a range",
      mian: '"mian"',
      "main...nope": '"nope"',
      "main...feature": "more than one",
      "--all": "not a git ref",
      "main...--output=x": "not a git ref",
      "^main": "not a git ref",
      "ma\0in": "not a git ref",
    };
    for (const [range, text] of Object.entries(cases)) {
      await expect(resolveSubject(repo, range)).rejects.toMatchObject(refusal("usage", text));
    }
  });
});

describe("with no range", () => {
  test("the tree is what a commit of everything would hold, and the index is untouched", async () => {
    const sample = onFeature({ "a.txt": "a\n", "gone.txt": "g\n", ".gitignore": "*.log\n" });
    sample.git("config", "core.autocrlf", "input");
    sample.write({ "staged.txt": "1\n", "forced.log": "f\n" });
    sample.git("add", "-f", "staged.txt", "forced.log");
    sample.write({ "a.txt": "b\r\n", "gone.txt": null, "staged.txt": "2\n", "new/é.txt": "n\n", "noise.log": "x\n" });
    const index = readFileSync(join(sample.dir, ".git/index"));
    const subject = await subjectOf(sample);
    expect(readFileSync(join(sample.dir, ".git/index"))).toEqual(index);
    sample.commit({});
    expect(subject).toMatchObject({
      tree: sample.git("rev-parse", "HEAD^{tree}"),
      base_ref: "main",
      working_tree: true,
    });
  });

  test.each(["--assume-unchanged", "--skip-worktree"])("%s hides no edit", async (flag) => {
    const sample = onFeature({ "a.txt": "a\n" });
    sample.git("update-index", flag, "a.txt");
    sample.write({ "a.txt": "b\n" });
    expect((await changeOf(sample)).files).toMatchObject([{ path: "a.txt", after: { text: "b\n" } }]);
  });

  test("an edit of the same size, in the instant that the index was written, is seen", async () => {
    const sample = onFeature({ "a.txt": "a\n" });
    const backdate = (path) => utimesSync(join(sample.dir, path), 1e9, 1e9);
    backdate("a.txt");
    sample.git("add", "a.txt");
    sample.write({ "a.txt": "b\n" });
    backdate("a.txt");
    backdate(".git/index");
    expect((await changeOf(sample)).files).toMatchObject([{ after: { text: "b\n" } }]);
  });

  test.each(["--sparse-index", "--no-sparse-index"])(
    "what a sparse checkout omits is not deleted (%s)",
    async (flag) => {
      const sample = onFeature({ "in/a.txt": "a\n", "out/b.txt": "b\n" });
      sample.git("sparse-checkout", "set", "--cone", flag, "in");
      sample.write({ "in/a.txt": "c\n" });
      expect((await changeOf(sample)).files).toMatchObject([{ path: "in/a.txt" }]);
    },
  );

  test("in CI it is the checked-out commit, against the target branch", async () => {
    const sample = diverged();
    sample.git("update-ref", "refs/remotes/origin/release", sample.start);
    sample.git("checkout", "-q", "--detach");
    sample.write({ "output.txt": "o\n" });
    const choose = async (variables) =>
      (await chooseSubject(await open(sample, variables), {}, createRedactor({}))).subject;
    const github = { CI: "true", GITHUB_BASE_REF: "release", GITHUB_HEAD_REF: "topic" };
    const gitlab = {
      CI: "1",
      CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "release",
      CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "topic",
    };
    for (const variables of [github, gitlab]) {
      expect(await choose(variables)).toMatchObject({
        tree: sample.git("rev-parse", "HEAD^{tree}"),
        base_ref: "origin/release",
        branch: "topic",
        working_tree: false,
      });
    }
    const local = await choose({ CI: "False", GITHUB_BASE_REF: "" });
    expect(local).toMatchObject({ base_ref: "main", branch: null, working_tree: true });
    const unfetched = choose({ GITHUB_BASE_REF: "next" });
    await expect(unfetched).rejects.toMatchObject(refusal("blocked", "git fetch"));
  });

  test("the default branch is origin's, else main, else master, and never a tag", async () => {
    const sample = diverged();
    const repo = await open(sample);
    sample.git("branch", "-m", "main", "trunk");
    expect(await defaultBranch(repo)).toBeNull();
    await expect(resolveSubject(repo, undefined)).rejects.toMatchObject(refusal("usage", "no default branch"));
    sample.git("update-ref", "refs/remotes/origin/master", sample.base);
    expect(await defaultBranch(repo)).toBe("origin/master");
    sample.git("branch", "main", sample.base);
    expect(await defaultBranch(repo)).toBe("main");
    sample.git("tag", "main", sample.head);
    expect((await resolveSubject(repo, undefined)).base_commit).toBe(sample.base);
    sample.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/master");
    expect(await defaultBranch(repo)).toBe("origin/master");
  });

  test("a repository with no commits is refused", async () => {
    const { git, env } = createRepository();
    const dir = scratchFolder();
    git("init", "-q", dir);
    await expect(subjectOf({ dir, env })).rejects.toMatchObject(refusal("usage", "no commits"));
  });
});

describe("without the history", () => {
  test("a clone of depth 1 whose base moved on blocks, with a fetch command that cures it", async () => {
    const sample = diverged();
    const clone = cloneOf(sample, "--depth=1");
    clone.git("fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main");
    const error = await subjectOf(clone, "origin/main").catch((thrown) => thrown);
    expect(error).toMatchObject(refusal("blocked", "git fetch --unshallow"));
    clone.git(...error.message.split(": git ")[1].replaceAll('"', "").split(" "));
    expect((await subjectOf(clone, "origin/main")).merge_base).toBe(sample.start);
  });

  test("a test merge whose own commits are cut off blocks", async () => {
    const sample = diverged();
    sample.commit({ "later.txt": "l\n" });
    sample.git("merge", "-q", "--no-edit", "main");
    const subject = subjectOf(cloneOf(sample, "--depth=2"), sample.base);
    await expect(subject).rejects.toMatchObject(refusal("blocked", "--unshallow"));
  });

  test("a shallow clone that reaches the merge base is enough", async () => {
    const sample = onFeature();
    const base = sample.commit({ "a.txt": "1\n" });
    sample.commit({ "a.txt": "2\n" });
    expect((await subjectOf(cloneOf(sample, "--depth=2"), base)).merge_base).toBe(base);
  });

  test("unrelated histories block", async () => {
    const sample = createRepository();
    sample.git("checkout", "-q", "--orphan", "other");
    sample.commit({ "a.txt": "a\n" });
    await expect(subjectOf(sample, "main")).rejects.toMatchObject(refusal("blocked", "no commit in common"));
  });
});

test("a further edit or commit moves the current tree; a commit of the same content does not", async () => {
  const sample = diverged();
  const repo = await open(sample);
  const [onBranch, byId] = await Promise.all([
    resolveSubject(repo, "main"),
    resolveSubject(repo, `main...${sample.head}`),
  ]);
  sample.write({ "draft.txt": "d\n" });
  const working = await resolveSubject(repo, undefined);
  expect(await currentTree(repo, onBranch)).toBe(onBranch.tree);
  sample.commit({});
  expect(await currentTree(repo, working)).toBe(working.tree);
  expect(await currentTree(repo, onBranch)).toBe(await treeOf(repo, "feature"));
  expect(await treeOf(repo, "feature")).not.toBe(onBranch.tree);
  expect(await currentTree(repo, byId)).toBe(byId.tree);
  sample.write({ "draft.txt": "bad\n" });
  expect(await currentTree(repo, working)).not.toBe(working.tree);
});

test("a test merge has not moved just because its source branch is another commit", async () => {
  const sample = diverged();
  sample.git("checkout", "-q", "--detach");
  sample.git("merge", "-q", "--no-edit", "main");
  const repo = await open(sample, { CI: "true" });
  const subject = await resolveSubject(repo, undefined, { branch: "feature" });
  expect(await currentTree(repo, subject)).toBe(subject.tree);
});

test("tells whether a commit is in a ref's history", async () => {
  const sample = diverged();
  const repo = await open(sample);
  const commits = [sample.start, sample.base, sample.head, "1".repeat(40)];
  expect(await Promise.all(commits.map((commit) => isAncestor(repo, commit, "main")))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  await expect(isAncestor(repo, sample.start, "nope")).rejects.toMatchObject(refusal("usage", "nope"));
  await expect(treeOf(repo, "1".repeat(40))).rejects.toMatchObject(refusal("usage", "1111"));
});
