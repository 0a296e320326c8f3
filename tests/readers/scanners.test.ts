// The built-in gates on damaged manifests, settings and reports. The outside programs are played in this process.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { gateRecordSchema } from "../../src/domain/records/gates.js";
import { schemaFaults } from "../../src/domain/validate.js";
import { lookUp } from "../../src/gates/ai-defects/lookup.js";
import { strictProjects } from "../../src/gates/ai-defects/strict-projects.js";
import { runBuiltinGate } from "../../src/gates/builtin.js";
import { newDependencies, ownName } from "../../src/gates/deps/manifests.js";
import { registryFinder } from "../../src/gates/deps/registries.js";
import { detectGates } from "../../src/gates/detect/detect.js";
import { editedScripts } from "../../src/gates/detect/edited-scripts.js";
import { sarif } from "../gates/scanner-support.js";
import { scopeOf } from "../gates/support.js";
import { scratchFolder } from "../support/repository.js";
import { damagedJson, damagedText, damagedYaml, ENGINE_FAULT, NEST, survives } from "./damage.js";

/** Damage to the structure, where TOML can spell it, and else to the text. */
const damagedToml = (text) =>
  damagedJson(parseToml(text)).map((bytes) => {
    try {
      return toToml(JSON.parse(bytes));
    } catch {
      return bytes;
    }
  });

const PACKAGE = {
  name: "shop",
  packageManager: "pnpm@10",
  scripts: { build: "tsc", test: "npm run unit", unit: "jest" },
  jest: { roots: ["src"] },
  dependencies: { a: "^1.0.0", b: "npm:c@2" },
};

const MANIFESTS = {
  "package.json": damagedJson(PACKAGE),
  "Cargo.toml": damagedToml('[dependencies]\na = "1"\nb = { package = "c", version = "2" }\n[patch.crates-io]\nd = {}'),
  "pyproject.toml": damagedToml(
    '[project]\nname = "shop"\ndependencies = ["a==1"]\n[tool.poetry.dependencies]\nb = "2"\nc = { version = "3" }',
  ),
  "requirements.txt": damagedText("a[x]==1.0 ; python_version > '3'\n-e .\nb>=2 # why\n"),
  "go.mod": damagedText("module shop\nrequire (\n\texample.invalid/a v1.0.0 // indirect\n)\nreplace b => ./b\n"),
  Makefile: damagedText(".PHONY: test\nall: app\ntest: all\n\t$(MAKE) unit \\\n\t&& ./app\nunit:\n\t@./unit\n"),
};

describe.each(Object.entries(MANIFESTS))("a damaged %s", (path, inputs) => {
  it("gives its dependencies, or is refused", () =>
    survives(
      inputs,
      (bytes) => {
        const added = newDependencies(scopeOf({}, { [path]: String(bytes) }).change.files);
        for (const name of [...added.map((one) => one.name), ...ownName(path, String(bytes))]) {
          expect(name).toBeTypeOf("string");
        }
      },
      "ReviewError",
    ));

  it("gives the gates that can be read from it", () => {
    const root = scratchFolder();
    return survives(inputs, async (bytes) => {
      writeFileSync(join(root, path), bytes);
      const scope = scopeOf({ [path]: String(bytes), "test_a.py": "" }, { [path]: `${bytes} ` }, { root });
      editedScripts(scope.change, []);
      expect((await detectGates(scope)).unit.run).toMatch(/\S/);
    });
  });
});

it("a package.json that is nested too deep to read counts as an edit of its scripts", () => {
  const { change } = scopeOf({ "package.json": JSON.stringify(PACKAGE) }, { "package.json": `{"jest":${NEST}}` });
  expect(editedScripts(change, [])).toMatchObject([{ what: expect.stringContaining("the test script") }]);
});

it("a damaged tsconfig.json asks for a strict check or for none", () =>
  survives(damagedJson({ extends: ["./base"], references: [], compilerOptions: { lib: [] } }), async (bytes) => {
    const base = { "tsconfig.json": String(bytes), "base.json": '{ "compilerOptions": { "strict": true } }' };
    expect((await strictProjects(scopeOf(base, { "a.ts": "" }))).length).toBeLessThan(2);
  }));

it.each([
  ["npm", ".npmrc", damagedText("registry=https://a.invalid\n@team:registry=https://b.invalid\n_auth=x\n")],
  ["npm", ".yarnrc.yml", damagedYaml("npmScopes: { team: { npmRegistryServer: https://a.invalid } }\n")],
  ["PyPI", "pyproject.toml", damagedToml('[[tool.uv.index]]\nurl = "https://a.invalid"\n')],
  ["crates.io", ".cargo/config.toml", damagedToml('[source]\ncrates-io.replace-with = "m"\nm.registry = "sparse+x"')],
  ["Go", "go.env", damagedText("GOPROXY=https://a.invalid,direct\nGOPRIVATE=*.invalid/team\n")],
])("damaged %s settings in %s name registries, or are refused", (ecosystem, path, inputs) =>
  survives(
    inputs,
    async (bytes) => {
      const find = registryFinder(scopeOf({ [path]: String(bytes) }, {}));
      for (const url of (await find({ ecosystem, name: "@team/a", file: "manifest" })).urls) {
        expect(url).toBeTypeOf("string");
      }
    },
    "ReviewError",
  ),
);

