import { describe, expect, it } from "vitest";
import { unbuiltScripts } from "../../src/gates/build/syntax-gate.js";
import { gatesCalledFor } from "../../src/gates/detect/occasions.js";
import { places, programs, runWithoutGit } from "./scanner-support.js";
import { scopeOf } from "./support.js";

const BUILT = JSON.stringify({ scripts: { build: "vite build" } });
const TYPED = "export const a: number = 1;\n";

describe("the build of a repository with no build step", () => {
  const patterned = "shopt -s extglob\nrm !(a)\n";
  it.each([
    [{ "a.js": "export const a = 1;\n", "b.sh": patterned, "tsconfig.json": "{} // ok\n" }, "PASS", "3 of 3"],
    [
      { "a.mjs": "const = ;\n", "b.json": "{,}", "c.sh": "if\n", "d.yml": "a: [\n" },
      "FAIL",
      "a.mjs, b.json, c.sh, d.yml",
    ],
    [{ "a.rb": "puts 1\n", "b.mjs": "export const b = <b />;\n" }, "BLOCKED", "cannot read a.rb, b.mjs"],
  ])("finds %j to be %s", async (change, status, summary) => {
    const record = await runWithoutGit("build", {}, change, { bin: programs("bash") });
    expect(record).toMatchObject({ status, summary: expect.stringContaining(summary) });
  });
});

describe("the syntax gate", () => {
  it("takes Python, shell, and the JavaScript whose own package has no build in the base", async () => {
    const base = { "package.json": BUILT, "plain/package.json": "{}" };
    const taken = ["a.py", "a.sh", "plain/a.js", "added/a.js"];
    const sources = [...taken, "src/a.js", "plain/a.ts", "plain/vendor/a.js"].map((path) => [path, ""]);
    const scope = scopeOf(base, { ...Object.fromEntries(sources), "added/package.json": BUILT });
    expect((await unbuiltScripts(scope)).map(({ path }) => path).sort()).toEqual(taken.sort());
  });

  it.each([
    [{}, ["syntax"]],
    [{ build: { run: "make all" } }, ["syntax"]],
    [{ build: { run: "./build" } }, []],
  ])("beside the policy's gates %j is required %j", async (gates, required) => {
    const scope = { ...scopeOf({}, { "a.py": "" }), policy: { gates } };
    expect(await gatesCalledFor(scope, { build: { run: "make all" } })).toEqual(required);
  });

  it("takes a type in JSDoc for no template's mark", async () => {
    const record = await runWithoutGit("syntax", {}, { "a.mjs": "/** @type {{ a: 1 }} */\nconst = ;\n" });
    expect([record.status, ...places(record)]).toEqual(["FAIL", "syntax a.mjs:null"]);
  });

  it("does not fail a script that is named as a template", async () => {
    const change = { "start.sh.j2": "#!/bin/sh\nserve {{ port | default(80) }}\n" };
    const record = await runWithoutGit("syntax", {}, change, { bin: programs("sh") });
    expect([record.status, ...places(record)]).toEqual(["PASS", "not-parsed start.sh.j2:null"]);
  });

  it("names what may be a dialect, or has no parser here, and blocks on neither", async () => {
    const change = { "flow.mjs": `// @flow\n${TYPED}`, "app/a.mjs": TYPED, "a.sh": "if\n" };
    const record = await runWithoutGit("syntax", { "app/.babelrc": "{}" }, change);
    expect([record.status, ...places(record)]).toEqual([
      "PASS",
      ...Object.keys(change).map((path) => `not-parsed ${path}:null`),
    ]);
  });
});
