import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { ROLES } from "../../../src/domain/tiers.js";
import { pickCases } from "../../../src/drills/eval/cases.js";
import { corpusSource, loadPairs, SPLITS } from "../../../src/drills/eval/corpus.js";
import { bundledExamples } from "../../../src/drills/examples.js";
import { scratchFolder } from "../../support/repository.js";
import { PAIR } from "./pair.js";

describe("the bundled corpus", () => {
  const pairs = loadPairs(bundledExamples("corpus"));
  const valuesOf = (field) => new Set(pairs.map((pair) => pair[field]));

  test("has 15 pairs or more, in three languages, six roles and both splits, all model-labelled", () => {
    expect(pairs.length).toBeGreaterThanOrEqual(15);
    expect(valuesOf("language").size).toBeGreaterThanOrEqual(3);
    expect(valuesOf("role")).toEqual(new Set(ROLES));
    expect(valuesOf("split")).toEqual(new Set(SPLITS));
    expect(valuesOf("labelled_by")).toEqual(new Set(["model"]));
  });

  test.each(pairs)("the twins of $id differ inside the labelled lines", ({ base, defective, sound, defect }) => {
    const [from, to] = defect.lines;
    const labelled = defective[defect.file].split("\n").slice(from - 1, to);
    expect(`\n${{ ...base, ...sound }[defect.file]}`).not.toContain(`\n${labelled.join("\n")}\n`);
  });
});

function corpusOf(files, split?) {
  const dir = scratchFolder();
  for (const [name, pair] of Object.entries(files)) {
    writeFileSync(join(dir, name), typeof pair === "string" ? pair : stringify(pair));
  }
  return corpusSource(dir, "mine", split);
}

test("a pair gives two cases of one group, and only the defective one has a label", () => {
  expect(corpusOf({ "limit.yaml": PAIR }).cases).toMatchObject([
    { id: "limit/defective", group: "limit", labels: [{ lines: [2, 2] }], fixture: { change: PAIR.defective } },
    { id: "limit/sound", group: "limit", labels: [], fixture: { change: PAIR.sound } },
  ]);
});

test("a pair with a BOM, CRLF, other letter cases and its lines as a range reads the same", () => {
  const typed = stringify({ ...PAIR, split: "Held-Out", defect: { ...PAIR.defect, lines: "2-2" } }).replace(
    "\nbase:",
    "\nBase:",
  );
  const saved = `\uFEFF${typed.replaceAll("\n", "\r\n")}`;
  expect(corpusOf({ "a.YML": saved }, "held_out").cases).toEqual(corpusOf({ "a.yaml": PAIR }).cases);
});

test("a file keeps its leading blank lines, and null deletes one", () => {
  const defective = { "limit.js": `\n${PAIR.defective["limit.js"]}`, "README.md": null };
  expect(corpusOf({ "a.yaml": { ...PAIR, defective } }).cases[0].fixture.change).toEqual(defective);
});

test.each([
  [{ role: "speed" }, '"role" must be one of'],
  [{ message: undefined }, "'message'"],
  [{ defects: 1 }, 'Did you mean "defect"'],
  [{ base: { "../up.js": "" } }, '"base" cannot be used: git cannot hold a file at "../up.js"'],
  [{ base: { "/top.js": "" } }, 'git cannot hold a file at "/top.js"'],
  [{ base: { "limit.js/a.js": "" } }, '"defective" cannot be used: limit.js would be both a file and a folder'],
  [{ sound: { ".git/config": "" } }, '"sound" cannot be used: git cannot hold a file at ".git/config"'],
  [{ sound: PAIR.base }, '"sound" changes nothing'],
  [{ sound: PAIR.defective }, '"sound" leaves limit.js as it is'],
  [{ defect: { ...PAIR.defect, file: "other.js" } }, '"defect.file" is other.js'],
  [{ defect: { ...PAIR.defect, lines: [2, 9] } }, '"defect.lines" must be [from, to], in order, within 1 to 3'],
  [{ defect: { ...PAIR.defect, lines: [2] } }, '"defect.lines" must'],
])("a broken pair names its file and field: %j", (differences, fault) => {
  const load = () => corpusOf({ "broken.yaml": { ...PAIR, ...differences } });
  expect(load).toThrow("broken.yaml: ");
  expect(load).toThrow(fault);
});

test("a split or an id picks cases, and one that picks none is refused", () => {
  const files = { "a.yaml": PAIR, "b.yaml": { ...PAIR, split: "held_out" } };
  const idsIn = ({ cases }) => cases.map(({ id }) => id);
  expect(idsIn(corpusOf(files, "held_out"))).toEqual(["b/defective", "b/sound"]);
  expect(idsIn(pickCases(corpusOf(files), ["A ", "b/sound"]))).toEqual(["a/defective", "a/sound", "b/sound"]);
  expect(() => pickCases(corpusOf(files), ["b/suond"])).toThrow('Did you mean "b/sound"?');
  expect(() => corpusOf({ "a.yaml": PAIR }, "held_out")).toThrow('no pair with "split: held_out"');
});
