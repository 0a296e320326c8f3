import { describe, expect, it } from "vitest";
import { absentOnBase } from "../../src/domain/proofs.js";
import { blocked, EARLIER_TREE, failed, MODELS, TREE, trial } from "../support/records.js";
import { goodRun, snapshotWording } from "./wording.js";

snapshotWording();

const id = "security-1";
const about = { finding: id, severity: "high" };
const CONFIRMED = [failed("finding-confirmed", about)];
const [BASE, MIDDLE_TREE] = ["d".repeat(40), "f".repeat(40)];
const summaryOf = (run) => run.verdict().findings[0];

function proven(proof = {}, finding = {}) {
  const run = goodRun();
  run.raise("security", finding);
  run.prove(id, proof);
  return run;
}

function later(reruns, history) {
  const run = goodRun();
  run.carryProven(reruns, history);
  return run;
}

describe("a proof", () => {
  it("that reproduces confirms its finding, and is shown with both results", () => {
    const verdict = proven().verdict();
    expect(verdict).toMatchObject({ reason_codes: CONFIRMED, caveats: [] });
    expect(verdict.findings[0]).toMatchObject({
      settlement: { how: "proof", by: null },
      proof: {
        outcome: "reproduced",
        test: { path: "refund.test.js" },
        on_change: { result: "assertion_failed" },
        on_base: { result: "passed" },
      },
    });
  });

  it.each([
    ["declined", { test: null }],
    ["unfit", { unfit: "It asserts a constant." }],
    ["not-run", { on_change: null }],
    ["passed", { on_change: trial("passed") }],
    ["errored", { on_change: trial("errored") }],
    ["stopped", { on_change: trial("stopped") }],
    ["fails-on-base", { on_base: trial("assertion_failed", BASE), absent_on_base: { file: true, names: [] } }],
    ["base-unknown", { on_base: null, absent_on_base: { file: true, names: [] } }],
    ["base-unknown", { on_base: trial("stopped", BASE), absent_on_base: { file: true, names: [] } }],
    ["base-unknown", { on_base: trial("errored", BASE) }],
    ["base-unknown", { on_base: trial("passed", TREE) }],
    ["disputed", { check: { model: MODELS.correctness, call: "none", agrees: false, reasoning: "No." } }],
    ["unchecked", { check: null }],
    ["unchecked", { check: { model: MODELS.correctness, call: "correctness", agrees: true, reasoning: "A review." } }],
    ["unchecked", { call: "security" }],
    ["unchecked", { checker: "anthropic/scripted-1" }],
    ["unchecked", { checker: "unheard-of/scripted-1" }],
    ["unchecked", { model: MODELS.correctness, checker: MODELS.security }],
    ["unchecked", { model: MODELS.correctness, checker: MODELS.correctness }],
    ["not-provable", {}, { kind: "injection" }],
    ["not-provable", {}, { place: "nowhere" }],
  ])("is inconclusive (%s) with %j", (reason, proof, finding = {}) => {
    const run = proven(proof, finding);
    expect(run.reasons()).toEqual([blocked("finding-open", about)]);
    expect(summaryOf(run).proof).toMatchObject({ outcome: "inconclusive", reason });
  });

  it.each([
    ["a new file", null, "Cannot find module", "reproduced"],
    ["a new name in an old file", "export function pay(order) {}", "TypeError: refund is not a function", "reproduced"],
    ["a new name that the error is not about", "export function pay(order) {}", "refunds: no database", "base-unknown"],
    ["old code", "export function refund(order) { throw 1; }", "Error at refund", "base-unknown"],
  ])("that errs on the base, of %s, is judged so", (_, before, output, reason) => {
    const absent_on_base = absentOnBase("refund(order)", before, "export function refund(order) {}");
    const run = proven({ on_base: trial("errored", BASE, output), absent_on_base });
    expect(summaryOf(run).proof.reason).toBe(reason);
  });

  it("may be checked by a seat that refuted the finding", () => {
    const run = proven({ checker: MODELS.correctness });
    run.refute("correctness", id);
    expect(run.reasons()).toEqual(CONFIRMED);
  });

  it("under another finding's name is damage", () => {
    const run = proven({ finding_id: "security-2" });
    expect(run.reasons()).toContainEqual(blocked("record-damaged", { file: `proofs/${id}.json` }));
  });

  it("leaves another report of the same lines open, with the same next step", () => {
    const run = proven();
    run.raise("correctness");
    const { reason_codes, next_steps } = run.verdict();
    expect(reason_codes).toEqual([...CONFIRMED, blocked("finding-open", { ...about, finding: "correctness-1" })]);
    expect(next_steps).toEqual([expect.stringContaining(`Fix ${id}`), expect.stringContaining("again")]);
  });
});

