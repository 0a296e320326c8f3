import { describe, expect, it } from "vitest";
import { blocked, EARLIER_TREE, failed, MODELS, OUTSIDER, TREE } from "../support/records.js";
import { goodRun, snapshotWording } from "./wording.js";

snapshotWording();

const id = "security-1";
const about = { finding: id, severity: "high" };
const OPEN = [blocked("finding-open", about)];
const CONFIRMED = [failed("finding-confirmed", about)];
const ADVISORY = { severity: "medium", release_blocking: false };
const summaryOf = (run) => run.verdict().findings[0];

function raised(differences = {}, options = {}) {
  const run = goodRun(options);
  run.raise("security", differences);
  return run;
}

describe("a finding", () => {
  it.each([
    [{ severity: "critical", release_blocking: false }, "open"],
    [{ severity: "high", release_blocking: false }, "open"],
    [{ severity: "low", release_blocking: true }, "open"],
    [{ ...ADVISORY, kind: "false_statement" }, "open"],
    [{ ...ADVISORY, kind: "injection" }, "open"],
    [ADVISORY, "advisory"],
  ])("of %j is %s", (differences, status) => {
    const run = raised(differences);
    const reasons = [blocked("finding-open", { finding: id, severity: differences.severity })];
    expect(run.reasons()).toEqual(status === "open" ? reasons : []);
    expect(summaryOf(run)).toMatchObject({ status, blocking: status === "open", settlement: null });
  });

  it("fails once confirmed, at any severity and whatever else is said", () => {
    const run = raised(ADVISORY);
    run.decide(id, "confirmed");
    run.decide(id, "false_positive");
    run.suppress(id);
    expect(run.reasons()).toEqual([failed("finding-confirmed", { finding: id, severity: "medium" })]);
    expect(summaryOf(run).settlement).toEqual({ how: "person", by: "Dana", evidence: "I ran it." });
  });

  it.each([
    [{ severity: "medium" }, {}, true],
    [ADVISORY, { severity: "high" }, true],
    [ADVISORY, { severity: "medium" }, false],
  ])("of %j, left unresolved with %j, fails: %s", (differences, decision, fails) => {
    const run = raised(differences);
    run.decide(id, "unresolved", decision);
    expect(run.reasons()).toEqual(fails ? [failed("finding-unresolved", { finding: id, severity: "medium" })] : []);
  });

  it("is not touched by what is said of another", () => {
    const run = raised({ place: "nowhere" });
    run.concur("security-2");
    run.suppress("security-2");
    run.decide("security-3", "false_positive");
    expect(run.reasons()).toEqual(OPEN);
    expect(run.verdict().notes).toContain("Decisions name ids that this run does not have: security-3, security-2.");
  });

  it.each([
    ["confirmed", { finding_ids: [] }, true],
    ["confirmed", { finding_ids: [id, "mine"] }, true],
    ["unresolved", { severity: "high" }, true],
    ["unresolved", { severity: "medium" }, false],
    ["false_positive", { severity: "high" }, false],
  ])("that no seat raised, %s with %j, fails: %s", (classification, differences, fails) => {
    const run = raised(ADVISORY);
    run.decide("mine", classification, differences);
    const reasons = run.reasons().filter(({ code }) => code !== "finding-confirmed");
    expect(reasons).toEqual(fails ? [failed("fault-recorded", { file: `validation/${classification}.json` })] : []);
  });
});

