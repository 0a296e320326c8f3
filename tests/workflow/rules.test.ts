import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadCapabilities, loadPolicy, ruleFilesOfBase, ruleFilesOfFolder } from "../../src/workflow/intake/rules.js";
import { open, refusal } from "../change/open.js";
import { createRepository } from "../support/repository.js";

const hostOf = ({ dir, env }) => ({ cwd: dir, env: { ...env, CI: "true" } });
const onBase = async (sample) => ruleFilesOfBase(await open(sample), "main", hostOf(sample));

test("a policy is found in any letter case, on the base and in a folder", async () => {
  const sample = createRepository({ ".Adversarial-Review.YAML": "risk: CRITICAL\n" });
  const host = hostOf(sample);
  for (const files of [await onBase(sample), ruleFilesOfFolder(host)]) {
    expect(loadPolicy(files, undefined, host).values).toEqual({ risk: "CRITICAL" });
    expect(loadCapabilities(files, host)).toEqual({});
  }
});

test("two forms of one file are refused", () => {
  const base = new Map(["json", "yml"].map((ending) => [`.adversarial-review.${ending}`, { text: "{}" }]));
  expect(() => loadPolicy({ base, fallback: null }, undefined, {})).toThrow(/\.json and .*\.yml are forms of the same/);
});

test("rules that the base holds and git cannot give as text stop the run, unless a flag names others", async () => {
  const sample = createRepository({
    ".adversarial-review.capabilities.yml": Buffer.from("\uFEFF{}\n", "utf16le"),
    "other.yml": "risk: SENSITIVE\n",
  });
  symlinkSync("submodule/policy.yml", join(sample.dir, ".adversarial-review.yml"));
  sample.commit({});
  const [files, host] = [await onBase(sample), hostOf(sample)];
  const refused = (name) => expect.objectContaining(refusal("policy", `${name} (on the base branch): the file is`));
  expect(() => loadPolicy(files, undefined, host)).toThrow(refused("review.yml"));
  expect(() => loadCapabilities(files, host)).toThrow(refused("capabilities.yml"));
  expect(loadPolicy(files, "other.yml", host).values).toEqual({ risk: "SENSITIVE" });
});
