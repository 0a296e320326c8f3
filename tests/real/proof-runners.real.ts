// Needs bubblewrap, and on PATH: python3, pytest, go, and vitest, jest and tsx in their node_modules/.bin.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import pLimit from "p-limit";
import { describe, expect, test } from "vitest";
import { openTree } from "../../src/change/objects.js";
import { findRepository } from "../../src/change/repository.js";
import { parsePolicy } from "../../src/policy/parse.js";
import { runnerFor } from "../../src/proofs/runners/runners.js";
import { openSandbox } from "../../src/proofs/sandbox/sandbox.js";
import { runTrial } from "../../src/proofs/trial.js";
import { createRepository } from "../support/repository.js";

const folderOf = (program) => dirname(execFileSync("which", [program], { encoding: "utf8" }).trim());
const unredacted = async (text) => text;
/** The sandbox mounts no link to a folder. Hard links spare a copy of hundreds of megabytes, on one file system. */
const installNpm = (tool) => (dir) => {
  const from = dirname(folderOf(tool));
  execFileSync("cp", [statSync(from).dev === statSync(dir).dev ? "-al" : "-a", from, join(dir, "node_modules")]);
};
const venv =
  (python, ...flags) =>
  (dir) =>
    execFileSync(python, ["-m", "venv", "--without-pip", ...flags, join(dir, ".venv")]);

async function setUp({ files, file, install = () => {}, proofs, exclude, name }) {
  const { dir, env, git, commit } = createRepository(files);
  install(dir, commit);
  const repo = await findRepository(dir, env);
  const sandbox = await openSandbox({ repo, env: process.env, signal: new AbortController().signal });
  expect(sandbox).not.toHaveProperty("unavailable");
  const tree = git("rev-parse", "HEAD^{tree}");
  const runner = await runnerFor(file, openTree(repo, tree), { proofs, exclude });
  expect(runner.name).toBe(name);
  return { sandbox, runner, tree, path: runner.placeFor({ id: "correctness-1" }) };
}

/** Runs each `[what, source, result]` as a proof about the project's `file`, and gives the trials by `what`. */
async function expectResults(project, cases) {
  const { sandbox, runner, tree, path } = await setUp(project);
  const trials = {};
  await pLimit(2).map(cases, async ([what, source, result]) => {
    trials[what] = await runTrial(sandbox, runner, { path, source }, tree, unredacted);
    expect.soft(trials[what].result, `${what}:\n${trials[what].output_tail}`).toBe(result);
  });
  return trials;
}

/** For a runner that is slow to start, or that shares its reader with one that gets every case. */
const only = (cases, ...wanted) => wanted.map((name) => cases.find(([what]) => what === name));
const ESSENTIAL = ["a failed assertion", "a pass", "an assertion in the code"];

const cart = (assertion, exported, type = "") => `${assertion}
${exported("total")} = (a${type}, b${type}) => a - b;
${exported("guarded")} = () => assert.equal(1, 2);
${exported("quit")} = () => process.exit(0);
`;
const ESM_CART = (type) => cart('import assert from "node:assert";', (name) => `export const ${name}`, type);
const CJS_CART = cart('const assert = require("node:assert");', (name) => `exports.${name}`);
const manifest = (tool, type = "module") => JSON.stringify({ type, devDependencies: { [tool]: "*" } });

/** What every JavaScript runner has to tell apart. `equal` is the source of an assertion. */
function scriptCases(head, equal, more) {
  const [fails, holds] = [equal("cart.total(1, 2)", 3), equal("cart.total(3, 2)", 1)];
  const one = (body) => `test("a", async () => { ${body}; });`;
  return [
    ["a failed assertion", one(fails), "assertion_failed"],
    ["a failed assertion in a suite", `describe("s", () => { ${one(holds)} ${one(fails)} });`, "assertion_failed"],
    ["a pass", one(holds), "passed"],
    ["a syntax error", one("const = 1"), "errored"],
    ["a missing import", one('await import("./absent.js")'), "errored"],
    ["a TypeError", one("cart.absent()"), "errored"],
    ["an assertion in the code", one("cart.guarded()"), "errored"],
    ["an assertion while loading", `cart.guarded(); ${one(fails)}`, "errored"],
    ["an exit with 0", `${one(holds)} ${one("cart.quit()")}`, "errored"],
    ["a crash", one('process.kill(process.pid, "SIGKILL")'), "errored"],
    ["no test", 'describe("s", () => {});', "errored"],
    ["a skipped test", `${one(holds)} test.skip("b", () => {});`, "errored"],
    [
      "printing like an assertion",
      one('console.log("AssertionError [ERR_ASSERTION]"); throw new Error("x")'),
      "errored",
    ],
    ...more(one, holds),
  ].map(([what, body, result]) => [what, `${head}\n${body}\n`, result]);
}

