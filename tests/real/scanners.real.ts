import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { places, programs, runGate, serve } from "../gates/scanner-support.js";
import { scratchFolder } from "../support/repository.js";

const failing = (record) => places({ hits: record.hits.filter(({ effect }) => effect === "FAIL") });

function npmLock(...names) {
  const root = { dependencies: Object.fromEntries(names.map((name) => [name, "1.0.0"])) };
  const packages = Object.fromEntries([
    ["", root],
    ...names.map((name) => [`node_modules/${name}`, { version: "1.0.0" }]),
  ]);
  return { "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }) };
}

function pnpmLock(...names) {
  const each = (value, suffix = "") => Object.fromEntries(names.map((name) => [name + suffix, value]));
  const importers = { ".": { dependencies: each({ specifier: "1.0.0", version: "1.0.0" }) } };
  const packages = each({ resolution: { integrity: "sha512-AA==" } }, "@1.0.0");
  return {
    "pnpm-lock.yaml": JSON.stringify({ lockfileVersion: "9.0", importers, packages, snapshots: each({}, "@1.0.0") }),
  };
}

function osvDatabase(...names) {
  const cache = scratchFolder();
  const folder = join(cache, "osv-scanner", "npm");
  mkdirSync(folder, { recursive: true });
  for (const name of names) {
    const affected = [{ package: { ecosystem: "npm", name }, versions: ["1.0.0"] }];
    writeFileSync(
      join(folder, `${name}.json`),
      JSON.stringify({ id: `TEST-${name}`, modified: "2026-01-01T00:00:00Z", affected }),
    );
  }
  if (names.length > 0)
    execFileSync("python3", ["-m", "zipfile", "-c", "all.zip", ...names.map((name) => `${name}.json`)], {
      cwd: folder,
    });
  return { bin: programs("osv-scanner"), env: { OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: cache } };
}

it("osv-scanner fails only the advisory that the change brings in, despite an ignore file", async () => {
  const options = osvDatabase("old", "fresh");
  const after = { ...npmLock("old", "fresh"), "osv-scanner.toml": '[[IgnoredVulns]]\nid = "TEST-fresh"\n' };
  expect(failing(await runGate("deps", npmLock("old"), after, options))).toEqual(["TEST-fresh package-lock.json:null"]);
  expect((await runGate("deps", npmLock("old"), npmLock("old", "sound"), options)).status).toBe("PASS");
  expect((await runGate("deps", npmLock("old"), npmLock(), options)).status).toBe("PASS");
});

it("osv-scanner blocks with no database, or on a broken lockfile", async () => {
  expect((await runGate("deps", {}, npmLock("a"), osvDatabase())).status).toBe("BLOCKED");
  expect((await runGate("deps", {}, { "package-lock.json": "{" }, osvDatabase("a"))).status).toBe("BLOCKED");
});

it.each([
  ["npm", npmLock],
  ["pnpm", pnpmLock],
])("%s audit fails a new advisory, and blocks with no answer", async (name, lock) => {
  const advisory = {
    id: 1,
    url: "https://example.invalid/TEST-1",
    title: "Bad",
    severity: "high",
    vulnerable_versions: "<2",
  };
  const classic = {
    advisories: { 1: { ...advisory, module_name: "bad", findings: [] } },
    actions: [],
    metadata: { vulnerabilities: { high: 1 } },
  };
  const pages = {
    "/-/npm/v1/security/advisories/bulk": { bad: [advisory] },
    "/-/npm/v1/security/audits": classic,
    "/-/npm/v1/security/audits/quick": classic,
  };
  const audit = async (served) =>
    runGate("deps", {}, lock("bad"), { bin: programs(name), env: { npm_config_registry: await serve(served) } });
  expect(await audit(pages)).toMatchObject({ status: "FAIL", hits: [{ rule: "TEST-1" }] });
  expect((await audit({})).status).toBe("BLOCKED");
});

it.each([
  ["ruff", "S307"],
  ["bandit", "B307"],
])("%s fails a changed line despite comments and settings", async (name, rule) => {
  const old = "eval(input())\n";
  const after = { "build/a b.py": `${old}assert old\neval(old)  # noqa # nosec\n`, "ruff.toml": 'exclude = ["*"]\n' };
  const bin = programs(name);
  const record = await runGate("sast", { "build/a b.py": old }, after, { bin });
  expect([record.status, ...places(record)]).toEqual(["FAIL", `${rule} build/a b.py:3`]);
  expect((await runGate("sast", {}, { "a.py": "def (\n" }, { bin })).status).toBe("BLOCKED");
});

it("eslint-plugin-security fails eval despite a comment, and only notes a noisy rule", async () => {
  const after = {
    "a.ts": "/* eslint-disable */\nexport const f = (x: string) => eval(x);\n",
    "b.jsx": "const v = a[k];\nuse(<b />);\n",
  };
  const record = await runGate("sast", {}, after, { bin: programs("eslint") });
  expect(record).toMatchObject({
    status: "FAIL",
    hits: [
      { file: "a.ts", line: 2, effect: "FAIL" },
      { file: "b.jsx", severity: "low" },
    ],
  });
});

it("checkov fails changed lines, a new skip and nothing older, and notes a file that does not parse", async () => {
  const old = "FROM alpine:latest\nUSER app\n";
  const after = {
    ".ops/Dockerfile": `${old}#checkov:skip=CKV_DOCKER_2:no\nEXPOSE 22\n`,
    ".checkov.yaml": "skip-check: [CKV_DOCKER_1]\n",
    "bad.tf": 'resource "a" "b" {\n',
  };
  const record = await runGate("iac", { ".ops/Dockerfile": old }, after, { bin: programs("checkov") });
  expect(record.hits?.map(({ rule }) => rule).sort(), record.summary).toEqual([
    "CKV_DOCKER_1",
    "CKV_DOCKER_2",
    "unreadable-file",
  ]);
  expect(record.status).toBe("FAIL");
});

it("tsc keeps the base's strictness when the change drops it", async () => {
  const settings = (strict) => JSON.stringify({ compilerOptions: { strict, types: [], lib: ["es5"] } });
  const before = { "tsconfig.json": '{"extends":"./base"}', "base.json": settings(true) };
  const check = (code) =>
    runGate("ai-defects", before, { "base.json": settings(false), "a.ts": code }, { bin: programs("tsc") });
  expect(failing(await check("export const f = (x) => x;\n"))).toEqual(["TS7006 a.ts:1"]);
  expect(await check("export const one = 1;\n")).toMatchObject({ status: "PASS", hits: [] });
});

it("tsc names the changed files that narrower settings keep it from checking", async () => {
  const settings = (...include) =>
    JSON.stringify({ include, compilerOptions: { strict: true, types: [], lib: ["es5"] } });
  const before = { "tsconfig.json": settings("*.ts"), "a.ts": "export const a = 1;\n" };
  const after = {
    "tsconfig.json": settings("a.ts"),
    "a.ts": "export const a = 2;\n",
    "b.ts": "export const b: string = 1;\n",
  };
  expect(await runGate("ai-defects", before, after, { bin: programs("tsc") })).toMatchObject({
    status: "PASS",
    hits: [{ rule: "not-type-checked", file: "tsconfig.json", title: expect.stringMatching(/files: b\.ts$/) }],
  });
});

it("mypy blocks when it stops before checking", async () => {
  const before = { "mypy.ini": "[mypy]\nstrict = True\nplugins = absent_plugin\n" };
  expect((await runGate("ai-defects", before, { "a.py": "x = 1\n" }, { bin: programs("mypy") })).status).toBe(
    "BLOCKED",
  );
});

it("mypy runs with the base's settings", async () => {
  const old = "def f(x): pass\n";
  const before = { "pyproject.toml": "[tool.mypy]\nstrict = true\n", "a.py": old };
  const after = { "pyproject.toml": "[tool.mypy]\nignore_errors = true\n", "a.py": `${old}def g(x): pass\n` };
  expect(failing(await runGate("ai-defects", before, after, { bin: programs("mypy") }))).toEqual([
    "no-untyped-def a.py:2",
  ]);
});