describe("a person's dismissal", () => {
  function dismissed(concurrence = {}, decision = {}) {
    const run = raised();
    run.decide(id, "false_positive", decision);
    run.concur(id, { asked_by: "person", ...concurrence });
    return run;
  }

  it("stands on evidence and an uninvolved model's concurrence, also for a critical finding", () => {
    const run = dismissed();
    run.report("security").findings[0].severity = "critical";
    expect(run.reasons()).toEqual([]);
    expect(summaryOf(run)).toMatchObject({
      status: "dismissed",
      settlement: {
        how: "person",
        by: "Dana",
        evidence: "I ran it.",
        concurred_by: OUTSIDER,
        concurrence: "It holds.",
      },
    });
  });

  it("may have the concurrence of a seat that only corroborated, but not of one that refuted", () => {
    const run = dismissed({ model: MODELS.correctness });
    run.respond("correctness", id);
    expect(run.reasons()).toEqual([]);
    run.refute("correctness", id, { citation: null });
    expect(run.reasons()).toEqual(OPEN);
  });

  it("needs no concurrence for an advisory finding, unless the person rates it high", () => {
    const run = raised(ADVISORY);
    run.decide(id, "false_positive");
    expect(summaryOf(run).status).toBe("dismissed");
    run.decide(id, "false_positive", { severity: "high" });
    expect(summaryOf(run).status).toBe("open");
  });

  it.each([
    ["blank evidence", {}, { evidence: " " }],
    ["a dissent", { agrees_false_positive: false }],
    ["the author's family", { model: "anthropic/scripted-1" }],
    ["the raiser's family", { model: "openai/scripted-2" }],
    ["unknown lineage", { model: "somelab/scripted-1" }],
    ["a lapsed concurrence", { lapsed: true }],
    ["a concurrence with other evidence", { asked_by: "program" }],
    ["a call that was never made", { call: "none" }],
  ])("does not stand on %s", (_, concurrence, decision = {}) => {
    expect(dismissed(concurrence, decision).reasons()).toEqual(OPEN);
  });

  it.each([{ outcome: "wrong_model" }, { phase: "rebuttal" }, { model: MODELS.security }])(
    "does not stand on a call with %j",
    (call) => {
      const run = dismissed();
      Object.assign(run.callNamed("concurrence-security-1-1"), call);
      expect(run.reasons()).toEqual(OPEN);
    },
  );

  it("does not stand on a concurrence that the person wrote down", () => {
    const run = raised();
    run.decide(id, "false_positive", { concurrence: { agrees_false_positive: true, model_id: OUTSIDER } });
    expect(run.reasons()).toEqual(OPEN);
    expect(run.verdict().reasons[0]).toContain("needs evidence, and a recorded concurrence");
  });

  it("does not stand on the call of a dissent, or of another finding", () => {
    const run = dismissed({ agrees_false_positive: false });
    run.concur(id, { asked_by: "person", turn: 2, call: "concurrence-security-1-1" });
    expect(run.reasons()).toEqual(OPEN);
    run.concur("security-2");
    run.concur(id, { asked_by: "person", turn: 2, call: "concurrence-security-2-1" });
    expect(run.reasons()).toEqual(OPEN);
  });

  it("goes by the latest turn, and keeps the dissent", () => {
    const run = dismissed({ turn: 9, agrees_false_positive: false, reasoning: "It is real." });
    expect(run.verdict().reasons[0]).toContain("dissents");
    run.concur(id, { asked_by: "person", turn: 10 });
    expect(summaryOf(run)).toMatchObject({
      status: "dismissed",
      dissents: [{ model: OUTSIDER, reasoning: "It is real." }],
    });
  });
});

describe("an automatic dismissal", () => {
  function refuted({ finding = {}, refutation = {}, concurrence = {}, policy = {} } = {}) {
    const run = raised(finding, { policy });
    run.refute("correctness", id, refutation);
    run.concur(id, concurrence);
    return run;
  }

  it("stands on a checked refutation and a concurrence, with a note and no caveat", () => {
    const { verdict, caveats, notes, findings } = refuted().verdict();
    const evidence = "The correctness seat refuted it with refund.js:2 (guard()): I traced it.";
    expect([verdict, caveats]).toEqual(["PASS", []]);
    expect(findings[0].settlement).toEqual({
      how: "automatic",
      by: null,
      evidence,
      concurred_by: OUTSIDER,
      concurrence: "It holds.",
    });
    expect(findings[0].rebuttals).toEqual([
      { role: "correctness", position: "refute", evidence: "I traced it.", checked: true },
    ]);
    expect(notes).toContain(`${id} was dismissed automatically, and ${OUTSIDER} concurred. ${evidence}`);
  });

  it.each([
    ["nowhere", "dismissed"],
    ["unquoted", "open"],
    ["elsewhere", "open"],
  ])("with no refutation, leaves a finding whose quote is %s %s", (place, status) => {
    expect(summaryOf(refuted({ finding: { place }, refutation: { citation: null } })).status).toBe(status);
  });

  it.each([
    { finding: { severity: "critical" } },
    { finding: { kind: "injection" } },
    { policy: { triage: "manual" } },
    { refutation: { lapsed: true } },
    { refutation: { position: "extend" } },
    { refutation: { call: "none" } },
    { concurrence: { asked_by: "person" } },
    { concurrence: { lapsed: true } },
    { concurrence: { model: MODELS.correctness } },
  ])("is refused with %j", (differences) => {
    expect(summaryOf(refuted(differences)).status).toBe("open");
  });

  it("is refused for good after one dissent", () => {
    const run = refuted({ concurrence: { agrees_false_positive: false } });
    run.concur(id, { turn: 2, model: "z-ai/scripted-1" });
    expect(run.reasons()).toEqual(OPEN);
  });
});

