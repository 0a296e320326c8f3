import { describe, expect, it } from "vitest";
import { aggregate, canApplyRules, RULES_VERSION } from "../../src/aggregator/aggregate.js";
import { provisionalStandings } from "../../src/aggregator/facts.js";
import { readRecords } from "../../src/store/records.js";
import { blocked, changedFile, EARLIER_TREE, hit, judge, MODELS, NOW, TREE, trial } from "../support/records.js";
import { goodRun, heard, snapshotWording } from "./wording.js";

snapshotWording();

const id = "security-1";
const PERSON = { asked_by: "person" };
const codesOf = (run) => run.verdict().caveats.map(({ code }) => code);

describe("the notes", () => {
  it("say that a verdict is unsigned", () => {
    const { notes } = heard(aggregate(readRecords(goodRun().sealed()), { asOf: NOW, signedBy: null }));
    expect(notes).toEqual([expect.stringMatching(/^UNSIGNED/)]);
  });

  const POLICY = ".adversarial-review.json";
  it.each([
    ["edits it", changedFile(POLICY), "base", 1],
    ["renames it", changedFile("old.json", { status: "renamed", old_path: POLICY }), "base", 1],
    ["adds the first, in CI", changedFile(".Adversarial-Review.yml"), null, 1],
    ["adds the first, and it is read", changedFile(POLICY), "working_tree", 0],
    ["edits a namesake", changedFile(`docs/${POLICY}`), "base", 0],
  ])("say that the policy is not the change's own, when it %s", (_, file, origin, count) => {
    const run = goodRun({ changed: [file] });
    run.record.policy = origin && { ...run.record.policy, origin };
    expect(run.verdict().notes.filter((note) => note.includes("was not applied"))).toHaveLength(count);
  });

  it("name the detected gates that nothing ran or excused", () => {
    const run = goodRun({ policy: { not_applicable: { types: { by: "Dana", reason: "None." } } } });
    const absent = { run: "make", from: "Makefile", missing: "Install it." };
    run.gatePlan.detected = { lint: absent, types: absent, e2e: absent, build: absent };
    expect(run.verdict().notes.filter((note) => note.includes("detected"))).toEqual([
      "Gate lint, detected in Makefile, was not run. Install it.",
    ]);
  });

  it.each([
    [{ source: "run", authorized_by: "Dana" }, 1],
    [{ source: "record", authorized_by: "Dana" }, 0],
    [{ source: "run" }, 0],
  ])("say who authorized a dast gate of %j", (record, count) => {
    const run = goodRun({ policy: { risk: "CRITICAL" } });
    run.gate("dast", record);
    expect(run.verdict().notes).toHaveLength(count);
  });

  const skipped = (edit) => {
    const run = goodRun();
    run.files["proofs/_skipped.json"] = { why: "No sandbox." };
    edit(run);
    return run.verdict().notes.includes("Proofs were skipped. No sandbox.");
  };
  it.each([
    ["a blocking finding", (run) => [run.raise("security"), run.raise("security", { place: "nowhere" })], true],
    ["a finding that no test can settle", (run) => run.raise("security", { place: "nowhere" }), false],
    ["an unchecked proof", (run) => run.prove(run.raise("security").id, { check: null }), true],
    ["a finished proof", (run) => run.prove(run.raise("security").id), false],
    ["a declined proof", (run) => run.prove(run.raise("security").id, { test: null, on_change: null }), false],
    ["a proof that has not run on this code", (run) => run.carryProven(), true],
  ])("mention skipped proofs only if one was due: %s", (_, edit, isMentioned) => {
    expect(skipped(edit)).toBe(isMentioned);
  });

  it.each([
    [[], true],
    [[trial("errored")], true],
    [[trial("passed")], false],
  ])("say when a fix rests on a word, after trials %#", (reruns, isSaid) => {
    const run = goodRun();
    run.carryProven(reruns);
    run.checkFix(id);
    expect(run.verdict().notes.some((note) => note.includes("is fixed on a seat's word"))).toBe(isSaid);
  });
});

