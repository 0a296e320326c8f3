import { describe, expect, it } from "vitest";
import { thrownIn } from "../../src/proofs/runners/javascript.js";
import { junitEndings } from "../../src/proofs/runners/junit.js";
import { runnerFor } from "../../src/proofs/runners/runners.js";
import { runTrial } from "../../src/proofs/trial.js";

const treeOf = (files) => ({
  paths: async () => Object.keys(files),
  read: async (paths) => new Map(paths.filter((path) => path in files).map((path) => [path, { text: files[path] }])),
});
const runnerOf = (file, others = {}, proofs = undefined) =>
  runnerFor(file, treeOf({ [file]: "", ...others }), { proofs });
const using = (tool, more = {}) => ({ "package.json": JSON.stringify({ devDependencies: { [tool]: "*" }, ...more }) });
const FINDING = { id: "security-1" };

describe("the runner and the place of a proof", () => {
  it.each([
    ["src/a.js", {}, "node", "src/a_proof_security_1.test.js", '"./a.js"'],
    ["a.js", { "a.js": "export const a = 1;" }, "node", "a_proof_security_1.test.mjs", "ES module"],
    ["a.cjs", using("x", { type: "module" }), "node", "a_proof_security_1.test.cjs", "CommonJS"],
    ["a.js", { "package.json": '\uFEFF{"type":"module"}' }, "node", "a_proof_security_1.test.js", "ES module"],
    ["src/a.js", { "e2e/a.test.js": "", "t/b.spec.js": "" }, "node", "t/a_proof_security_1.spec.js", '"../src/a.js"'],
    ["p/a.js", { "p/package.json": "{", "t/a.test.js": "" }, "node", "p/a_proof_security_1.test.js", "CommonJS"],
    ["a.js", { "A_proof_security_1.test.js": "" }, "node", "a_proof_security_1_2.test.js", "node:test"],
    ["a.js", using("jest"), "node", "a_proof_security_1.js", "node:test"],
    ["a.js", { ...using("jest"), "a.js": "import b from './b';" }, "jest", "a_proof_security_1.test.js", "jest"],
    ["a.ts", using("tsx"), "node", "a_proof_security_1.test.ts", "TypeScript"],
    ["p/[id].tsx", using("vitest"), "vitest", "p/id_proof_security_1.test.tsx", "vitest"],
    ["a.py", {}, "python", "test_a_proof_security_1.py", '"a"'],
    ["src/shop/a.py", { "tests/test_b.py": "" }, "python", "tests/test_a_proof_security_1.py", '"shop.a"'],
    ["lib/shop/__init__.py", {}, "python", "lib/shop/test_init_proof_security_1.py", '"shop"'],
    ["api/app/a.py", { "api/setup.py": "" }, "python", "api/app/test_a_proof_security_1.py", '"app.a"'],
    ["my-tools/a.py", {}, "python", "my-tools/test_a_proof_security_1.py", '"a"'],
  ])("follow from %s in %j", async (file, others, name, place, advice) => {
    const runner = await runnerOf(file, others);
    expect([runner.name, runner.placeFor(FINDING)]).toEqual([name, place]);
    expect(runner.howToWrite).toContain(advice);
  });

  it.each(["a.go", "a.d.ts", "a.jsx"])("are missing for %s", async (file) => expect(await runnerOf(file)).toBeNull());

  it.each(["../a.js", "/a.js", "b.js"])("are missing for %s, which the tree lacks", async (file) => {
    expect(await runnerFor(file, treeOf({ "a.js": "" }), {})).toBeNull();
  });

  it("are the policy's for other stacks, and for the paths that it names", async () => {
    const run = "make proof";
    expect((await runnerOf("p/a.go", {}, { run })).placeFor(FINDING)).toBe("p/a_proof_security_1_test.go");
    expect((await runnerOf("a.py", {}, { run })).name).toBe("python");
    expect((await runnerOf("a.py", {}, { run, paths: ["*.py"] })).name).toBe("command");
    expect(await runnerOf("a.go", {}, { run, paths: ["*.py"] })).toBeNull();
  });
});