it.each([
  ["npm", damagedJson({ versions: { "1.0.0": {} }, "dist-tags": { latest: "1.0.0" } })],
  ["PyPI", damagedText('<a href="x">a-1.0.0-py3-none-any.whl</a>\n<a href="y">a-1.0.0.tar.gz</a>')],
  ["crates.io", damagedJson({ name: "a", vers: "1.0.0" })],
  ["Go", damagedJson({ Version: "1.0.0" })],
])("a damaged reply of the %s registry is an answer, or is refused", (ecosystem, inputs) =>
  survives(
    inputs,
    async (bytes) => {
      const http = { fetch: async () => new Response(bytes) };
      const answer = await lookUp(http, "https://registry.invalid", { ecosystem, name: "a", version: "1.0.0" });
      expect(["present", "no-such-version"]).toContain(answer);
    },
    "ReviewError",
  ),
);

const advisory = { url: "https://example.invalid/TEST-1", title: "Bad", severity: "high" };
const advised = { package: { name: "a" }, vulnerabilities: [{ id: "T" }], groups: [{ ids: ["T"], max_severity: "7" }] };
const mutant = { status: "Survived", mutatorName: "Block", location: { start: { line: 1, column: 1 } } };
const banditIssue = { filename: "a.py", test_id: "B1", issue_text: "Bad", line_range: [1] };
const gosecIssue = { file: "a.go", line: "1", rule_id: "G1", details: "Bad", severity: "HIGH", confidence: "HIGH" };

/** Each report fails the change. `exitCode` is that of the program, and `at` is where it writes. */
const REPORTS = {
  "osv-scanner": { gate: "deps", file: "yarn.lock", exitCode: 1, report: { results: [{ packages: [advised] }] } },
  npm: {
    gate: "deps",
    file: "package-lock.json",
    exitCode: 1,
    report: { metadata: {}, vulnerabilities: { a: { via: [{ ...advisory, name: "a" }, "b"] } } },
  },
  pnpm: {
    gate: "deps",
    file: "pnpm-lock.yaml",
    exitCode: 1,
    report: { metadata: {}, advisories: { 1: { ...advisory, module_name: "a" } } },
  },
  bandit: {
    gate: "sast",
    file: "a.py",
    report: { errors: [], results: [{ ...banditIssue, issue_severity: "HIGH", issue_confidence: "HIGH" }] },
  },
  gosec: { gate: "sast", file: "a.go", report: { "Golang errors": {}, Issues: [gosecIssue], Stats: { files: 1 } } },
  eslint: {
    gate: "sast",
    file: "a.js",
    report: [{ filePath: "a.js", messages: [{ ruleId: "security/detect-child-process", message: "Bad", line: 1 }] }],
  },
  checkov: {
    gate: "iac",
    file: "a.tf",
    at: "report/results_json.json",
    status: "BLOCKED",
    report: [{ results: { parsing_errors: ["a.tf"] } }],
  },
  stryker: { gate: "mutation", file: "a.js", at: "report.json", report: { files: { "a.js": { mutants: [mutant] } } } },
};

/** Gives a function that runs the program's gate as if the program had written these bytes. */
function gateReading(program) {
  const { gate, file, exitCode = 0, at = "report" } = REPORTS[program];
  const root = scratchFolder();
  const write = (path, content) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  };
  write(program, "");
  write("node_modules/eslint-plugin-security/index.js", "");
  if (program === "checkov") write("report/results_sarif.sarif", JSON.stringify(sarif([])));
  const tools = {
    root,
    find: (name) => (name === program ? join(root, name) : null),
    run: async () => ({ outcome: "exited", exitCode, stdout: "", stderr: "" }),
    inScratch: (_, work) => work(root),
  };
  const host = { redact: async (text) => text, tree: null, signal: new AbortController().signal };
  return (bytes) => {
    write(at, bytes);
    return runBuiltinGate(gate, scopeOf({}, { [file]: "x\n" }, tools), host);
  };
}

it.each(Object.entries(REPORTS))(
  "a damaged report of %s gives a record, or says what is wrong with it",
  async (program, { report, exitCode, status = "FAIL" }) => {
    const read = gateReading(program);
    expect(await read(JSON.stringify(report))).toMatchObject({ status, hits: expect.any(Array) });
    await survives(damagedJson(report), async (bytes) => {
      const record = await read(bytes);
      expect(schemaFaults(gateRecordSchema, record)).toEqual([]);
      expect(record.summary).not.toMatch(ENGINE_FAULT);
      expect(record.summary).not.toContain("The gate could not finish");
      if (exitCode === 1) expect(record.status).not.toBe("PASS");
    });
  },
);

it.each([
  ["npm", "fails and names no advisory", { metadata: {}, vulnerabilities: {} }],
  ["bandit", "does not grade a result", { errors: [], results: [banditIssue] }],
  [
    "stryker",
    "left a mutant untested",
    { files: { a: { mutants: ["Killed", "Pending"].map((status) => ({ ...mutant, status })) } } },
  ],
])("a gate blocks when %s %s", async (program, _, report) => {
  expect((await gateReading(program)(JSON.stringify(report))).status).toBe("BLOCKED");
});