const nodeCases = (head) =>
  scriptCases(
    head,
    (actual, expected) => `assert.equal(${actual}, ${expected})`,
    (one, holds) => [
      ["a promise that should reject", one("await assert.rejects(async () => cart.total(1, 2))"), "assertion_failed"],
      ["a call that should not throw", one("assert.doesNotThrow(() => cart.total(1n, 2))"), "assertion_failed"],
      ["a skipped suite", `${one(holds)} describe.skip("s", () => {});`, "errored"],
      ["a late throw", one(`${holds}; setTimeout(() => cart.absent(), 20)`), "errored"],
    ],
  );
const expectCases = (head) =>
  only(
    scriptCases(
      head,
      (actual, expected) => `expect(${actual}).toBe(${expected})`,
      (one) => [
        ["a promise that should reject", one("await expect(Promise.resolve(1)).rejects.toThrow()"), "assertion_failed"],
        ["a call that should not throw", one("expect(() => cart.total(1n, 2)).not.toThrow()"), "assertion_failed"],
      ],
    ),
    ...ESSENTIAL,
    "a syntax error",
    "a TypeError",
    "an exit with 0",
    "a skipped test",
    "a promise that should reject",
    "a call that should not throw",
  );
const nodeHead = (path) =>
  `import assert from "node:assert/strict"; import { describe, test } from "node:test"; import * as cart from "${path}";`;

describe("JavaScript", () => {
  test("node:test judges ES modules, in a package whose name has a space", async () => {
    const files = { "my shop/package.json": '{"type":"module"}', "my shop/src/cart.js": ESM_CART() };
    const project = { files: { ...files, "my shop/test/old.test.js": "" }, file: "my shop/src/cart.js", name: "node" };
    const trials = await expectResults(project, nodeCases(nodeHead("../src/cart.js")));
    expect(trials["a failed assertion"]).toMatchObject({
      exit_code: 1,
      output_tail: expect.stringContaining("-1 !== 3"),
    });
  });

  test("node:test judges CommonJS, and a loop is stopped at the policy's limit", async () => {
    const head = `const assert = require("node:assert"), { describe, test } = require("node:test"), cart = require("./cart.js");`;
    const project = { files: { "cart.js": CJS_CART }, file: "cart.js", name: "node" };
    await expectResults(project, only(nodeCases(head), ...ESSENTIAL));
    await expectResults({ ...project, proofs: { timeout_s: 1 } }, [["a loop", "for (;;);", "stopped"]]);
  });

  test("a test cannot read what reviewers may not, by its name or through a link", async () => {
    const hidden = ["private/a.txt", "node_modules/kept/a.txt", ".env"];
    const files = Object.fromEntries(["cart.js", "private/old.test.js", ...hidden].map((path) => [path, "withheld"]));
    const install = (dir, commit) => {
      symlinkSync("private/a.txt", join(dir, "link"));
      commit({});
    };
    const reads = (path) =>
      `require("node:test")("a", () => console.log(require("fs").readFileSync("${path}", "utf8")));`;
    const project = { files, file: "cart.js", install, exclude: ["private/**", "node_modules/**"], name: "node" };
    const { readable, ...refused } = await expectResults(project, [
      ["readable", reads("cart.js"), "passed"],
      ...[...hidden, "link"].map((path) => [path, reads(path), "errored"]),
    ]);
    expect(readable.output_tail).toContain("withheld");
    expect(JSON.stringify(refused)).not.toContain("withheld");
  });

  const typed = (tool) => ({
    files: { "package.json": manifest(tool), "src/cart.ts": ESM_CART(": number") },
    file: "src/cart.ts",
    install: installNpm(tool),
  });

  test("node:test judges TypeScript through tsx", async () => {
    await expectResults({ ...typed("tsx"), name: "node" }, only(nodeCases(nodeHead("./cart.js")), ...ESSENTIAL));
  });

  test("vitest judges code that needs the project's configuration", async () => {
    const project = typed("vitest");
    project.files["vitest.config.ts"] = `import { defineConfig } from "vitest/config";
export default defineConfig({ resolve: { alias: { "@": __dirname + "/src" } } });`;
    const head = 'import { describe, expect, test } from "vitest"; import * as cart from "@/cart";';
    await expectResults({ ...project, name: "vitest" }, expectCases(head));
  });

  test("jest judges code that needs its transform", async () => {
    const files = {
      "package.json": manifest("jest", "commonjs"),
      "babel.config.js": 'module.exports = { plugins: ["@babel/plugin-syntax-jsx"] };',
      "cart.jsx": CJS_CART,
    };
    const project = { files, file: "cart.jsx", install: installNpm("jest"), name: "jest" };
    await expectResults(project, expectCases('const cart = require("./cart");'));
  });
});