it.each([
  [true, ["    at ok (node:assert:1:1)", "    at TestContext.<anonymous> (file:///a%20b/p.test.js:3:1)"]],
  [true, ["    at /a/node_modules/@vitest/expect/index.js:1:1", "    at /a/p.test.js:3:1"]],
  [false, ["    at total (/a/cart.js:1:1)", "    at /a/p.test.js:3:1"]],
  [false, ["    at check (/a/node_modules/lib/index.js:1:1)", "    at /a/p.test.js:3:1"]],
  [false, []],
])("tells an assertion of the test from one in the code (%#)", (own, frames) => {
  expect(thrownIn("p.test.js", ["AssertionError: no", ...frames].join("\n"))).toBe(own);
});

describe("a JUnit file", () => {
  const report = (inner) =>
    `<testsuite name="all"><testcase name="other"><error/></testcase><testcase classname="AProofSecurity1Test" name="a">${inner}</testcase></testsuite>`;

  it.each([
    ["", "passed"],
    ["<system-out><![CDATA[<failure/>]]></system-out>", "passed"],
    ["<skipped/>", "skipped"],
    ['<failure type="org.opentest4j.AssertionFailedError"/>', "assertion"],
    ['<failure message="assert 1 == 2"/>', "assertion"],
    ['<failure type="TypeError" message="assert is not a function"/>', "error"],
    ['<failure message="panic"/>', "error"],
    ['<error type="AssertionError"/>', "error"],
    ['<flakyFailure type="AssertionError"/>', "error"],
  ])("reads %j as %s, and leaves other tests out", (inner, ending) => {
    expect(junitEndings(report(inner), "proof_security_1")).toEqual([ending]);
  });

  it.each([
    ['name="test_a_proof_security_12"', []],
    ['name="DISABLED_proof_security_1" status="notrun"', ["skipped"]],
    ['name="a_proof_security_1" status="disabled"', ["skipped"]],
    ['name="a proof-security-1 refunds" status="run"', ["passed"]],
  ])("reads a bare test with %s as %j", (attributes, endings) => {
    expect(junitEndings(`<testsuite><testcase ${attributes}/></testsuite>`, "proof_security_1")).toEqual(endings);
  });

  it("takes the policy's word for what an assertion looks like", () => {
    expect(junitEndings(report("<failure>got 1, want 2</failure>"), "proof_security_1", /want/)).toEqual(["assertion"]);
  });
});

describe("a trial", () => {
  const trial = async (endings, outcome = {}, redact = async (text) => text) => {
    const sandbox = {
      run: async ({ collect }) => ({
        ...{ exitCode: 1, stopped: null, output: "", durationMs: 1, ...outcome },
        collected: endings ? { [collect[0]]: JSON.stringify(endings) } : {},
      }),
    };
    return runTrial(sandbox, await runnerOf("a.py"), { path: "test_a.py", source: "" }, "tree", redact);
  };

  it.each([
    [["passed", "assertion"], {}, "assertion_failed"],
    [["passed"], { exitCode: 0 }, "passed"],
    [["assertion"], { stopped: "time" }, "stopped"],
    [["assertion", "error"], {}, "errored"],
    [["assertion"], { exitCode: 0 }, "errored"],
    [["assertion"], { exitCode: null }, "errored"],
    [["passed"], {}, "errored"],
    [["passed", "skipped"], { exitCode: 0 }, "errored"],
    [[], { exitCode: 0 }, "errored"],
    [null, { exitCode: 0 }, "errored"],
    ["passed", { exitCode: 0 }, "errored"],
    [["fine"], { exitCode: 0 }, "errored"],
  ])("with %j and %j is %s", async (endings, outcome, result) => {
    expect((await trial(endings, outcome)).result).toBe(result);
  });

  it("redacts its output once the colours are gone, and before it is cut", async () => {
    const output = `open\u001b[0m${"sesame".repeat(1000)} end`;
    const redact = async (text) => text.replace(/open(?:sesame)+/, "[gone]");
    expect((await trial(["assertion"], { output }, redact)).output_tail).toBe("[gone] end");
  });

  it("keeps nothing of a flood, which may end in half a secret", async () => {
    const { output_tail } = await trial(null, { stopped: "output", output: "opensesa" });
    expect(output_tail).toBe("[Stopped at the limit on output.]");
  });

  it("keeps a short, plain end of the output, and says why it is inconclusive", async () => {
    const { output_tail } = await trial(null, { output: `${"\0".repeat(50_000)}\u001b[31mlast\u001b[0m\r\n` });
    expect(output_tail).toHaveLength(4000);
    expect(output_tail).toMatch(/\\u\{0\}last\n\[It ended without a report on its tests\.\]$/);
  });
});
