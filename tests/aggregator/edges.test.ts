import { describe, expect, it } from "vitest";
import { provisionalStandings } from "../../src/aggregator/facts.js";
import { readRecords } from "../../src/store/records.js";
import { blocked, EARLIER_TREE, failed, hit, judge, NOW, TREE, trial } from "../support/records.js";
import { goodRun, heard, snapshotWording } from "./wording.js";

snapshotWording();

const id = "security-1";
const statusOf = (run) => run.verdict().findings[0].status;
const codesOf = (run) => run.reasons().map(({ code }) => code);

describe("the attempts at a gate", () => {
  it.each([
    [true, "FAIL", "BLOCKED", "FAIL"],
    [true, "PASS", "BLOCKED", "WAIVED"],
    [true, "BLOCKED", "BLOCKED", "WAIVED"],
    [true, "FAIL", "PASS", "PASS"],
    [false, "FAIL", "BLOCKED", "BLOCKED"],
  ])("(waived: %s) of %s, then %s, come to %s", (isWaived, first, second, status) => {
    const run = goodRun();
    if (isWaived) run.waive("unit");
    run.gate("unit", { status: first }, "history/gates/unit.0001.json");
    run.gate("unit", { status: second });
    expect(run.verdict().gates.at(-1)).toMatchObject({ name: "unit", status });
  });
});

it("a scanner's error cannot be accepted", () => {
  const run = goodRun();
  run.gate("secrets", { status: "BLOCKED", hits: [{ ...hit("high"), rule: "scanner-error" }] });
  run.suppress(hit("high").id);
  expect(run.reasons()).toEqual([blocked("gate-blocked", { gate: "secrets" })]);
});

it("a dast gate with no result has no note", () => {
  const run = goodRun();
  run.gatePlan.required.push("dast");
  expect(run.verdict()).toMatchObject({ verdict: "BLOCKED", notes: [] });
});

describe("a decision", () => {
  const decisionOf = (differences, options) => {
    const run = goodRun(options);
    run.raise("security");
    run.decide(id, "confirmed", differences);
    return provisionalStandings(readRecords(run.sealed()), NOW)[0].dossier.decisions[0];
  };

  it("rests on what it cites, or else on the whole change", () => {
    expect(decisionOf({ cites: [] }).cites).toEqual([]);
    expect(decisionOf({}, { bound: false }).cites).toEqual([]);
    expect(decisionOf({ evidence: undefined })).toMatchObject({
      evidence: "",
      cites: [{ file: "refund.js", blob: "c".repeat(40) }],
    });
  });

  it("claims a fix by its resolution only if it confirms", () => {
    const run = goodRun();
    run.carry();
    run.decide(id, "unresolved", { resolution: { fixed: true, gates_rerun: ["unit"] } });
    expect(statusOf(run)).toBe("unresolved");
  });
});

describe("a finding", () => {
  it("is listed even without run.json", () => {
    const run = goodRun();
    run.raise("security");
    run.remove("run.json");
    expect(run.verdict().findings).toMatchObject([{ id, raised_in: "", status: "open" }]);
  });

  it("is not fixed while no gates are planned", () => {
    const run = goodRun();
    run.carry();
    run.checkFix(id);
    run.remove("gates/_required.json");
    expect(statusOf(run)).toBe("open");
  });

  it("that every other seat has answered has no note", () => {
    const run = goodRun();
    run.raise("security");
    for (const role of ["correctness", "test_quality", "output_fidelity"]) run.respond(role, id);
    expect(run.verdict()).toMatchObject({ notes: [], coverage: { rebuttal: { ran: true, required: false } } });
  });

  it("that its seat calls fixed, with no proof, has no note", () => {
    const run = goodRun();
    run.carry();
    run.checkFix(id);
    expect(run.verdict()).toMatchObject({ verdict: "PASS", notes: [] });
  });
});

describe("a seat that read nothing of a file", () => {
  it.each([
    ["security", " Out of time."],
    [null, " Out of time."],
    ["correctness", ""],
  ])("is given the cause of a stop of %s", (role, cause) => {
    const run = goodRun();
    run.callNamed("security").reading.files = {};
    run.files["panel/failure.json"] = { stops: [{ role, cause: "unseated", message: "Out of time." }], at: NOW };
    expect(run.verdict().reasons).toEqual([`The security seat has not read refund.js.${cause}`]);
  });
});

describe("a proof", () => {
  it.each([
    [["errored", "passed", "stopped"], "passed"],
    [["errored", "errored", "stopped"], "stopped"],
    [["passed", "assertion_failed", "errored"], "assertion_failed"],
  ])("with the trials %j is shown as %s", (results, result) => {
    const run = goodRun();
    run.carryProven().proof.reruns = results.map((one) => trial(one));
    expect(run.verdict().findings[0].proof).toMatchObject({ carried: true, on_subject: { result } });
  });

  it.each([
    [true, [TREE]],
    [false, undefined],
  ])("marks a tree as faulty only if its checker agrees (%s)", (agrees, trees) => {
    const run = goodRun();
    run.prove(run.raise("security").id).check.agrees = agrees;
    expect(provisionalStandings(readRecords(run.sealed()), NOW)[0].dossier.reproduced_in).toEqual(trees);
  });

  it("is not carried if its call is this run's, or lost", () => {
    const run = goodRun();
    const { call } = run.prove(run.raise("security").id);
    expect(run.verdict().findings[0].proof.carried).toBe(false);
    run.remove(`panel/calls/${call}.json`);
    expect(run.verdict().findings[0].proof).toMatchObject({ carried: false, reason: "unchecked" });
  });
});

