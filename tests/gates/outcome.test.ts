import { describe, expect, it } from "vitest";
import { detectGates } from "../../src/gates/detect/detect.js";
import { qualified } from "../../src/gates/detect/outcome.js";
import { withNewTests } from "../../src/gates/detect/reach.js";
import { scopeOf } from "./support.js";

async function outcomeOf(record, base, change, tools) {
  const scope = scopeOf(base, change, tools);
  const detected = await withNewTests(scope, await detectGates(scope));
  return qualified({ command: detected[record.gate].run, ...record }, { ...scope, plan: { detected } });
}

describe("a detected command that passes", () => {
  const full = JSON.stringify({ scripts: { build: "tsc", test: "jest" } });
  const base = { "a/package.json": full, "a/inner/package.json": "{}", "b/package.json": "{}", "c/package.json": "{}" };

  it.each([
    ["unit", { "b/b.js": "" }, ["b/package.json"]],
    ["unit", { "a/inner/a.js": "" }, undefined],
    ["build", { "d/package.json": full, "d/d.ts": "" }, ["d/package.json"]],
    ["unit", { "d/package.json": full, "d/d.ts": "" }, ["d/package.json"]],
    ["unit", { "d/package.json": full, "d/d.test.ts": "" }, undefined],
  ])("as %s of %j names the projects %j as left out", async (gate, change, files) => {
    const { hits } = await outcomeOf({ gate, status: "PASS" }, base, change);
    expect(hits?.map(({ file }) => file)).toEqual(files);
  });
});

describe("a detected command that fails", () => {
  const failed = (output_tail) => ({ gate: "unit", status: "FAIL", exit_code: 1, output_tail });
  const go = { "go.mod": "", "a_test.go": "" };
  const fetching = "a.go:3:8: example.invalid/dep@v1.0.0:";

  it.each([
    ["BLOCKED", "a.go:3:8: module lookup disabled by GOPROXY=off"],
    ["BLOCKED", `${fetching} Get "https://proxy.invalid/a.zip": EOF`],
    ["BLOCKED", `${fetching} reading https://proxy.invalid/a.zip: 503 Service Unavailable`],
    ["BLOCKED", "go: go.mod requires go >= 1.99 (running go 1.26.3; GOTOOLCHAIN=local)"],
    ["FAIL", `${fetching} reading https://proxy.invalid/a.zip: 404 Not Found`],
    ["FAIL", "a.go:3:8: missing go.sum entry for module providing package example.invalid/dep"],
    ["FAIL", '    a_test.go:9: Get "http://shop.invalid": EOF'],
  ])("is %s when Go says %s", async (status, output) => {
    expect((await outcomeOf(failed(`# example.invalid/a\n${output}\n`), go, {})).status).toBe(status);
  });

  it.each([
    ["BLOCKED", ["shop"], {}],
    ["FAIL", ["shop"], { "src/shop/__init__.py": null }],
    ["FAIL", ["shop.gone"], {}],
    ["FAIL", ["shop", "shpo"], { "test_b.py": "import shpo\n" }],
  ])("is %s when Python cannot find %j after %j", async (status, names, change) => {
    const base = { "test_a.py": "from shop import a\n", "src/shop/__init__.py": "" };
    const output = names.map((name) => `E   ModuleNotFoundError: No module named '${name}'\n`).join("");
    expect((await outcomeOf(failed(output), base, change)).status).toBe(status);
  });

  it("is BLOCKED when it was known to lack something, unless it is another command", async () => {
    const tools = { find: () => null };
    expect(await outcomeOf(failed(""), go, {}, tools)).toMatchObject({
      status: "BLOCKED",
      exit_code: null,
      summary: expect.stringContaining("go is not installed"),
    });
    expect((await outcomeOf({ ...failed(""), command: "./test" }, go, {}, tools)).status).toBe("FAIL");
  });
});
