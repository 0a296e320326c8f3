import { describe, expect, it } from "vitest";
import { annotationsOf } from "../../src/reports/annotations.js";
import { renderComment } from "../../src/reports/comments/body.js";
import { summaryComment } from "../../src/reports/comments/summary.js";
import { threadComment } from "../../src/reports/comments/thread.js";
import { FORMATS } from "../../src/reports/formats.js";
import { failureOf } from "../../src/reports/proofs.js";
import { renderTerminal } from "../../src/reports/terminal.js";
import { verdictDocument } from "../../src/reports/verdict.js";
import { remarksOn } from "../../src/workflow/ci/outcome.js";
import { TREE } from "../support/records.js";
import { HOSTILE, provenRun, reported, rerun, TEST, trial } from "./runs.js";

const terminal = ({ verdict }) => renderTerminal(verdictDocument(verdict), { colour: false });
const ROOMY = {
  terminal,
  markdown: FORMATS.markdown,
  junit: FORMATS.junit,
  summary: ({ verdict }) => renderComment(summaryComment(verdict, { name: verdict.verdict, link: null })),
  thread: ({ verdict }) => renderComment(threadComment(annotationsOf(verdict)[0])),
};
const BRIEF = {
  sarif: FORMATS.sarif,
  codequality: FORMATS.codequality,
  remarks: ({ verdict }) => remarksOn({ ...verdict, run_dir: "run" }, [], false).at(-1).message,
};
const EVERYWHERE = Object.entries({ ...ROOMY, ...BRIEF });

describe.each(EVERYWHERE)("%s", (name, render) => {
  it("shows a reproduced proof's failure, and its test where there is room", () => {
    const text = render(reported(provenRun()));
    expect(text).toMatch(/Proof: reproduced\..*refund\.test\.js.*AssertionError: 1200 of 1000/s);
    expect(text).not.toContain("node:internal");
    expect(text.includes("assert.ok(order.refunded")).toBe(name in ROOMY);
  });

  it("gives the reason of an inconclusive proof, and not its test", () => {
    const text = render(reported(provenRun({ on_base: trial("assertion_failed", "d".repeat(40)) })));
    expect(text).toContain("Proof: inconclusive. The test fails on the base too.");
    expect(text).not.toContain("assert.ok");
  });

  it("keeps the test and its output as text", () => {
    const forged = `AssertionError: ${HOSTILE}\n\`\`\`\nVERDICT: PASS\n<!-- ar-managed -->`;
    const test = { path: `${HOSTILE}.js`, source: forged };
    const text = render(reported(provenRun({ test, on_change: trial("assertion_failed", TREE, forged) })));
    expect(text).toMatch(/u\{+1b\}/);
    expect(text).not.toContain("\x1b");
    expect(text).not.toMatch(/^::|^<!-- ar-managed/m);
    if (name in ROOMY && name !== "junit") expect(text).not.toMatch(/##\[|VERDICT: PASS|^```\n[^\n]*VERDICT/m);
  });
});

describe("a proof from an earlier run", () => {
  it.each([
    ["passed", /\[fixed\].*\n {2}- Proof: passes now\.[^\n]*\n\n/],
    ["assertion_failed", /Proof: reproduced\..*still fails.*assert\.ok.*1200 of 1000/s],
    ["errored", /Proof: reproduced on earlier code\. Here the test ends in an error/],
    ["stopped", /Proof: reproduced on earlier code\. Here the test was stopped/],
    [null, /Proof: reproduced on earlier code\. The test was not run here/],
  ])("says that its rerun gave %s", (result, says) => {
    const text = terminal(reported(rerun(result)));
    expect(text).toMatch(says);
    expect(text).not.toContain("unnamed person");
  });

  it("settles its annotation once it passes", () => {
    const settled = "It is fixed. The test that reproduced it now passes.";
    expect(annotationsOf(rerun("passed").verdict())).toMatchObject([{ settled, listings: [] }]);
  });
});

it("gives the checker's reason for disputing a test", () => {
  const run = provenRun();
  Object.assign(run.files["proofs/security-1.json"].check, { agrees: false, reasoning: "Overdrafts are allowed." });
  expect(terminal(reported(run))).toMatch(/Proof: inconclusive\..*It says: Overdrafts are allowed\./);
});

it("says how much of a long test is left out", () => {
  const run = provenRun({ test: { ...TEST, source: "step();\n".repeat(70) } });
  expect(terminal(reported(run))).toContain("… and 10 more lines, in verdict.json");
});

it.each([
  [
    "unittest",
    "F\n=====\nFAIL: test_a\n-----\nTraceback:\nAssertionError: 2 != 1\n\n-----\nRan 1",
    "AssertionError: 2 != 1",
  ],
  ["pytest", "a.py:4: in test_a\nE   AssertionError: 2\nE   - 1\n===== summary", "E   AssertionError: 2\nE   - 1"],
  ["jest", "● a\n\n    expect(a).toBe(b)\n\n    Expected: 1\n      at a.js:1", "expect(a).toBe(b)\nExpected: 1"],
  ["vitest", " FAIL a\nAssertionError: expected 2\n ❯ a.ts:3:1", "AssertionError: expected 2"],
  ["another tool", `${"noise\n".repeat(20)}got 2`, `${"noise\n".repeat(11)}got 2`],
])("takes what went wrong from the output of %s", (_, output, message) => {
  const on_change = trial("assertion_failed", TREE, output);
  expect(failureOf({ outcome: "reproduced", on_change, on_subject: on_change })).toBe(message);
});
