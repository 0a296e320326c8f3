import { rmSync } from "node:fs";
import { basename } from "node:path";
import { expect, it } from "vitest";
import { createRun, takeInChange } from "../../src/workflow/intake/intake.js";
import { createRepository } from "../support/repository.js";
import { log, saveLog, shell, user } from "./support.js";

const logOf = (family) => saveLog(log([user("Fix it."), shell("ls")], { agent: { model_name: `${family}/made-up` } }));

it("a log's family is an author until its work is merged, through whatever is done to the branch", async () => {
  const { dir, env, git, commit } = createRepository({ "a.js": "one\n" });
  const host = { cwd: dir, env, signal: new AbortController().signal, onProgress() {} };
  const takeIn = (options = {}) => takeInChange({ devProviders: "none", range: "main", ...options }, host);
  const start = async (options?) => (await createRun(await takeIn(options), {})).store.dir;
  const families = async (options?) => (await takeIn(options)).authors.map(({ family }) => family);
  const redo = (onMain, onBranch) => {
    git("switch", "-q", "main");
    commit(onMain);
    git("switch", "-q", "-C", "work");
    commit(onBranch);
  };

  git("switch", "-q", "-c", "work");
  commit({ "a.js": "one\nagent\n", "new.js": "whole\n" });
  const first = await start({ trajectory: logOf("qwen") });
  expect((await takeIn()).authors).toMatchObject([{ family: "qwen", carried_from: basename(first) }]);
  expect(await families({ trajectory: logOf("openai") }), "beside another log").toEqual(["openai", "qwen"]);
  await expect(takeIn({ devProviders: undefined })).rejects.toThrow(/Nothing says who wrote.*base branch's policy/);

  redo({ "b.js": "" }, { "moved.js": "whole\n" });
  expect(await families(), "rebased and renamed").toEqual(["qwen"]);
  redo({}, { "a.js": "one\nagent, edited\n" });
  await start();
  rmSync(first, { recursive: true });
  expect(await families(), "rebased and edited, with the first run gone").toEqual(["qwen"]);
  redo({ "a.js": "two\n" }, { "a.js": "two\n  agent, edited\n" });
  expect(await families(), "rebased through a conflict").toEqual(["qwen"]);

  git("switch", "-q", "-c", "other", "main");
  commit({ "a.js": "three\n" });
  expect(await families(), "on another branch").toEqual([]);
  redo({ "a.js": "two\nagent, edited\nmore\n" }, { "a.js": "two\nagent, edited\nlater work\n" });
  expect(await families(), "merged").toEqual([]);
});
