import { expect, test } from "vitest";
import { evaluationDocument } from "../../../src/drills/eval/document.js";
import { overlaps } from "../../../src/drills/eval/places.js";
import { scoresOf } from "../../../src/drills/eval/scores.js";

const at = (from, to = from, side = "new", file = "a.js") => ({ file, side, lines: [from, to] });

const RENAMED = {
  path: "a.js",
  old_path: "old.js",
  hunks: [
    { old_start: 1, old_lines: 0, new_start: 1, new_lines: 10 },
    { old_start: 10, old_lines: 8, new_start: 20, new_lines: 0 },
  ],
};

test.each([
  ["inside it", at(21), at(20, 22), true],
  ["two lines off", at(24), at(20, 22), true],
  ["three lines below", at(25), at(20, 22), false],
  ["three lines above", at(15, 17), at(20, 22), false],
  ["in another file", at(21, 21, "new", "b.js"), at(20, 22), false],
  ["with no line", at(0), at(1), false],
  ["on code that was removed there", at(12, 13, "old", "old.js"), at(20, 22), true],
  ["on an old line that has moved away", at(2, 2, "old"), at(2), false],
  ["on an old line that has moved there", at(30, 30, "old"), at(34), true],
])("a finding %s: whether it matches the label", (_, finding, label, expected) => {
  expect(overlaps(finding, label, [RENAMED])).toBe(expected);
});

const raised = (role, labels, fate = "open") => ({ role, labels, fate });
const seat = (role) => ({ role, model: `scripted/${role}`, cost_usd: 0.1, cost_unknown_calls: 1, duration_ms: 5 });
const result = (truth, differences) => ({
  truth,
  labels: truth === "defective" ? [at(1)] : [],
  incomplete: null,
  verdict: "BLOCKED",
  findings: [],
  gate_stops: [],
  seats: [seat("security"), seat("correctness")],
  cost_usd: 0.2,
  cost_unknown_calls: 2,
  duration_ms: 10,
  ...differences,
});

const scores = scoresOf([
  result("defective", { findings: [raised("security", [0]), raised("correctness", [0])] }),
  result("defective", { findings: [raised("security", [0], "dismissed")], verdict: "PASS" }),
  result("defective", { findings: [raised("correctness", [])] }),
  result("defective", { gate_stops: ["secrets"], verdict: "FAIL" }),
  result("sound", { findings: [raised("security", [], "dismissed")], verdict: "PASS" }),
  result("sound", { gate_stops: ["change-indicators"] }),
  result("unlabelled", { verdict: "PASS", duration_ms: 30 }),
  result("defective", { incomplete: { cause: "router" }, verdict: null, duration_ms: 99 }),
  result("sound", { incomplete: { cause: "waiting" }, verdict: null }),
]);

const counts = (rates) => Object.values(rates).map(({ count, of }) => `${count}/${of}`);

test("the panel's recall, stops, unmatched findings and false blocks leave out gates and incomplete trials", () => {
  expect(counts(scores.panel.before_triage)).toEqual(["2/4", "3/4", "2/5", "1/2"]);
  expect(counts(scores.panel.after_triage)).toEqual(["1/4", "2/4", "1/3", "0/2"]);
  expect(scores.panel.after_triage.false_blocks.interval.high).toBeCloseTo(0.658, 3);
});

test("a seat is scored on its own findings", () => {
  expect(scores.seats.map(({ role, after_triage }) => [role, ...counts(after_triage)])).toEqual([
    ["security", "1/4", "1/4", "0/1", "0/2"],
    ["correctness", "1/4", "2/4", "1/2", "0/2"],
  ]);
});

test("a gate's stops are counted apart, and with the panel's in the verdict", () => {
  expect(counts(scores.gates)).toEqual(["1/4", "1/2"]);
  expect(counts(scores.verdict)).toEqual(["3/4", "1/2"]);
});

test("an incomplete trial counts toward cost, and not toward time", () => {
  expect(scores.panel).toMatchObject({ cost_usd: 1.8, duration_ms: { median: 10, most: 30 } });
  expect(scores.seats[0].cost_usd).toBe(0.9);
});

test("the median of an even number of cases lies between the middle two", () => {
  const timed = [1000, 9000].map((duration_ms) => result("sound", { duration_ms }));
  expect(scoresOf(timed).panel.duration_ms).toEqual({ median: 5000, most: 9000 });
});

test("calls of unknown price never read as free", () => {
  const evaluation = {
    mode: "live",
    source: {},
    complete: true,
    counts: { complete: 7 },
    notes: [],
    cases: [],
    scores,
  };
  const lines = evaluationDocument(evaluation).map(({ text }) => text);
  expect(lines.join("\n")).toMatch(/\$1.80 in all, and unknown for 18 calls.*\$0.90 in all, and unknown for 9 calls/s);
});
