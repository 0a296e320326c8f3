import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { runCommandGate } from "../../src/gates/command.js";
import { scannerNeeds } from "../../src/gates/scanner/needs.js";
import { changeOf, manifest, places, result, runGate, runWithoutGit, sarif, standIn } from "./scanner-support.js";
import { gateHost } from "./support.js";

describe("a gate's SARIF file", () => {
  function run(report, command = "cp prepared out.sarif", stale = false) {
    const host = gateHost();
    writeFileSync(join(host.cwd, stale ? "out.sarif" : "prepared"), `\uFEFF${JSON.stringify(report)}`);
    return runCommandGate({ name: "Lint", command, sarif: "out.sarif" }, host);
  }

  it("turns results into hits, and an error fails a command that passed", async () => {
    const record = await run(sarif([result("r1", "src/a%20b.js", 3), result("r2", "./c.js", 1, "warning")]));
    expect(places(record)).toEqual(["r1 src/a b.js:3", "r2 c.js:1"]);
    expect(record).toMatchObject({
      status: "FAIL",
      hits: [{ id: expect.stringMatching(/^lint-/) }, { severity: "medium" }],
    });
  });

  it("passes when clean, but never clears a failed command", async () => {
    expect((await run(sarif([]))).status).toBe("PASS");
    const failed = await run(sarif([result("r1", "a.js", 1)]), "cp prepared out.sarif; exit 3");
    expect(failed).toMatchObject({ status: "FAIL", exit_code: 3, hits: [{ effect: "PASS" }] });
  });

  it.each([
    ["absent", sarif([]), "true"],
    ["stale", sarif([]), "true", true],
    ["not SARIF", {}],
    ["without results", { runs: [{}] }],
    ["from a failed scan", { runs: [{ results: [], invocations: [{ executionSuccessful: false }] }] }],
  ])("blocks when it is %s", async (_, ...how) => {
    expect((await run(...how)).status).toBe("BLOCKED");
  });
});

describe("scanner gates", () => {
  it("pass with no scanner when the change has nothing of their kind", async () => {
    const { run } = await changeOf({ "a.py": "x = 1\n" }, { "README.md": "Hello\n", "a.py": null });
    for (const gate of ["deps", "sast", "iac", "ai-defects"]) expect((await run(gate)).status).toBe("PASS");
  });

  it("block with the install line that scannerNeeds gives", async () => {
    const files = { "Cargo.lock": "version = 3\n", "a.py": "x = 1\n", Dockerfile: "FROM scratch\n" };
    const { run, input } = await changeOf({}, files);
    const needs = scannerNeeds(Object.keys(files), input.tools);
    expect(needs.map(({ gate, found }) => [gate, found])).toEqual([
      ["deps", null],
      ["sast", null],
      ["iac", null],
    ]);
    for (const { gate, install } of needs) {
      expect(await run(gate)).toMatchObject({ status: "BLOCKED", summary: expect.stringContaining(install) });
    }
  });

  it.each([
    ["notes.md", "PASS", "Nothing to mutate"],
    ["a.js", "BLOCKED", "npm install --save-dev @stryker-mutator/core"],
    ["a.go", "BLOCKED", "gates: { mutation: <command> }"],
  ])("leave the mutation of %s %s when Stryker is not installed", async (path, status, summary) => {
    const record = await runWithoutGit("mutation", {}, { [path]: "1\n" });
    expect(record).toMatchObject({ status, summary: expect.stringContaining(summary) });
  });

  it("block a new dependency that no lockfile holds", async () => {
    const record = await runWithoutGit(
      "deps",
      { "package.json": manifest({ a: "1" }) },
      { "package.json": manifest({ a: "1", b: "1" }) },
    );
    expect(record).toMatchObject({ status: "BLOCKED", hits: [{ title: "b is in no lockfile" }] });
  });

  it("block a scanner that crashes after writing a clean report", async () => {
    const { bin } = standIn("semgrep", "--output", sarif([]), 2);
    expect((await runWithoutGit("sast", {}, { "a.rs": "fn main() {}\n" }, { bin })).status).toBe("BLOCKED");
  });

  it("do not run a scanner from a folder that the change edits", async () => {
    const { input, run } = await changeOf({}, { "a.py": "x = 1\n", "venv/bin/ruff": "#!/bin/sh\n" });
    input.tools.find = (name) => (name === "ruff" ? join(input.tools.root, "venv/bin/ruff") : null);
    expect((await run("sast")).summary).toContain("The change edits venv");
  });

  it.each(["opengrep", "semgrep"])("count only what %s finds on changed lines", async (name) => {
    const results = [result("old", "a.rs", 1), result("new", "a.rs", 2), result("unsure", "a.rs", 2)];
    const { bin, call } = standIn(
      name,
      "--output",
      sarif(results, [{ id: "unsure", properties: { tags: ["LOW CONFIDENCE"] } }]),
    );
    const record = await runGate("sast", { "a.rs": "one\n" }, { "a.rs": "one\ntwo\n", ".semgrep.yml": "" }, { bin });
    expect(record).toMatchObject({ status: "FAIL", hits: [{ rule: "new", effect: "FAIL" }, { severity: "low" }] });
    expect(call()).toEqual({ args: expect.arrayContaining(["--disable-nosem"]), files: [".semgrepignore", "a.rs"] });
  });

  it("read gosec's issues, and block on code that it could not compile", async () => {
    const issue = { file: "a.go", line: "1-2", rule_id: "G402", details: "TLS", severity: "HIGH", confidence: "HIGH" };
    const scan = (Issues, errors) =>
      runWithoutGit(
        "sast",
        {},
        { "a.go": "package a\n" },
        standIn("gosec", "-out", { Issues, "Golang errors": errors, Stats: { files: 1 } }),
      );
    expect((await scan([issue], {})).status).toBe("FAIL");
    expect((await scan([], { "a.go": [{ error: "undefined: x" }] })).status).toBe("BLOCKED");
  });

  it.each([
    ["BLOCKED", "plum"],
    ["FAIL", ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_")],
  ])("leave secrets %s when gitleaks crashes", async (status, text) => {
    const { bin } = standIn("gitleaks", "--report-path", sarif([]), 2);
    const record = await runWithoutGit("secrets", { "a.txt": "old\n" }, { "a.txt": `${text}\n` }, { bin });
    expect(record).toMatchObject({ status, summary: expect.stringContaining("gitleaks did not finish") });
  });

  it("add what gitleaks finds, without its value or the change's settings", async () => {
    const { bin, call } = standIn(
      "gitleaks",
      "--report-path",
      sarif([result("vendor-key", "a.txt", 1), result("vendor-key", "a.txt", 2)]),
    );
    const record = await runGate(
      "secrets",
      { "a.txt": "old\n" },
      { "a.txt": "old\nplum\n", ".gitleaks.toml": "#\n" },
      { bin },
    );
    expect([record.status, ...places(record)]).toEqual(["FAIL", "gitleaks-vendor-key a.txt:2"]);
    expect(JSON.stringify(record)).not.toContain("plum");
    expect(call().files).toEqual(["a.txt"]);
  });
});
