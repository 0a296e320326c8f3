import { describe, expect, it } from "vitest";
import { sha256 } from "../../src/domain/basics.js";
import { diffIdentity } from "../../src/domain/scope.js";
import { scriptedReview } from "../../src/drills/scripted-router.js";
import { blocked, changedFile, MODELS } from "../support/records.js";
import { goodRun, snapshotWording } from "./wording.js";

snapshotWording();

const role = "security";
const hunks = [
  { old_start: 3, old_lines: 2, new_start: 3, new_lines: 10 },
  { old_start: 50, old_lines: 0, new_start: 58, new_lines: 1 },
];
const span = (first, last) => [{ first, last }];

/** The seat reads these parts, one to a call, and nothing else. */
function readInParts(run, file, parts, seat = role) {
  const { reading } = run.callNamed(seat);
  run.report(seat).calls = parts.map((part, at) => {
    const whole = { path: file.path, diff: diffIdentity(file), removed: [], added: [], ...part };
    const differences = { review: scriptedReview(), reading: { ...reading, files: {}, parts: [whole] } };
    return run.call(`${seat}-${at}`, "panel", seat, MODELS[seat], differences);
  });
  run.remove(`panel/calls/${seat}.json`);
  return run;
}

const runOf = (file, parts, policy = {}) => readInParts(goodRun({ changed: [file], policy }), file, parts);

describe("a file that is read in parts", () => {
  const file = changedFile("a.js", { hunks });
  const parts = [{ removed: span(3, 4), added: span(3, 7) }, { added: [...span(8, 12), ...span(58, 58)] }];

  it("is read once they cover every hunk", () => {
    const { verdict, coverage } = runOf(file, parts).verdict();
    expect(verdict).toBe("PASS");
    expect(coverage.files).toEqual([
      { path: "a.js", status: "added", read_by: coverage.panel.roles_filled, left_out: null, hunks: 2 },
    ]);
  });

  it("blocks on a gap, and names its lines", () => {
    const { reason_codes, reasons, coverage } = runOf(file, parts.slice(1)).verdict();
    const left = { of: "diff", removed: ["3-4"], added: ["3-7"] };
    expect(reason_codes).toEqual([
      blocked("file-unread", { role, files: ["a.js"], lines: [{ file: "a.js", ...left }] }),
    ]);
    expect(reasons).toEqual(["The security seat has not read a.js (lines 3-7; removed lines 3-4)."]);
    expect(coverage.files[0].unread).toEqual([{ role, ...left }]);
  });

  it("names for each seat the lines that it left", () => {
    const run = readInParts(runOf(file, parts.slice(1)), file, parts.slice(0, 1), "correctness");
    expect(run.verdict().reasons).toEqual([
      "The security seat has not read a.js (lines 3-7; removed lines 3-4).",
      "The correctness seat has not read a.js (lines 8-12, 58).",
    ]);
  });

  it("is not read by any part if it has no changed line", () => {
    expect(runOf({ ...file, hunks: [] }, parts).verdict().reasons).toEqual([
      "The security seat has not read a.js (the change to the file itself).",
    ]);
  });

  it("gains nothing from a call that was not accepted, or a part of another diff", () => {
    const run = runOf(file, parts);
    run.callNamed(`${role}-1`).outcome = "truncated";
    expect(run.reasons()).toMatchObject([{ lines: [{ added: ["8-12", "58"] }] }]);
    expect(runOf(file, [parts[0], { ...parts[1], diff: "earlier" }]).reasons()).toEqual(run.reasons());
  });

  it("must be read whole, not by its hunks, if it comes from an excluded folder", () => {
    const moved = { ...file, status: "renamed", old_path: "dist/a.js" };
    const whole = [{ added: span(1, 90), stand_in: { kind: "whole_file", lines: 90, sha256: "x" } }];
    expect(runOf(moved, parts, { exclude: ["dist/**"] }).reasons()).toMatchObject([{ code: "file-unread" }]);
    expect(runOf(moved, whole, { exclude: ["dist/**"] }).reasons()).toEqual([]);
    expect(runOf(moved, whole).reasons()).toMatchObject([{ code: "file-unread" }]);
  });
});

describe("a list of packages", () => {
  const file = changedFile("web/yarn.lock", { hunks });
  const stand_in = { kind: "package_list", lines: 4, sha256: "x" };
  const parts = [span(1, 2), span(3, 4)].map((added) => ({ added, stand_in }));

  it("stands for its lockfile, under that rule", () => {
    const { verdict, coverage } = runOf(file, parts).verdict();
    expect([verdict, coverage.files[0].left_out]).toEqual(["PASS", "lockfile"]);
  });

  it("must be read to its end, and two lists do not add up", () => {
    const other = { ...parts[1], stand_in: { ...stand_in, sha256: "y" } };
    expect(runOf(file, [parts[0], other]).verdict().reasons).toEqual([
      "The security seat has not read web/yarn.lock (lines 3-4 of its list of packages).",
    ]);
  });

  it("counts once it is finished, though the seat had begun on the diff", () => {
    expect(runOf(file, [{ added: span(3, 7) }, ...parts]).reasons()).toEqual([]);
  });

  it.each([{ path: "a.js" }, { new_mode: "100755" }])("stands for no file with %j", (differences) => {
    expect(runOf({ ...file, ...differences }, parts).reasons()).toMatchObject([{ code: "file-unread" }]);
  });
});

it.each([
  [6, []],
  [7, [blocked("context-unread", { role })]],
])("an unbound run's context is read in stretches 1-5 and %i-10", (first, reasons) => {
  const parts = [
    { first: 1, last: 5 },
    { first, last: 10 },
  ].map((one) => ({ notes: { ...one, length: 10 } }));
  expect(readInParts(goodRun({ bound: false }), changedFile("context.md"), parts).reasons()).toEqual(reasons);
});

describe("a call that looked something up", () => {
  const result = "What it was shown.";
  const path = `context/${sha256(result)}.md`;
  const lookups = [{ tool: "search", arguments: "{}", max_bytes: 500, result_sha256: sha256(result), cites: [] }];

  it.each(["Something else.", undefined])("is no review while its result is %j", (stored) => {
    const run = goodRun();
    run.callNamed(role).reading.lookups = lookups;
    if (stored) run.files[path] = stored;
    expect(run.reasons()).toMatchObject([{ code: "review-missing", roles: [role] }]);
    run.files[path] = result;
    expect(run.reasons()).toEqual([]);
  });

  it("dismisses no finding without its result", () => {
    const run = goodRun();
    const { id } = run.raise(role, { place: "nowhere" });
    run.concur(id);
    run.callNamed(`concurrence-${id}-1`).reading.lookups = lookups;
    expect(run.reasons()).toMatchObject([{ code: "finding-open" }]);
    run.files[path] = result;
    expect(run.reasons()).toEqual([]);
  });
});

describe("a file of secrets", () => {
  const changed = [changedFile("a.js"), changedFile("prod.env"), changedFile("old.key", { status: "deleted" })];

  it("is a caveat unless it was deleted", () => {
    expect(goodRun({ changed }).verdict()).toMatchObject({
      verdict: "PASS",
      caveats: [{ code: "secret-file-unread", files: ["prod.env"] }],
    });
  });
});
