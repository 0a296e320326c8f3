import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { renderTrendsPage } from "../../src/reports/trends/page.js";
import { startProgram } from "../support/project.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";
import { trendsOf, writeHistory, writeRun } from "../trends/history.js";
import { checkPage, HOSTILE, withHostileText } from "./pages.js";

const pageOf = ({ files }) => readFileSync(files.html, "utf8");

const cellsOf = (page, label) =>
  page.$$eval(`table[aria-label^="${label}"] tbody tr`, (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );

describe("the trends page", () => {
  it("shows hostile text from the runs, their folders and the stamp as text", async () => {
    const root = scratchFolder();
    const [damaged, altered, renamed] = writeHistory(root, 8, 3, (run) => {
      for (const { subject } of [run.record, run.files["change.json"]]) subject.branch = HOSTILE;
      run.decide(Object.assign(run.raise("security"), { model: HOSTILE }).id, "confirmed");
    });
    const name = HOSTILE.replaceAll("/", "").slice(0, 200);
    writeFileSync(join(damaged, "run.json"), HOSTILE);
    writeFileSync(join(altered, name), "");
    renameSync(renamed, join(root, name));
    const page = await checkPage(pageOf(await trendsOf(root, { stamp: HOSTILE })), { hostile: true });

    expect(await page.innerText("#models figure")).toContain("<script data-planted>");
    expect((await cellsOf(page, "Runs that")).map((cells) => cells[2].replace(/\W/g, ""))).toEqual([
      "altered",
      "damaged",
    ]);
  });

  it("shows hostile text in every field of its data as text", async () => {
    const root = scratchFolder();
    rmSync(join(writeHistory(root, 30, 10)[0], "verdict.json"));
    const summary = await trendsOf(root, { stamp: "Nightly" });
    summary.runs.at(-1).note = "A note";
    const keep = (_, key) => ["state", "period", "start"].includes(key);
    await checkPage(renderTrendsPage(withHostileText(summary, keep)), { hostile: true });
  });

  it("has a rate for one run, and none when no run counts", async () => {
    const root = scratchFolder();
    const run = writeRun(root, 0);
    const one = await checkPage(pageOf(await trendsOf(root)));
    expect(await one.innerText(".figures")).toMatch(/Pass rate\s+100%\s+1 of 1 run/);

    rmSync(join(run, "verdict.json"));
    const none = await checkPage(pageOf(await trendsOf(root)));
    expect(await none.innerText("main")).toContain("there is no pass rate");
    expect(await none.innerText("main")).not.toMatch(/PASS|%/);
  });

  it("lists 1,000 runs, and draws each chart to the numbers in its table", async () => {
    const root = scratchFolder();
    writeHistory(root, 1000, 200);
    const summary = await trendsOf(root);
    const page = await checkPage(pageOf(summary));
    expect(await cellsOf(page, "Runs")).toHaveLength(1000);

    for (const [id, label, series] of [
      ["verdicts", "Verdicts", 3],
      ["findings", "New findings", 3],
      ["cost", "Cost", 1],
    ]) {
      const cells = (await cellsOf(page, label)).flatMap((row) => row.slice(1, 1 + series));
      const values = cells.map((cell) => Number(cell.replace("$", ""))).filter(Boolean);
      const heights = await page.$$eval(`#${id} .plot rect`, (bars) => bars.map((bar) => bar.getBBox().height));
      const scale = Math.max(...heights) / Math.max(...values);
      expect(values.length).toBeGreaterThan(20);
      expect(heights).toEqual(values.map((value) => expect.closeTo(value * scale, 0)));
      const textures = await page.$$eval(`#${id} pattern`, (all) => all.map((one) => one.lastElementChild.tagName));
      expect(new Set(textures).size).toBe(series);
    }
  });
});

it("the program counts the Python tool's runs by the verdicts that it gave", async () => {
  const root = join(process.env.AR_TEST_DATA, "python-runs");
  const args = ["trends", root, "--out-dir", "site", "--stamp", "Nightly", "--json"];
  const { code, stdout } = await startProgram(args, { cwd: scratchFolder(), env: cleanEnvironment() }).result;
  const expected = readFileSync(join(root, "expected.tsv"), "utf8").trim().split("\n").slice(1);
  const summary = JSON.parse(stdout);

  expect(code).toBe(0);
  expect(summary.runs.map(({ run, verdict }) => [run, verdict]).sort()).toEqual(
    expected.map((row) => row.split("\t").slice(0, 2)).sort(),
  );
  expect(pageOf(summary)).toContain("Nightly");
});
