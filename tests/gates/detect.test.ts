import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { detectGates } from "../../src/gates/detect/detect.js";
import { editedScripts } from "../../src/gates/detect/edited-scripts.js";
import { withNewTests } from "../../src/gates/detect/reach.js";
import { scratchFolder } from "../support/repository.js";
import { scopeOf } from "./support.js";

const pkg = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });

const detect = (files, tools) => detectGates(scopeOf(files, {}, tools));

test.each([
  [{ "package.json": `\uFEFF${pkg({ test: "vitest" })}` }, "unit", "CI=true npm run test"],
  [
    { "package.json": pkg({ build: "tsc" }), "pnpm-lock.yaml": "" },
    "build",
    "COREPACK_ENABLE_NETWORK=0 pnpm run build",
  ],
  [{ "package.json": pkg({ build: "tsc" }, { packageManager: "yarn@4.1.0" }) }, "build", "yarn run build"],
  [{ "package.json": "{}", "bun.lock": "", "a.test.ts": "" }, "unit", "bun test"],
  [{ "package.json": pkg({ test: "jest --watch", "test:ci": "npx jest" }) }, "unit", "yes=false npm run test:ci"],
  [{ "package.json": pkg({ format: "prettier --check ." }) }, "format", "npm run format"],
  [{ "pyproject.toml": "[tool.ruff]\n" }, "lint", "ruff check --no-fix ."],
  [{ "setup.py": "", "tests/test_a.py": "", "tests/e2e/test_b.py": "" }, "unit", "pytest --ignore=tests/e2e"],
  [{ "tests/test_a.py": "class A(TestCase): pass" }, "unit", "unittest discover -s tests"],
  [{ "Cargo.toml": "", "Cargo.lock": "" }, "unit", "cargo test --workspace --locked"],
  [{ "pom.xml": "maven-failsafe-plugin" }, "integration", "mvn --batch-mode verify"],
  [{ "build.gradle.kts": "", "src/test/A.kt": "" }, "unit", "gradle --no-daemon test"],
  [{ Makefile: "test:\n\t./check\n" }, "unit", "echo .PHONY: test | make test -f Makefile -f -"],
  [{ Makefile: ".PHONY: a test\ntest:\n\t./check\n" }, "unit", /^make test$/],
  [{ Makefile: "all: app\n" }, "build", /^make all$/],
  [{ Makefile: "all: app\nbuild:\n\tmkdir -p build\n" }, "build", /^make all$/],
  [{ Makefile: "all: app\r\ncheck: all\r\n\t./app --self-test\r\n" }, "unit", "make check"],
  [
    { "web/package.json": pkg({ test: "jest" }), "go.mod": "", "a_test.go": "", Makefile: "test:\n\t$(GO) test\n" },
    "unit",
    /^\(cd \.\/web && CI=true npm run test\) && GOTOOLCHAIN=local go test \.\/\.\.\.$/,
  ],
])("%j gives %s as %s", async (files, gate, run) => {
  expect((await detect(files))[gate].run).toMatch(run);
});

test.each([
  { "README.md": "" },
  { "package.json": pkg({ test: 'echo "Error: no test specified" && exit 1' }) },
  { "package.json": pkg({ format: "black .", lint: "npm run fix", fix: "eslint --fix ." }) },
  { "package.json": pkg({ build: "tsc -w", test: "npx --yes jest" }) },
  { "package.json": "{ broken" },
  { Makefile: "fmt:\n\tclang-format -i *.c\ntest: tools\ntools:\n\tgo install x@latest\n" },
  { "examples/demo/package.json": pkg({ test: "jest" }) },
])("%j gives no gate", async (files) => {
  expect(await detect(files)).toEqual({});
});

test("what is not installed comes with its install command", async () => {
  const files = { "package.json": pkg({ test: "jest" }, { devDependencies: { jest: "1" } }), "package-lock.json": "" };
  const root = scratchFolder();
  expect((await detect(files, { root })).unit.missing).toContain("`npm ci`");
  mkdirSync(join(root, "node_modules/jest"), { recursive: true });
  expect((await detect(files, { root })).unit.missing).toBeNull();
  expect((await detect({ "Cargo.toml": "" }, { find: () => null })).build.missing).toContain("rustup.rs");
  const run = async () => ({ exitCode: 0, stdout: "pytest\n" });
  expect((await detect({ "test_a.py": "" }, { run })).unit.missing).toContain("pip install pytest");
});

test.each([
  ["package.json", pkg({ test: "npm run a", a: "jest" }), pkg({ test: "npm run a", a: "true" }), 1],
  ["package.json", pkg({ test: "jest" }), pkg({ test: "jest", pretest: "rm a.test.js" }), 1],
  ["package.json", pkg({ test: "jest" }), pkg({ test: "jest", start: "node ." }), 0],
  ["pyproject.toml", "[tool.pytest.ini_options]\na = 1\n", "[tool.pytest.ini_options]\na = 2\n", 1],
  ["pyproject.toml", "version = 1\n", "version = 2\n", 0],
  ["tsconfig.json", '{ "include": ["src"] }', '{ "include": ["src/old"] }', 1],
  ["tsconfig.json", '{ "include": ["src"] }', '{ "include": ["src"], "compilerOptions": {} }', 0],
  ["unittest.py", "a", "b", 1],
  ["Makefile", "a", "b", 1],
  ["jest.config.js", "a", "b", 1],
  ["ci/verify.sh", "a", "b", 1],
  ["src/app.js", "a", "b", 0],
])("an edit of %s from %j to %j is pointed out %i times", (path, old, now, count) => {
  const files = [{ path, before: { path, text: old }, after: { path, text: now } }];
  expect(editedScripts({ files }, ["sh ./ci/verify.sh"])).toHaveLength(count);
});

test.each([
  ["tests/test_b.py", expect.objectContaining({ run: expect.stringContaining("discover -s tests") })],
  ["test_b.py", undefined],
])("a new %s gets a gate of its own only if the base's command would not find it", async (path, gate) => {
  const suite = "class A(TestCase): pass";
  const scope = scopeOf({ "test_a.py": suite }, { [path]: suite });
  expect((await withNewTests(scope, await detectGates(scope)))["new-tests"]).toEqual(gate);
});