describe("of a reproduced finding, a person", () => {
  it("can accept the risk", () => {
    const run = proven();
    run.suppress(id);
    expect(summaryOf(run).status).toBe("accepted");
  });

  it("can dismiss it, but only with a concurrence", () => {
    const run = proven();
    run.decide(id, "false_positive");
    expect(run.reasons()).toEqual(CONFIRMED);
    run.concur(id, { asked_by: "person" });
    expect(run.reasons()).toEqual([]);
  });

  it.each([
    ["errored", "fixed"],
    ["assertion_failed", "confirmed"],
  ])("who calls it fixed where its proof %s leaves it %s", (result, status) => {
    const run = later([trial(result)]);
    run.decide(id, "fixed");
    expect(summaryOf(run).status).toBe(status);
  });

  it.each([
    [false, "fixed"],
    [true, "confirmed"],
  ])("can overrule a failing proof once a person has confirmed it (an agent: %s)", (by_agent, status) => {
    const confirmation = { classification: "confirmed", by: "Dana", evidence: "Seen.", tree: EARLIER_TREE, cites: [] };
    const run = later([trial("assertion_failed")], { decisions: [confirmation] });
    run.decide(id, "fixed", { by_agent });
    expect(summaryOf(run).status).toBe(status);
  });
});

describe("on a later tree", () => {
  it("a pass closes the finding, once the gates pass", () => {
    const run = later([trial("passed")]);
    expect(summaryOf(run)).toMatchObject({ status: "fixed", settlement: { how: "proof" } });
    run.gate("unit", { status: "BLOCKED" });
    expect(run.verdict().reasons[0]).toContain("closes once the gates pass");
  });

  it("a pass on the tree that it failed on closes nothing", () => {
    expect(proven({ reruns: [trial("passed")] }).reasons()).toEqual(CONFIRMED);
  });

  it("the pass of another test closes nothing", () => {
    const run = later([trial("passed")]);
    run.files[`proofs/${id}.json`].test = { path: "refund.test.js", source: "assert.ok(true);" };
    expect(run.reasons()).toEqual(CONFIRMED);
  });

  it.each([
    ["its proof", (run) => run.carried.dossiers[0].proof.reruns.push(trial("passed", MIDDLE_TREE))],
    ["its seat", (run) => run.checkFix(id, { tree: MIDDLE_TREE })],
    [
      "a person",
      (run) =>
        run.carried.dossiers[0].decisions.push({
          classification: "fixed",
          by: "Dana",
          evidence: "Seen.",
          tree: MIDDLE_TREE,
          cites: [],
        }),
    ],
  ])("a failure reopens what %s had closed, and it stays open where the proof cannot run", (_, close) => {
    for (const tree of [TREE, "9".repeat(40)]) {
      const run = later([trial("assertion_failed", tree)]);
      close(run);
      expect(run.reasons()).toEqual(CONFIRMED);
    }
  });

  it("the seat decides where the proof cannot run, and a note says so", () => {
    const run = later([trial("errored")]);
    expect(run.reasons()).toEqual(CONFIRMED);
    run.checkFix(id);
    expect(run.verdict()).toMatchObject({ verdict: "PASS", notes: [expect.stringContaining("on a seat's word")] });
  });

  it("no model can dismiss it, even if the proof's checker has become an author", () => {
    const run = later([]);
    run.record.authors.push({ family: "xai", evidence: "declared" });
    run.refute("correctness", id);
    run.concur(id, { model: MODELS.test_quality });
    expect(summaryOf(run)).toMatchObject({ status: "open", proof: { reason: "unchecked" } });
  });
});

it.each([
  ["a blocking finding", (run) => run.raise("security"), true],
  ["a proof to run again", (run) => run.carryProven(), true],
  ["a test to check", (run) => run.prove(run.raise("security").id, { check: null }), true],
  ["a seat that declined", (run) => run.prove(run.raise("security").id, { test: null, on_change: null }), false],
  ["an injection", (run) => run.raise("security", { kind: "injection" }), false],
  ["no finding", () => {}, false],
])("skipped proofs, with %s, are a note only if one was due", (_, arrange, isNoted) => {
  const run = goodRun();
  arrange(run);
  run.files["proofs/_skipped.json"] = { why: "There is no sandbox." };
  const { notes, caveats } = run.verdict();
  expect(notes.includes("Proofs were skipped. There is no sandbox.")).toBe(isNoted);
  expect(caveats).toEqual([]);
});