describe("gates from other CI jobs", () => {
  const takenIn = (jobs) => ({ taken_in: { files: ["unit.json"], jobs } });

  it("count when the CI says that the jobs succeeded", () => {
    const run = goodRun({ policy: { gates: { unit: { run: "python3 -B -m pytest" } } } });
    run.gate("unit", { ...takenIn("success"), command: ".venv/bin/python -B -m pytest" });
    run.gatePlan.refused_records = [{ file: "lint.json", why: "it is about other code" }];
    expect(run.verdict()).toMatchObject({ verdict: "PASS", caveats: [] });
    run.gate("unit", { command: ".venv/bin/python -B -m pytest" });
    expect(codesOf(run)).toEqual(["gate-replaced"]);
  });

  it("block when it does not", () => {
    const run = goodRun();
    run.gate("unit", takenIn("failure"));
    expect(run.reasons()).toEqual([blocked("gate-jobs-failed", { gate: "unit", jobs: "failure" })]);
    expect(run.verdict().gates.at(-1).summary).toContain("counts only when the CI says");
  });
});

describe("the commands of gates", () => {
  it.each(["change-indicators", "enforcement", "evidence"])("have a caveat when one replaces %s", (gate) => {
    const run = goodRun();
    run.gate(gate, { command: "true", source: "run" });
    expect(codesOf(run)).toEqual(["gate-replaced"]);
  });

  it("have a caveat when the change edits what they run", () => {
    const run = goodRun();
    run.gatePlan.edited_scripts = [{ file: "Makefile", what: "test" }];
    expect(run.verdict().caveats).toMatchObject([{ code: "gate-script-edited", files: ["Makefile"] }]);
  });
});

describe("an earlier run's objection", () => {
  const run_id = "run-1";
  it.each([
    ["gate", "e2e", TREE, [blocked("gate-failed-earlier", { gate: "e2e", run_id })]],
    ["gate", "trajectory", TREE, [blocked("gate-failed-earlier", { gate: "trajectory", run_id })]],
    ["gate", "evidence", TREE, [blocked("gate-failed-earlier", { gate: "evidence", run_id })]],
    ["gate", "e2e", EARLIER_TREE, []],
    ["gate", "unit", TREE, []],
    ["validation", "unit", TREE, [blocked("fault-recorded-earlier", { file: "unit", run_id })]],
  ])("by %s %s stands on its own tree until answered (%#)", (kind, name, tree, reasons) => {
    const run = goodRun();
    run.carried.objections = [{ run_id, kind, name, tree }];
    expect(run.reasons()).toEqual(reasons);
  });

  it("by a gate is a caveat on a later tree, while the run lacks that gate", () => {
    const run = goodRun();
    const earlier = { run_id, kind: "gate", tree: "0".repeat(40) };
    run.carried.objections = [
      { ...earlier, name: "e2e" },
      { ...earlier, name: "unit" },
      { ...earlier, name: "smoke", tree: TREE },
      { ...earlier, name: "validation/own.json", kind: "validation" },
    ];
    const message = "These gates failed in an earlier run, and this one lacks them: e2e.";
    expect(run.verdict().caveats).toEqual([{ code: "failed-gate-dropped", gates: ["e2e"], message }]);
    delete run.carried.objections;
    expect(run.verdict().caveats).toEqual([]);
  });
});