describe("Python", () => {
  const files = {
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--option-of-a-missing-plugin"\n',
    "src/shop/__init__.py": "",
    "src/shop/cart.py": "def total(a, b):\n    return a - b\n\ndef guarded():\n    assert 1 == 2\n",
    "src/shop/broken.py": "assert 1 == 2\n",
    "tests/test_old.py": "",
  };
  const head = "import os, sys, unittest, unittest.mock\nfrom shop import cart\n";
  const proof = (...bodies) =>
    `${head}class Proof(unittest.TestCase):\n${bodies.map((body, n) => `  def test_${n}(self):\n    ${body}\n`).join("")}`;
  const [fails, holds] = ["self.assertEqual(cart.total(1, 2), 3)", "assert cart.total(3, 2) == 1"];
  const cases = [
    ["a failed assertion", proof(holds, fails), "assertion_failed"],
    ["a plain assert", proof("assert cart.total(1, 2) == 3"), "assertion_failed"],
    ["a subtest", proof(`with self.subTest(1): ${fails}`), "assertion_failed"],
    ["a missing exception", proof("with self.assertRaises(KeyError): cart.total(1, 2)"), "assertion_failed"],
    ["a mock's assertion", proof("unittest.mock.Mock().assert_called()"), "assertion_failed"],
    ["a pass", proof(holds), "passed"],
    ["a pass with subtests", proof(`with self.subTest(1): ${holds}`), "passed"],
    ["a syntax error", proof("= 1"), "errored"],
    ["a missing import", proof("import absent"), "errored"],
    ["a TypeError", proof(fails, "cart.total()"), "errored"],
    ["a TypeError in a subtest", proof("with self.subTest(1): cart.total()"), "errored"],
    ["an assertion in the code", proof("cart.guarded()"), "errored"],
    ["an assertion while loading", `import shop.broken\n${proof(fails)}`, "errored"],
    ["os._exit(0)", proof(holds, "os._exit(0)"), "errored"],
    ["sys.exit(0)", proof(holds, "sys.exit(0)"), "errored"],
    ["sys.exit(0) while loading", `${proof(holds)}sys.exit(0)`, "errored"],
    ["a crash", proof("os.abort()"), "errored"],
    ["no test", head, "errored"],
    ["a skipped test", proof(holds, "self.skipTest('no')"), "errored"],
    ["printing like an assertion", proof("print('AssertionError: no'); raise KeyError"), "errored"],
  ];
  const project = { files, file: "src/shop/cart.py", name: "python" };

  test("unittest judges a src layout in the project's environment, and a loop is stopped", async () => {
    const trials = await expectResults({ ...project, install: venv("python3") }, [
      ...cases,
      ["the environment", proof("assert sys.prefix.endswith('.venv')"), "passed"],
    ]);
    await expectResults({ ...project, proofs: { timeout_s: 1 } }, [["a loop", proof("while True: pass"), "stopped"]]);
    expect(trials["a pass"].output_tail).toContain("Ran 1 test");
  });

  test("pytest judges where it is installed", async () => {
    const install = venv(join(folderOf("pytest"), "python3"), "--system-site-packages");
    const plain = (body) => `${head}import pytest\ndef test_a():\n  ${holds}\ndef test_b():\n  ${body}\n`;
    const trials = await expectResults({ ...project, install }, [
      ...only(
        cases,
        ...ESSENTIAL,
        "a subtest",
        "a TypeError in a subtest",
        "a syntax error",
        "sys.exit(0)",
        "no test",
        "a skipped test",
      ),
      ["pytest.raises", plain("with pytest.raises(KeyError): cart.total(1, 2)"), "assertion_failed"],
      ["pytest.xfail", plain("pytest.xfail()"), "errored"],
      ["pytest.exit", plain("pytest.exit('', returncode=0)"), "errored"],
    ]);
    expect(trials["a pass"].output_tail).toContain("1 passed");
  });

  test("an installed copy does not stand in for a package that has lost its __init__.py", async () => {
    const install = (dir) => {
      venv("python3")(dir);
      const copy = 'cd .venv/lib/*/site-packages && cp -R "$0/src/shop" . && touch shop/__init__.py';
      execFileSync("sh", ["-c", copy, dir], { cwd: dir });
    };
    const { "src/shop/__init__.py": _, ...rest } = files;
    const trials = await expectResults({ ...project, files: rest, install }, [["a pass", proof(holds), "errored"]]);
    expect(trials["a pass"].output_tail).toContain("in place of the project's code");
  });

  test("a script finds its neighbours, with no environment", async () => {
    const scripts = { "tools/a.py": "from b import one\n", "tools/b.py": "one = 1\n", "tests/test_old.py": "" };
    await expectResults({ files: scripts, file: "tools/a.py", name: "python" }, [
      ["a pass", proof("assert a.one == 1").replace("shop import cart", "tools import a"), "passed"],
    ]);
  });

  test("the policy's command is judged by its JUnit file, never by a committed one", async () => {
    const stale = '<testsuite><testcase name="cart_proof_correctness_1"/></testsuite>';
    const run = 'PYTHONPATH=src python3 -m pytest -o addopts= --junitxml=out.xml "$PROOF_FILE"';
    const install = venv(join(folderOf("pytest"), "python3"), "--system-site-packages");
    const proofs = { run, paths: ["src/**"], junit: "out.xml" };
    const wanted = ["a failed assertion", "a pass", "a TypeError", "os._exit(0)"];
    await expectResults(
      { ...project, files: { ...files, "out.xml": stale }, install, proofs, name: "command" },
      only(cases, ...wanted),
    );
  });
});

