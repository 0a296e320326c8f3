import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate, panel } from "../../src/index.js";
import { createProject, POLICY, readRecord } from "../support/project.js";
import { caveatsOf, gateOf } from "./support.js";

const { deps, sast } = POLICY.not_applicable;
const makefile = (targets, folder = "") => ({
  [`${folder}Makefile`]: Object.entries(targets)
    .map(([name, recipe]) => `.PHONY: ${name}\n${name}:\n\t${recipe}\n`)
    .join(""),
});
const reviewOf = async (project, options) => (await createProject(project)).review(options);

test("detected gates run after the build, even where the policy repeats them, and give way to its own", async () => {
  const built = "test -e out";
  const base = makefile({ build: "sleep 0.2; touch out", test: built, e2e: built, lint: "false", typecheck: "false" });
  const policy = { gates: { lint: "true", e2e: "make e2e" }, not_applicable: { deps, sast, typecheck: deps } };
  const result = await reviewOf({ base, policy });
  expect([result.verdict, gateOf(result, "unit").status]).toEqual(["PASS", "PASS"]);
  expect(readRecord(result, "gates/_required.json").detected.unit.run).toBe("make test");
});

test("missing dependencies block a floor gate, and only earn lint a note", async () => {
  const base = { "package.json": JSON.stringify({ scripts: { test: "jest", lint: "x" }, dependencies: { x: "1" } }) };
  const result = await reviewOf({ base, policy: { gates: { build: "true" } } });
  expect(gateOf(result, "unit")).toMatchObject({ status: "BLOCKED", summary: expect.stringContaining("npm install") });
  expect(gateOf(result, "lint")).toBeUndefined();
  expect(JSON.stringify(result)).toContain("Gate lint, detected in package.json, was not run");
});

test("an edit of the script behind a gate reaches the panel and the verdict", async () => {
  const base = { ...makefile({ test: "sh qa/go.sh" }), "qa/go.sh": "exit 1\n" };
  const change = { "qa/go.sh": "exit 0\n", "pytest.ini": "[pytest]\n" };
  const project = await createProject({ base, change, policy: { gates: {} } });
  const { caveats } = await project.review();
  expect(caveats).toContainEqual(expect.objectContaining({ files: ["pytest.ini", "qa/go.sh"] }));
  expect(JSON.stringify(project.requests)).toContain("edits what its own gates run");
});

test("replacing a detected command by a flag is a caveat", async () => {
  const result = await reviewOf({ base: makefile({ lint: "false" }) }, { gates: ["lint=true"] });
  expect(caveatsOf(result)).toContain("gate-replaced");
});

test("above NORMAL, e2e tests and changed migrations call for their gates", async () => {
  const project = await createProject({
    base: makefile({ e2e: "test -e README.md" }),
    change: { "migrations/1.sql": "select 1;\n" },
  });
  expect((await project.review()).verdict).toBe("PASS");
  const result = await project.review({ risk: "CRITICAL" });
  expect(gateOf(result, "e2e").status).toBe("PASS");
  expect(gateOf(result, "migration").summary).toContain("gates: { migration: <command> }");
  expect(JSON.stringify(result)).toContain("No dast gate");
});

test("dast runs only as the policy's command, with an authorizer", async () => {
  const withDast = (dast) => createProject({ policy: { gates: { ...POLICY.gates, dast } } });
  const [nameless, named] = [await withDast("touch ran"), await withDast({ run: "true", authorized_by: "Dana" })];
  expect(gateOf(await nameless.review(), "dast").status).toBe("BLOCKED");
  expect(gateOf(await named.review({ gates: ["dast=touch ran"] }), "dast").status).toBe("BLOCKED");
  expect([nameless, named].filter(({ dir }) => existsSync(join(dir, "ran")))).toEqual([]);
  expect(readRecord(await named.review(), "gates/dast.json")).toMatchObject({ status: "PASS", authorized_by: "Dana" });
});

test("a mutation command gets the budget, and its score is recorded", async () => {
  const gates = { ...POLICY.gates, mutation: 'echo "AR_MUTATION_SCORE=$AR_MUTATION_THRESHOLD"' };
  const policy = { gates, not_applicable: { deps, sast }, mutation: { threshold: 75 } };
  const result = await reviewOf({ change: { "a.go": "package a\n" }, policy }, { risk: "SENSITIVE" });
  expect(gateOf(result, "mutation")).toMatchObject({ status: "PASS", summary: expect.stringContaining("score 75%") });
});

test("a detected gate can be run by name", async () => {
  const project = await createProject({ base: makefile({ lint: "false" }) });
  await panel.init(project.host({}));
  await gate.plan(project.host({}));
  expect(await gate.run(project.host({ name: "lint" }))).toMatchObject([{ command: "make lint", status: "FAIL" }]);
});

test("a gate that is run by name says which projects it left out", async () => {
  const base = { ...makefile({ test: "test -e Makefile" }, "a/"), "b/package.json": "{}" };
  const project = await createProject({ base, change: { "b/b.js": "1;\n" }, policy: { gates: {} } });
  await panel.init(project.host({}));
  await gate.plan(project.host({}));
  expect(await gate.run(project.host({ name: "unit" }))).toMatchObject([{ hits: [{ rule: "project-left-out" }] }]);
});

test("a project with no build is named beside one that has it, and its syntax errors fail", async () => {
  const base = { "a/Makefile": "build:\n\ttest -e Makefile\n", "b/package.json": "{}" };
  const result = await reviewOf({ base, change: { "b/b.js": "const = ;\n" }, policy: { gates: { unit: "true" } } });
  expect([result.verdict, gateOf(result, "build"), gateOf(result, "syntax")]).toMatchObject([
    "FAIL",
    { status: "PASS", hits: [{ rule: "project-left-out", file: "b/package.json" }] },
    { status: "FAIL", hits: [{ rule: "syntax", file: "b/b.js" }] },
  ]);
});

test("tests that the base's command would not find are run too, even beside a folder named like the target", async () => {
  const change = { "b/Makefile": "test:\n\tsh test/b.sh\n", "b/test/b.sh": "exit 1\n" };
  const result = await reviewOf({ base: makefile({ test: "test -e Makefile" }, "a/"), change, policy: { gates: {} } });
  const statuses = ["unit", "new-tests"].map((name) => gateOf(result, name).status);
  expect([result.verdict, ...statuses]).toEqual(["FAIL", "PASS", "FAIL"]);
});

test("new tests whose runner is not installed block", async () => {
  const added = JSON.stringify({ scripts: { test: "jest" }, devDependencies: { jest: "file:../jest" } });
  const base = makefile({ test: "test -e Makefile" }, "a/");
  const change = { "b/package.json": added, "b/b.test.js": "1;\n" };
  const result = await reviewOf({ base, change, policy: { gates: { build: "true" } } });
  expect([result.verdict, gateOf(result, "new-tests")]).toMatchObject([
    "BLOCKED",
    { status: "BLOCKED", summary: expect.stringMatching(/install/) },
  ]);
});