describe("an accepted risk", () => {
  const invalid = (state) => [...OPEN, blocked("suppression-invalid", { finding: id, state })];

  it.each([
    [{ expires: "2030-06-15" }, []],
    [{ expires: "2030-06-14" }, [failed("acceptance-expired", about)]],
    [{ expires: "2031-06-16" }, []],
    [{ expires: "2031-06-17" }, invalid("too_far")],
    ...["never", "31/01/2020", "2030-7-1", "2031-02-30", "9999-99-99"].map((expires) => [
      { expires },
      invalid("malformed"),
    ]),
    ...[{ owner: " " }, { evidence: " " }, { expires: null }].map((entry) => [entry, invalid("incomplete")]),
  ])("is judged by its suppression: %j", (entry, reasons) => {
    const run = raised();
    run.suppress(id, entry);
    expect(run.reasons()).toEqual(reasons);
  });

  it("goes by the last of several suppressions", () => {
    const run = raised();
    run.suppress(id, { expires: "2020-01-01" });
    run.suppress(id);
    expect(run.reasons()).toEqual([]);
    expect(summaryOf(run).settlement).toEqual({ how: "person", by: "Dana", evidence: "Rare.", expires: "2030-07-01" });
  });

  it("fails when a validation record claims it with no complete suppression", () => {
    const run = raised(ADVISORY);
    const unowned = failed("acceptance-unowned", { file: "validation/accepted_risk.json", finding: id });
    run.decide(id, "accepted_risk");
    expect(run.reasons()).toEqual([unowned]);
    run.suppress(id, { owner: null });
    expect(run.reasons()).toContainEqual(unowned);
    run.suppress(id);
    expect(run.reasons()).toEqual([]);
  });

  it("carries from an earlier run until it expires", () => {
    const run = goodRun();
    run.carry({}, { acceptance: { finding_id: id, evidence: "Rare.", owner: "Dana", expires: "2030-07-01" } });
    run.decide(id, "accepted_risk");
    expect(run.reasons()).toEqual([]);
    expect(run.reasons("2030-07-02T00:00:00+00:00")).toEqual([failed("acceptance-expired", about)]);
  });

  it("may expire harmlessly once its finding or hit has gone", () => {
    const run = goodRun();
    run.suppress("secret-gone", { expires: "2020-01-01" });
    expect(run.reasons()).toEqual([]);
  });
});