describe("the policy's command with no report", () => {
  const project = { files: { "my cart.sh": "total() { echo $(($1 - $2)); }\n" }, file: "my cart.sh", name: "command" };
  const run = 'sh "$PROOF_FILE"';
  const proof = (sum) => `. "./my cart.sh"; [ "$(total 3 2)" = ${sum} ] || { echo "not ok"; exit 1; }; echo ok`;

  test("is judged by its patterns and its exit code", async () => {
    await expectResults({ ...project, proofs: { run, failed_pattern: "^not ok$", passed_pattern: "^ok$" } }, [
      ["a failed assertion", proof(5), "assertion_failed"],
      ["a pass", proof(1), "passed"],
      ["a crash", "absent", "errored"],
      ["an early exit", "exit 0", "errored"],
      ["printing like an assertion", "echo not ok", "errored"],
    ]);
  });

  test("is inconclusive without patterns", async () => {
    await expectResults({ ...project, proofs: { run } }, [
      ["a failure", proof(5), "errored"],
      ["a success", proof(1), "errored"],
    ]);
  });
});

test("the manual's policy for Go tells a failed check from a panic", async () => {
  const [example] = /^proofs:\n[^`]+/m.exec(readFileSync("references/configuration.md", "utf8"));
  const files = { "go.mod": "module shop\n", "cart.go": "package shop\nfunc Share(a, b int) int { return a / b }\n" };
  const proof = (call) =>
    `package shop\nimport "testing"\nfunc Test_cart_proof_correctness_1(t *testing.T) { if ${call} != 2 { t.Error("no") } }\n`;
  const project = { files, file: "cart.go", name: "command", ...parsePolicy(example, "policy.yml") };
  const { sandbox, runner, tree, path } = await setUp(project);
  const sources = ["Share(6, 2)", "Share(4, 2)", "Share(4, 0)"].map(proof);

  // Each sandbox compiles Go's library anew. So one runs all three tests, and each trial is handed its own outcome.
  const { command, env } = runner.job(path, "");
  const script = sources.map(
    (_, n) => `cp ${n}.source "$PROOF_FILE"; (${command.at(-1)}) >${n}.out 2>&1; echo $? >${n}.code`,
  );
  const { collected, ...whole } = await sandbox.run({
    tree,
    files: Object.fromEntries(sources.map((source, n) => [`${n}.source`, source])),
    command: command.with(-1, script.join("\n")),
    env,
    timeoutS: runner.timeoutS,
    collect: sources.flatMap((_, n) => [`${n}.out`, `${n}.code`]),
  });
  const trials = sources.map((source, n) => {
    const outcome = {
      ...whole,
      exitCode: Number(collected[`${n}.code`]),
      output: collected[`${n}.out`] ?? "",
      collected,
    };
    return runTrial({ run: async () => outcome }, runner, { path, source }, tree, unredacted);
  });
  expect(await Promise.all(trials)).toMatchObject([
    { result: "assertion_failed" },
    { result: "passed" },
    { result: "errored", output_tail: expect.stringContaining("panic: ") },
  ]);
});