it("the cost cap names every seat that it stopped", () => {
  const run = goodRun();
  run.files["cost_abort.json"] = { cap_usd: 1, spent_usd: 1, phase: "panel", not_run: ["a", "b"], at: NOW };
  expect(run.verdict().reasons[0]).toContain("calls for a, b;");
});

it("an acceptance of an unknown id needs a suppression too", () => {
  const run = goodRun();
  run.decide(id, "accepted_risk");
  expect(run.reasons()).toEqual([failed("acceptance-unowned", { file: "validation/accepted_risk.json", finding: id })]);
});

it("a seal is broken by each record that has lost any of its versions", () => {
  const files = goodRun().sealed();
  const seal = JSON.parse(files.get("seal.json"));
  const lost = ["gates/build.json", "run.json"];
  for (const path of lost) seal.records[path].push("0".repeat(64));
  files.set("seal.json", Buffer.from(JSON.stringify(seal)));
  expect(heard(judge(files)).reason_codes).toEqual([blocked("seal-broken", { files: lost })]);
});

it("a carried finding is not fixed in an unbound run", () => {
  const run = goodRun();
  run.carry();
  run.decide(id, "fixed");
  run.record.subject = null;
  for (const name of run.gatePlan.required) run.gate(name, { tree: null });
  expect(run.verdict().reasons.at(-1)).toContain("the code has not changed");
});

describe("a report", () => {
  const statement = (rendered, states_truth) => ({ rendered, states_truth, note: "", finding_id: id });

  it("tracks an injection with one finding among others", () => {
    const run = goodRun();
    run.raise("security");
    run.raise("security", { kind: "injection" });
    run.report("security").injection_suspected = true;
    expect(codesOf(run)).toEqual(["finding-open", "finding-open"]);
  });

  it("counts with a blank area among others", () => {
    const run = goodRun();
    run.callNamed("security").review.areas_reviewed.push(" ");
    expect(codesOf(run)).toEqual([]);
  });

  it("does not hold a blocking finding as advice", () => {
    const run = goodRun();
    run.raise("security", { severity: "low", release_blocking: true }).release_blocking = false;
    expect(codesOf(run)).toEqual(["reply-not-taken-in"]);
  });

  it.each([
    ["Saved", []],
    ["Other", ["reply-not-taken-in"]],
  ])("must hold the very falsehoods of its reply, and no truths (%s)", (kept, codes) => {
    const run = goodRun();
    run.raise("security");
    run.callNamed("security").review.output_statements_checked = [statement("Saved", false), statement("Sent", true)];
    run.report("security").output_statements_checked = [statement(kept, false)];
    expect(codesOf(run)).toEqual([...codes, "finding-open"]);
  });

  it.each([
    [{ carried_from: "one" }, []],
    [{}, ["reply-not-taken-in"]],
  ])("need not hold a call only if a trusted run gave it: %j", (differences, codes) => {
    const run = goodRun();
    run.carried.from = [true, false].map((trusted) => ({ run_id: "one", trusted, why: "it is not signed" }));
    run.raise("security");
    Object.assign(run.callNamed("security"), differences);
    run.report("security").findings = [];
    expect(codesOf(run)).toEqual(codes);
  });
});

it("a smaller panel must be accepted without each of its missing roles", () => {
  const run = goodRun({ policy: { risk: "CRITICAL" } });
  for (const role of ["security", "correctness"]) delete run.plan.roles[role];
  run.plan.degraded = { authorized_by: "Lee", requested: 6, actual: 4, missing_roles: ["security"] };
  expect(codesOf(run)).toEqual(["role-unfilled"]);
});

it.each([
  ["auto", "dismissed"],
  ["manual", "advisory"],
])("an agent's dismissal under %s triage leaves advice %s", (triage, status) => {
  const run = goodRun({ policy: { triage } });
  run.raise("security", { severity: "low", release_blocking: false });
  run.decide(id, "false_positive", { by_agent: true });
  expect(statusOf(run)).toBe(status);
});

it.each([
  [[EARLIER_TREE], "fixed"],
  [[EARLIER_TREE, "9".repeat(40)], "open"],
])("an earlier run's fix holds unless the proof failed on a later tree (%#)", (reproduced_in, status) => {
  const run = goodRun();
  const fixed = { classification: "fixed", by: "Dana", evidence: "Done.", tree: "f".repeat(40), cites: [] };
  run.carry({}, { reproduced_in, decisions: [fixed] });
  expect(statusOf(run)).toBe(status);
});

it("an automatic dismissal gives all its evidence", () => {
  const run = goodRun();
  run.raise("security", { place: "nowhere" });
  run.refute("correctness", id);
  run.concur(id);
  expect(run.verdict().findings[0].settlement.evidence).toContain("was sent. The correctness seat");
  run.remove("run.json");
  expect(statusOf(run)).toBe("open");
});

it("no round has run without seats", () => {
  const run = goodRun();
  run.raise("security");
  run.remove("panel/plan.json");
  expect(run.verdict().coverage.rebuttal.ran).toBe(false);
});
