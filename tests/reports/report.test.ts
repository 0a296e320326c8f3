import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { FORMATS } from "../../src/reports/formats.js";
import { report } from "../../src/workflow/report.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { Format1Run, hostIn, snapshotOf } from "../format1/support.js";
import { startProgram } from "../support/project.js";
import { goodRun } from "../support/records.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";

function concluded(draft = goodRun()) {
  const run = conclude(draft.store(), null).run_dir;
  const host = hostIn(scratchFolder());
  return { run, cwd: host.cwd, report: (options) => report({ run, format: "markdown", ...options }, host) };
}

const edit = (file, change) => writeFileSync(file, change(readFileSync(file, "utf8")));

describe("report", () => {
  it("prints or writes a blocked review, exits 0 and leaves the run as it was", async () => {
    const draft = goodRun();
    draft.raise("security");
    const { run: run_dir, cwd } = concluded(draft);
    const cli = (args) => startProgram(args, { cwd, env: cleanEnvironment() }).result;
    const before = snapshotOf(run_dir);
    const [printed, written] = await Promise.all([
      cli(["report", run_dir, "--format", "markdown"]),
      cli(["report", run_dir, "--format", " CodeQuality", "--out", "new/folder/quality.json"]),
    ]);
    expect(printed).toEqual({ code: 0, stdout: before["verdict.md"], stderr: "" });
    expect(written).toMatchObject({ code: 0, stdout: expect.stringContaining("a BLOCKED run") });
    expect(JSON.parse(readFileSync(join(cwd, "new/folder/quality.json"), "utf8"))).toMatchObject([
      { check_name: "verdict/blocked" },
      { check_name: "panel/security", location: { path: "refund.js", lines: { begin: 3 } } },
    ]);
    expect(snapshotOf(run_dir)).toEqual(before);
  });

  it.each([undefined, "html5", "constructor"])("lists the formats when given %j", async (format) => {
    await expect(report({ format }, hostIn(scratchFolder()))).rejects.toThrow(/--format one of markdown, sarif/);
  });

  it("writes into no run, by whatever path, nor over a folder", async () => {
    const { run, cwd, report } = concluded();
    const others = [concluded().run, new Format1Run().dir];
    symlinkSync(run, join(cwd, "link"));
    symlinkSync(join(run, "verdict.md"), join(cwd, "link.md"));
    const before = [run, ...others].map(snapshotOf);
    for (const out of [join(run, "a/b.md"), "link/new.md", "link.md", ...others.map((dir) => join(dir, "x.md"))]) {
      await expect(report({ out })).rejects.toThrow(/is inside the run/);
    }
    for (const out of ["", "link"]) await expect(report({ out })).rejects.toThrow(/is a folder/);
    expect([run, ...others].map(snapshotOf)).toEqual(before);
  });

  it("writes beside a run.json that is the project's own", async () => {
    const { cwd, report } = concluded();
    mkdirSync(join(cwd, "config"));
    writeFileSync(join(cwd, "config/run.json"), "{}");
    const { out, text } = await report({ out: "config/report.md" });
    expect(readFileSync(out, "utf8")).toBe(text);
  });

  it.each([
    ["an edited record", /does not match its records.*unit\.json/, "gates/unit.json", (text) => `${text} `],
    ["a verdict that was cut short", /does not match its records.*cannot be read/, "verdict.json", () => "{"],
    ["no verdict", /No verdict has been written/, "verdict.json", null],
  ])("shows no PASS for a run with %s", async (_, says, path, change) => {
    const { run, report } = concluded();
    expect(await report()).toMatchObject({ verdict: "PASS", warning: null });
    if (change) edit(join(run, path), change);
    else rmSync(join(run, path));
    for (const format of Object.keys(FORMATS)) {
      const warning = expect.stringMatching(says);
      expect(await report({ format })).toMatchObject({ verdict: "BLOCKED", warning, text: warning });
    }
  });

  it("reports the FAIL behind a verdict.json that was edited to PASS", async () => {
    const draft = goodRun();
    draft.gate("unit", { status: "FAIL", exit_code: 1 });
    const { run, report } = concluded(draft);
    edit(join(run, "verdict.json"), (text) => text.replace('"FAIL"', '"PASS"'));
    expect(await report()).toMatchObject({ verdict: "FAIL", warning: expect.stringContaining("(PASS)") });
  });

  it("renders a run of format 1, and says when the date has overtaken its verdict", async () => {
    const run = new Format1Run().raise({ title: "Too much", file: "pay.py", line: 4 }).stamp("BLOCKED");
    const { text, warning } = await report({ format: "codequality" }, run.host);
    expect(warning).toBeNull();
    expect(JSON.parse(text)[1].location).toEqual({ path: "pay.py", lines: { begin: 4 } });

    run.accept("2026-02-15").stamp("PASS");
    expect(await report({ format: "junit" }, run.host)).toMatchObject({
      verdict: "FAIL",
      warning: expect.stringContaining("today they give FAIL"),
    });
  });
});
