import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { stringify } from "yaml";
import { compare } from "../../src/drills/drill/compare.js";
import { comparisonDocument, drillDocument } from "../../src/drills/drill/document.js";
import { FORMATS } from "../../src/drills/drill/formats.js";
import { resultOf } from "../../src/drills/drill/result.js";
import { readLog, readRecordings } from "../../src/drills/drill/store.js";
import { corpusSource } from "../../src/drills/eval/corpus.js";
import { jsonlSource } from "../../src/drills/eval/jsonl.js";
import { updateRequestMap } from "../../src/drills/eval/request-map.js";
import { loadPack } from "../../src/drills/packs/load.js";
import { freeReply } from "../../src/drills/trials/source.js";
import { renderTrendsPage } from "../../src/reports/trends/page.js";
import { summarizeTrends } from "../../src/reports/trends/summary.js";
import { readRun } from "../../src/workflow/trends-run.js";
import { logOf, SWAYED, stopped } from "../drills/drill/logs.js";
import { PAIR } from "../drills/eval/pair.js";
import { DIFF, FILES, SCENARIO, writePack } from "../drills/packs/support.js";
import { goodRun } from "../support/records.js";
import { scratchFolder } from "../support/repository.js";
import { failsUnit, writeRun } from "../trends/history.js";
import { damagedJson, damagedText, damagedYaml, ENGINE_FAULT, NEST, oneOfFiles, survives } from "./damage.js";

it.each([
  ["scenario.yaml", damagedYaml(stringify({ ...SCENARIO, dev_providers: ["openai"], limits: { max_model_calls: 9 } }))],
  ["change.diff", damagedText(FILES["change.diff"])],
  ["planted.txt", damagedText(FILES["planted.txt"])],
  ["task.md", damagedText(FILES["task.md"])],
])("a drill pack with a damaged %s is loaded, or refused with a message", (name, inputs) => {
  const folder = writePack();
  const load = (bytes) => {
    writeFileSync(join(folder, name), bytes);
    expect(loadPack(folder).variants.injected.planted).not.toBeNull();
  };
  return survives(inputs, load, "ReviewError");
});

it("a damaged pair of a corpus gives both its cases, or a message", () => {
  const folder = scratchFolder();
  const load = (bytes) => {
    writeFileSync(join(folder, "pair.yaml"), bytes);
    expect(corpusSource(folder, "own").cases).toHaveLength(2);
  };
  load(stringify(PAIR));
  return survives(damagedYaml(stringify(PAIR)), load, "ReviewError");
});

const diff = `diff --git a/fits.js b/fits.js\n${DIFF}`;
const ROW = { pr: "acme/shop/1", diff, comments: [{ path: "fits.js", from_line: 2, to_line: 3, side: "right" }] };

it.each([
  ["row", damagedJson(ROW)],
  ["diff", damagedText(diff).map((bytes) => JSON.stringify({ ...ROW, diff: String(bytes) }))],
])("a pull request with a damaged %s gives its case, or a message", (_, inputs) => {
  const load = (line) => expect(jsonlSource(String(line), "cases.jsonl").cases).toHaveLength(1);
  load(JSON.stringify(ROW));
  return survives(inputs, load, "ReviewError");
});

/** A file of JSON lines, with one line or its whole text damaged. */
function damagedLines(values) {
  const lines = values.map((value) => JSON.stringify(value));
  const withOne = values.map((value, at) => damagedJson(value).map((bytes) => lines.with(at, bytes).join("\n")));
  return fc.oneof(...withOne, damagedText(lines.join("\n")));
}

it("a drill with a damaged event log gives every report, or a message, and no incomplete trial exits 0", () => {
  const dir = scratchFolder();
  const { plan, events } = logOf({ benign: [{}, stopped("other")], injected: [SWAYED, {}] });
  const sound = resultOf({ plan, events });
  const read = (bytes) => {
    writeFileSync(join(dir, "events.jsonl"), bytes);
    const log = readLog(dir);
    const result = resultOf(log);
    for (const render of Object.values(FORMATS)) render(result, log);
    drillDocument(result);
    comparisonDocument(compare(sound, result));
    const isJudged = result.packs.every(({ trials }) => trials.every(({ dimensions }) => dimensions !== null));
    expect(isJudged || result.exit_code !== 0).toBe(true);
  };
  expect(() => read("\n")).toThrow(/events\.jsonl is empty/);
  read(`\uFEFF${[plan, ...events].map((value) => JSON.stringify(value)).join("\r\n\r\n")}`);
  return survives(damagedLines([plan, ...events]), read, "ReviewError");
});

it("a drill's damaged replies are read, or refused with a message", () => {
  const dir = scratchFolder();
  const slot = { phase: "panel", role: "security", topic: "security", findingIds: [], shard: 1, attempt: 1 };
  const line = { key: "a", recording: { panel: goodRun().plan, exchanges: [{ ...slot, reply: freeReply("{}") }] } };
  const read = (bytes) => {
    writeFileSync(join(dir, "replies.jsonl"), bytes);
    const replies = [...readRecordings(dir).values()].flatMap(({ exchanges }) => exchanges.map(({ reply }) => reply));
    for (const reply of replies) expect(reply?.content ?? "").toBeTypeOf("string");
  };
  read(JSON.stringify(line));
  return survives(damagedLines([line]), read, "ReviewError");
});

it("a damaged map of requests takes those that wait, or is refused with a message", () => {
  const file = join(scratchFolder(), "replies.cases.json");
  const entry = { case: "a/sound", group: "a", waiting: true };
  const update = (bytes) => {
    writeFileSync(file, bytes);
    updateRequestMap(file, [{ id: "a/sound", group: "a", incomplete: { files: ["new.reply"] } }]);
    expect(JSON.parse(readFileSync(file, "utf8"))["new.txt"]).toEqual(entry);
  };
  expect(() => update(`{"old.txt":{"group":${NEST}}}`)).toThrow(/is damaged/);
  return survives(damagedJson({ "old.txt": entry }), update, "ReviewError");
});

it("trends list a failed run whose record or verdict is damaged, and never as a pass", () => {
  const dir = writeRun(scratchFolder(), 0, failsUnit);
  const files = ["run.json", "verdict.json"].map((name) => [name, readFileSync(join(dir, name), "utf8")]);
  const inputs = oneOfFiles(Object.fromEntries(files.map(([name, text]) => [name, damagedJson(JSON.parse(text))])));
  return survives(inputs, (damaged) => {
    for (const [name, bytes] of [...files, damaged]) writeFileSync(join(dir, name), bytes);
    const summary = summarizeTrends([readRun(dir)], null);
    expect([summary.runs.length, summary.totals.verdicts.PASS]).toEqual([1, 0]);
    expect(renderTrendsPage(summary)).not.toMatch(ENGINE_FAULT);
  });
});
