import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { junitXml } from "../../src/reports/formats/junit-xml.js";
import { FORMATS } from "../../src/reports/formats.js";
import { goodRun } from "../support/records.js";
import { parseXml } from "./parse-xml.js";
import { busyRun, editedRun, reported } from "./runs.js";

const render = (format, run) => FORMATS[format](reported(run));
const sarif = (run) => JSON.parse(render("sarif", run)).runs[0].results;
const quality = (run) => JSON.parse(render("codequality", run));
const junit = (run) => parseXml(render("junit", run));
const tagged = (elements, tag) => elements.filter((element) => element.tag === tag);

describe("every format", () => {
  it("is clean for a clean PASS", () => {
    const run = editedRun();
    expect([sarif(run), quality(run)]).toEqual([[], []]);
    expect(tagged(junit(run), "testsuites")).toMatchObject([{ failures: "0", errors: "0" }]);
  });

  it.each([
    ["FAIL", "Gate unit failed", "blocker", "failure", (run) => run.gate("unit", { status: "FAIL", exit_code: 1 })],
    ["BLOCKED", "No gates have been planned", "critical", "error", (run) => run.remove("gates/_required.json")],
  ])("shows a %s that has no located finding, on an added line", (verdict, reason, severity, tag, spoil) => {
    const run = editedRun();
    spoil(run);
    const says = expect.stringMatching(new RegExp(`${verdict}[^]*${reason}`));
    const physicalLocation = { artifactLocation: { uri: "refund.js" }, region: { startLine: 7 } };
    expect(sarif(run)).toMatchObject([{ level: "error", message: { text: says }, locations: [{ physicalLocation }] }]);
    expect(quality(run)).toMatchObject([
      { description: says, severity, location: { path: "refund.js", lines: { begin: 7 } } },
    ]);
    expect(tagged(junit(run), tag)[0].text).toEqual(says);
    expect(render("markdown", run)).toEqual(says);
  });

  it("marks what is settled, or leaves it out where it cannot be marked", () => {
    const run = editedRun();
    run.raise("security");
    run.suppress("security-1");
    const justification = "Marked accepted by Dana, until 2030-07-01: Rare.";
    expect(sarif(run)).toMatchObject([{ level: "note", suppressions: [{ status: "accepted", justification }] }]);
    expect(quality(run)).toEqual([]);
    expect(tagged(junit(run), "skipped")).toMatchObject([{ message: justification }]);
  });

  it("says that a carried finding is shown on its earlier code", () => {
    const run = goodRun();
    run.carry({});
    expect(render("markdown", run)).toContain("run-20300614-120000; the line and code shown are from that run.");
  });

  it.each(["sarif", "codequality", "junit"])("%s can be printed in a CI log", (format) => {
    const text = render(format, busyRun());
    expect(text).toContain("[error]x");
    expect(text).not.toMatch(/##\[|^\s*::|[^\P{Cc}\n]|\\ud800/mu);
  });
});

describe("an alert", () => {
  it.each([
    ["a line", { line: 20 }, "new", 20, "refund"],
    ["a whole file", { line: 0 }, "new", 7, "refund"],
    ["replaced code", { line: 9 }, "old", 7, "removed code, which was at line 9"],
    ["removed code", { line: 3 }, "old", 2, "removed code, which was at line 3"],
    ["a deleted file", { file: "gone.js" }, "old", 7, "gone.js, now deleted"],
    ["no file", { file: "" }, "new", 7, "not about this line"],
  ])("about %s lies on a line that exists", (_, differences, side, begin, remark) => {
    const run = editedRun();
    run.raise("security", differences).anchor.side = side;
    expect(quality(run)[1]).toMatchObject({
      description: expect.stringContaining(remark),
      location: { path: "refund.js", lines: { begin } },
    });
  });

  it("for the verdict is not hidden by one on the target branch", () => {
    const { verdict, records } = reported(busyRun());
    const onTree = (tree) =>
      JSON.parse(FORMATS.codequality({ records, verdict: { ...verdict, subject: { ...verdict.subject, tree } } }));
    const [[ours, ...rest], [theirs, ...same]] = [onTree("1"), onTree("2")];
    expect(ours.fingerprint).not.toBe(theirs.fingerprint);
    expect(rest).toEqual(same);
  });

  it("for the verdict of an unbound run still has a place", () => {
    const run = goodRun({ bound: false });
    run.remove("gates/unit.json");
    expect(quality(run)).toMatchObject([{ location: { path: ".adversarial-review.yml" } }]);
  });
});

describe("SARIF", () => {
  it("encodes a path, and lets no text become a link, tag, mention or placeholder", () => {
    const { message, locations } = sarif(busyRun()).find(({ message }) => message.text.startsWith("security-1"));
    expect(locations[0].physicalLocation.artifactLocation.uri).toBe("%C3%81vila/a%20b%23%3F%25.ts");
    expect(message.text).toContain("{{0}}");
    expect(message.text).not.toMatch(/\]\(|<img|@all/);
  });
});

describe("JUnit XML", () => {
  it("counts the verdict, the gates and the findings", () => {
    expect(tagged(junit(busyRun()), "testsuite")).toMatchObject([
      { name: "adversarial-review.verdict", tests: "1", failures: "1" },
      { name: "adversarial-review.gates", failures: "2", errors: "0" },
      { name: "adversarial-review.findings", tests: "6", failures: "2", errors: "2", skipped: "1" },
    ]);
  });

  const written = (text, outcome = "failure") =>
    junitXml(text, [{ name: text, cases: [{ name: text, outcome, message: text, details: text, file: text }] }]);

  it.each(["true", `<a b="c">&amp;'</a>]]>`, "a::b ###[c]", "Ávila 🙂"])("gives %j back to a parser", (text) => {
    expect(tagged(parseXml(written(text)), "failure")).toMatchObject([
      { message: text, text: `${text}\n${text}`, parent: { name: text, classname: text, file: text } },
    ]);
  });

  it("is well-formed whatever the text", () => {
    const awkward = fc.constantFrom(..."\0\x08\x0b\x1b\r\n\x85\ufffe\uffff<>&\"'#:]", "\ud800", "\udc00");
    const texts = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: "binary", maxLength: 1 })) });
    const outcomes = fc.constantFrom("passed", "failure", "error", "skipped");
    fc.assert(
      fc.property(texts, outcomes, (text, outcome) => {
        const xml = written(text, outcome);
        expect(xml.isWellFormed()).toBe(true);
        expect(parseXml(xml)).toHaveLength(4);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