describe("commands in comments", () => {
  const command = (differences) => ({
    ...{ key: "key", comment_id: "1", author: "Dana", written_at: NOW, verb: "confirm", id, evidence: "I ran it." },
    ...{ expires: null, outcome: "applied", why: "A cause.", shown_in: null, taken_in: "run-1" },
    ...{ target: `run-20300615-120000/${id}`, ...differences },
  });
  function commented(commands, reading = "whole", why = "No token.") {
    const run = goodRun();
    run.files["comments.json"] = { reading, why, commands: commands.map(command) };
    return run;
  }

  it.each([
    ["whole", "No token.", [], []],
    ["off", "No token.", ["No token."], []],
    ["off", "", [], []],
    ["incomplete", "No token.", [], ["comments-unread"]],
  ])("with reading %s (%s) are reported as such", (reading, why, notes, caveats) => {
    const run = commented([], reading, why);
    expect([run.verdict().notes, codesOf(run)]).toEqual([notes, caveats]);
  });

  it("that were not applied get a note each, and strangers one in all", () => {
    const strangers = ["Lee", "Kim"].map((author) => ({ outcome: "unauthorized", author }));
    const refused = [{ verb: null }, { id: "" }, {}].map((one) => ({ outcome: "refused", ...one }));
    expect(commented([{}, ...strangers, ...refused]).verdict().notes).toHaveLength(4);
  });

  it.each([
    [20, 20],
    [22, 21],
  ])("that number %i get %i notes", (length, count) => {
    const run = commented(Array(length).fill({ outcome: "refused" }));
    expect(run.verdict().notes).toHaveLength(count);
  });

  const [before, after] = [{ written_at: "2030-06-14T12:00:00Z" }, { written_at: "2030-06-16T12:00:00Z" }];
  it.each([
    [[{ outcome: "waiting" }], true],
    [[{ outcome: "lost" }], true],
    [[{ outcome: "refused" }], false],
    [[{ outcome: "lost", verb: "dismiss" }], false],
    [[{ outcome: "lost" }, before, after], false],
    [[{ outcome: "lost" }, {}], true],
    [[{ outcome: "lost" }, { ...after, outcome: "refused" }], true],
  ])("leave a confirmation unheard in case %#", (commands, isUnheard) => {
    const caveats = isUnheard ? [{ code: "confirmation-unapplied", findings: [id] }] : [];
    expect(commented(commands).verdict().caveats).toMatchObject(caveats);
  });

  const confirm = (run) => run.decide(id, "confirmed");
  const accepting = (expires) => [
    { verb: "accept", evidence: "Rare.", expires },
    (run) => run.suppress(id, { expires }),
  ];
  it.each([
    ["a confirmation", {}, confirm, true],
    ["a dismissal", { verb: "dismiss" }, (run) => [run.decide(id, "false_positive"), run.concur(id, PERSON)], true],
    ["an acceptance", ...accepting("2030-07-01"), true],
    ["an expired acceptance", ...accepting("2030-06-01"), true],
    ["another verb", { verb: "dismiss" }, confirm, false],
    ["another author", { author: "Lee" }, confirm, false],
    ["other evidence", { evidence: "Other." }, confirm, false],
    ["another expiry", { expires: "2030-07-01" }, confirm, false],
    ["a refused command", { outcome: "refused" }, confirm, false],
  ])("vouch for a name only as it was commented: %s", (_, differences, decide, vouches) => {
    const run = commented([{ author: "Kim" }, differences]);
    run.raise("security");
    decide(run);
    expect(codesOf(run)).toEqual(vouches ? [] : ["name-asserted"]);
  });

  it("vouch for who accepted a hit", () => {
    const target = hit("high").id;
    const run = commented([{ verb: "accept", target, evidence: "Rare.", expires: "2030-07-01" }]);
    run.gate("secrets", { status: "BLOCKED", hits: [hit("high")] });
    run.suppress(target);
    expect(run.verdict()).toMatchObject({ verdict: "PASS", caveats: [], notes: [] });
  });
});

describe("a whole verdict", () => {
  const shown = ({ attestation: _, rules_version: __, ...verdict }) => verdict;

  it("of an empty folder describes nothing", () => {
    expect(shown(judge(new Map()))).toMatchSnapshot();
  });

  it("of a busy run describes all of it", () => {
    const run = goodRun({ policy: { rebuttal_policy: "any" } });
    run.waive("sast");
    run.remove("gates/sast.json");
    run.gate("unit", { status: "FAIL", exit_code: 1 }, "history/gates/unit.0001.json");
    run.gate("build", { status: "BLOCKED", summary: "No make." });
    run.plan.substitutions.push({ role: "security", from: "gone", to: MODELS.security, why: "Slow.", at: NOW });
    run.report("security").areas_not_reviewed = ["billing"];
    run.raise("security");
    run.refute("correctness", id);
    run.refute("test_quality", id, { lapsed: true });
    run.respond("output_fidelity", id);
    run.concur(id, { agrees_false_positive: false });
    run.concur(id, { turn: 2 });
    expect(shown(run.verdict())).toMatchSnapshot();
  });
});

it("knows every version of the rules so far, and no other", () => {
  expect([0, 1.5, RULES_VERSION + 1, "1", undefined].filter(canApplyRules)).toEqual([]);
  for (let version = 1; version <= RULES_VERSION; version++) expect(canApplyRules(version)).toBe(true);
});

it("tells the panel where findings will stand once the gates pass", () => {
  const run = goodRun();
  run.carry();
  run.checkFix(id);
  run.remove("gates/unit.json");
  expect(run.verdict().findings).toMatchObject([{ status: "open" }]);
  expect(provisionalStandings(readRecords(run.sealed()), NOW)).toMatchObject([{ status: "fixed" }]);
});