describe("a fix", () => {
  const [SECOND, THIRD] = ["2", "3"].map((digit) => digit.repeat(40));
  const said = (classification, tree, more = {}) => ({
    classification,
    by: "Dana",
    evidence: "Seen.",
    tree,
    cites: [],
    ...more,
  });
  const resolution = { fixed: true, gates_rerun: ["unit"] };
  function carried(...decisions) {
    const run = goodRun();
    run.carry({}, { decisions });
    return run;
  }

  it("is not shown by a clean review of new code", () => {
    expect(carried().reasons()).toEqual(OPEN);
    expect(carried(said("confirmed", EARLIER_TREE)).reasons()).toEqual(CONFIRMED);
    expect(summaryOf(carried()).raised_in).toBe("run-20300614-120000");
  });

  it.each([
    [(run) => run.checkFix(id), { how: "seat", by: MODELS.security, evidence: "It subtracts now." }],
    [(run) => run.decide(id, "fixed"), { how: "person", by: "Dana", evidence: "I ran it." }],
    [(run) => run.decide(id, "confirmed", { resolution }), { how: "person", by: "Dana", evidence: "I ran it." }],
  ])("closes a confirmed finding on a new tree, while the gates pass (%#)", (claim, settlement) => {
    const run = carried(said("confirmed", EARLIER_TREE));
    claim(run);
    expect(run.reasons()).toEqual([]);
    expect(summaryOf(run)).toMatchObject({ status: "fixed", settlement });
    run.remove("gates/unit.json");
    expect(run.reasons()).toEqual([...CONFIRMED, blocked("gate-missing", { gate: "unit" })]);
    expect(run.verdict().reasons[0]).toContain("it closes once the gates pass");
  });

  it.each([true, false])("is not believed of the code that was reviewed (bound: %s)", (bound) => {
    const run = raised({}, { bound });
    run.decide(id, "confirmed", { resolution });
    run.checkFix(id);
    expect(run.reasons()).toEqual(CONFIRMED);
    expect(run.verdict().reasons[0]).toContain("the code has not changed");
  });

  it.each([{ fixed: false, gates_rerun: ["unit"] }, { fixed: true, gates_rerun: [] }, { fixed: true }, null])(
    "is not claimed by the resolution %j",
    (partial) => {
      const run = carried();
      run.decide(id, "confirmed", { resolution: partial });
      expect(run.reasons()).toEqual(CONFIRMED);
    },
  );

  it.each([
    { fixed: false },
    { lapsed: true },
    { call: "none" },
    { model: "anthropic/scripted-1" },
    { tree: EARLIER_TREE },
  ])("is not shown by a check with %j", (check) => {
    const run = carried();
    run.checkFix(id, check);
    expect(run.reasons()).toEqual(OPEN);
  });

  it("carries on to later trees, until the code that it cites changes", () => {
    expect(carried(said("confirmed", EARLIER_TREE), said("fixed", SECOND)).reasons()).toEqual([]);
    expect(carried(said("fixed", SECOND, { lapsed: true })).reasons()).toEqual(OPEN);
    const run = carried(said("confirmed", EARLIER_TREE));
    run.checkFix(id, { tree: SECOND });
    expect(run.reasons()).toEqual([]);
  });

  it("by an earlier run's check outlasts a person's confirmation that named no faulty tree", () => {
    const run = carried(said("confirmed", null), said("fixed", THIRD, { lapsed: true }));
    run.checkFix(id, { tree: SECOND });
    expect(summaryOf(run)).toMatchObject({ status: "fixed", settlement: { how: "seat" } });
  });

  it("claimed of the faulty code does not come true with an unrelated edit", () => {
    const run = carried(said("fixed", EARLIER_TREE));
    expect(run.reasons()).toEqual(OPEN);
    expect(run.verdict().reasons[0]).toContain("does not count for this code");
  });

  it("has to be shown again after a person sees the fault again", () => {
    const run = carried(said("fixed", SECOND), said("confirmed", THIRD));
    run.checkFix(id, { tree: SECOND });
    expect(run.reasons()).toEqual(CONFIRMED);
    run.checkFix(id, { tree: TREE });
    expect(run.reasons()).toEqual([]);
    run.decide(id, "confirmed");
    expect(run.reasons()).toEqual(CONFIRMED);
  });
});

describe("a fix check that did not find the fix", () => {
  const ANSWER = "A second refund still goes through.";
  const confirmed = { classification: "confirmed", by: "Dana", evidence: "I ran it.", tree: EARLIER_TREE, cites: [] };

  function checked(history = {}, check = {}) {
    const run = goodRun();
    run.carry({}, history);
    run.checkFix(id, { fixed: false, evidence: ANSWER, ...check });
    return run;
  }

  it.each([
    {},
    { decisions: [confirmed] },
    { decisions: [{ ...confirmed, classification: "fixed" }, confirmed] },
    { decisions: [{ ...confirmed, classification: "false_positive", tree: TREE }] },
  ])("is quoted, with a person's way out (%#)", (history) => {
    const run = checked(history);
    const { reasons, next_steps } = run.verdict();
    expect(reasons).toEqual([expect.stringContaining(ANSWER)]);
    expect(next_steps).toContainEqual(expect.stringContaining(`triage fixed ${id} --evidence TEXT`));
    run.decide(id, "fixed");
    expect(run.reasons()).toEqual([]);
  });

  it.each([
    ["it is of other code", {}, { tree: "c".repeat(40) }],
    ["it is not the last word", { decisions: [{ ...confirmed, classification: "fixed", tree: TREE }] }, {}],
    ["a person has confirmed the fault in this code", { decisions: [{ ...confirmed, tree: TREE }] }, {}],
  ])("is left out when %s", (_, history, check) => {
    const run = checked(history, check);
    run.remove("gates/unit.json");
    const { reasons, next_steps } = run.verdict();
    expect([...reasons, ...next_steps].join()).not.toMatch(/second refund still|triage fixed/);
  });
});
