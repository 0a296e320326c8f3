import { describe, expect, it } from "vitest";
import { readRecords } from "../../src/store/records.js";
import { readStoredVerdict } from "../../src/store/stored-verdict.js";
import { goodRun } from "../support/records.js";

const read = (path, text) => readRecords(new Map([[path, Buffer.from(text)]]));
const asSavedOnWindows = (value) => `\uFEFF${JSON.stringify(value, null, 2).replaceAll("\n", "\r\n")}\r\n`;

describe("a file that a person edits", () => {
  it.each(["validation/a.json", "validation/My Notes.JSON", "Validation/deep/a.json"])(
    "is read as typed: %s",
    (path) => {
      const typed = {
        " Finding_IDs": "Security-1, correctness-2 security-3; security-4,",
        Classification: " False Positive",
        severity: "HIGH ",
        evidence: " Kept As Is ",
        resolution: { Fixed: "True", gates_rerun: [" Unit"] },
      };
      expect(read(path, asSavedOnWindows(typed)).validations.get(path)).toEqual({
        finding_ids: ["security-1", "correctness-2", "security-3", "security-4"],
        classification: "false_positive",
        severity: "high",
        evidence: " Kept As Is ",
        resolution: { fixed: true, gates_rerun: ["unit"] },
      });
    },
  );

  it("may leave the severity blank", () => {
    const { validations } = read(
      "validation/a.json",
      '{"finding_ids": [], "classification": "fixed", "severity": " "}',
    );
    expect(validations.get("validation/a.json").severity).toBeNull();
  });

  it("gives suppressions in any letter case", () => {
    const typed = [{ Finding_ID: " Security-1", Owner: "Dana", expires: " 2030-07-01 " }];
    expect(read("Suppressions.json", asSavedOnWindows(typed)).suppressions).toEqual([
      { finding_id: "security-1", owner: "Dana", expires: "2030-07-01" },
    ]);
  });

  it("may give a suppression without its list, and for several findings", () => {
    expect(read("suppressions.json", '{"finding_id": "security-1, security-2", "owner": "Dana"}').suppressions).toEqual(
      [
        { finding_id: "security-1", owner: "Dana" },
        { finding_id: "security-2", owner: "Dana" },
      ],
    );
  });

  it.each(["classification", " Classification"])("may not give its classification again as %j", (key) => {
    const text = `{"finding_ids": [], "classification": "confirmed", "${key}": "fixed"}`;
    expect(read("validation/a.json", text).damaged[0].fault).toBe('it gives "classification" twice. Keep one.');
  });

  it("is told what is wrong with it", () => {
    expect(read("validation/a.json", "{,}").damaged[0].fault).toMatch("it is not valid JSON");
    expect(read("validation/a.json", '{"finding_ids": [], "classification": "no"}').damaged[0].fault).toMatch(
      '"classification" must be one of confirmed, false_positive',
    );
  });
});

describe("reading a run", () => {
  it.each(["validation/concur-request-1.json", "panel/raw.txt", "history/gates/_required.0001.json"])(
    "hashes %s and takes it for no record",
    (path) => {
      const { hashes, damaged } = read(path, "anything");
      expect([[...hashes.keys()], damaged]).toEqual([[path], []]);
    },
  );

  it.each([
    ["gates/unit.json", "gates/build.json"],
    ["panel/security.json", "panel/correctness.json"],
    ["panel/calls/security.json", "panel/calls/other.json"],
    ["rebuttal/correctness.json", "rebuttal/security.json"],
    ["concurrence/security-1.1.json", "concurrence/security-1.2.json"],
    ["fixes/security-1.json", "fixes/z.json"],
  ])("refuses %s under the name %s", (path, file) => {
    const run = goodRun();
    run.respond("correctness", "security-1");
    run.concur("security-1");
    run.checkFix("security-1");
    const files = run.sealed();
    expect(readRecords(files).damaged).toEqual([]);
    expect(readRecords(files.set(file, files.get(path))).damaged).toEqual([
      { file, fault: "it holds a record that belongs under another name." },
    ]);
  });

  it.each([
    undefined,
    "",
    "null",
    '{"verdict": "PASS"}',
    '{"verdict": "OK", "attestation": {"digest": "", "files": {}}}',
  ])("finds no verdict in %s", (text) => expect(readStoredVerdict(text)).toBeNull());
});
