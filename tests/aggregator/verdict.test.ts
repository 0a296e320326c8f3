import { describe, expect, it } from "vitest";
import { RULES_VERSION } from "../../src/aggregator/aggregate.js";
import { sha256 } from "../../src/domain/basics.js";
import { blocked, changedFile, failed, judge, MODELS, NOW, TREE } from "../support/records.js";
import { goodRun, snapshotWording } from "./wording.js";

snapshotWording();

const ADVISORY = { severity: "low", release_blocking: false };

describe("the verdict", () => {
  it.each(["NORMAL", "SENSITIVE", "CRITICAL"])("of a good %s run is PASS", (risk) => {
    const notes = risk === "CRITICAL" ? [expect.stringMatching(/^No dast gate/)] : [];
    expect(goodRun({ policy: { risk } }).verdict()).toMatchObject({
      ...{ verdict: "PASS", reasons: [], reason_codes: [], next_steps: [], notes, caveats: [], findings: [] },
      ...{ risk, run_id: "run-20300615-120000", kind: "review", subject: { tree: TREE } },
      ...{ as_of: NOW, computed_at: NOW, signed_by: "sha256:key", rules_version: RULES_VERSION },
    });
  });

  it("of an empty folder is BLOCKED", () => {
    expect(judge(new Map())).toMatchObject({ verdict: "BLOCKED", risk: null, run_id: null, subject: null });
  });

  it("is FAIL when anything fails, and lists failures first", () => {
    const run = goodRun();
    run.remove("gates/build.json");
    run.gate("unit", { status: "FAIL", exit_code: 3 });
    const { verdict, reasons, reason_codes } = run.verdict();
    expect(verdict).toBe("FAIL");
    expect(reason_codes).toEqual([
      failed("gate-failed", { gate: "unit", exit_code: 3 }),
      blocked("gate-missing", { gate: "build" }),
    ]);
    expect(reasons).toEqual(["Gate unit failed with exit code 3.", "Gate build has no result."]);
  });

  it.each([
    [10, "f8, f9:"],
    [11, "f8, f9 and 1 more:"],
  ])("names ten of %i files in a sentence, and all in the facts", (length, ending) => {
    const changed = Array.from({ length }, (_, n) => changedFile(`f${n}`, { content: "opaque" }));
    const { reasons, reason_codes } = goodRun({ changed }).verdict();
    expect(reasons[0]).toContain(ending);
    expect(reason_codes[0].files).toHaveLength(length);
  });

  it("has a digest of every file but its own renderings and signatures", () => {
    const files = new Map(
      ["verdict.json", "verdict.md", "verdict.dsse.json", "attestation.sig", "b.txt", "B/verdict.md"].map((path) => [
        path,
        Buffer.from(path),
      ]),
    );
    const hashes = { "B/verdict.md": sha256("B/verdict.md"), "b.txt": sha256("b.txt") };
    const digest = sha256(`${hashes["B/verdict.md"]}  B/verdict.md\n${hashes["b.txt"]}  b.txt`);
    expect(judge(files).attestation).toEqual({ algorithm: "sha256-files-v2", inputs: 2, digest, files: hashes });
  });
});

describe("the summary", () => {
  it("sorts the gates by outcome, with the output of those that did not pass", () => {
    const run = goodRun();
    run.gate("build", { status: "BLOCKED", summary: "No make." });
    run.gate("e2e", { status: "FAIL" });
    run.gate("deps", { status: "NOT_APPLICABLE", authorized_by: "Dana", summary: "None." });
    run.remove("gates/sast.json");
    const { coverage, gates, counts, notes } = run.verdict();
    expect(coverage.gates).toEqual({
      plan_recorded: true,
      required: ["build", "deps", "sast", "secrets", "unit"],
      recorded: ["build", "deps", "e2e", "secrets", "unit"],
      passed: ["secrets", "unit"],
      failed: ["e2e"],
      blocked: [{ name: "build", reason: "No make." }],
      not_applicable: [{ name: "deps", authorized_by: "Dana", reason: "None." }],
      missing: ["sast"],
      waived: [],
    });
    expect(gates.filter(({ output_tail }) => output_tail).map(({ name }) => name)).toEqual(["build", "e2e"]);
    expect(counts.gates).toBe(4);
    expect(notes).toEqual(["Gate deps does not apply, says Dana: None."]);
  });

  it("counts findings and the seats that reviewed", () => {
    const run = goodRun();
    const kinds = [
      {},
      { severity: "critical" },
      {},
      { severity: "low" },
      { ...ADVISORY, kind: "false_statement" },
      ADVISORY,
    ];
    for (const kind of kinds) run.raise("security", kind);
    run.decide("security-1", "confirmed");
    run.decide("security-2", "unresolved");
    run.remove("panel/calls/correctness.json");
    const { counts, coverage } = run.verdict();
    expect(counts).toEqual({
      ...{ gates: 5, reviewers: 3, findings_high_critical: 3, findings_medium_low: 3 },
      ...{ confirmed: 1, unresolved: 1, medium_low_untriaged: 3, false_output_statements: 1 },
    });
    expect(coverage.findings).toEqual({ raised: 6, triaged: 2, untriaged_release_blocking: 2 });
    expect(coverage.panel).toMatchObject({
      roles_required: ["security", "correctness", "test_quality", "output_fidelity"],
      roles_filled: ["security", "test_quality", "output_fidelity"],
      dev_families_excluded: ["anthropic"],
    });
    expect(goodRun().verdict().counts).not.toHaveProperty("medium_low_untriaged");
  });

  it("adds up what this run paid, and counts the calls with no price", () => {
    const run = goodRun();
    run.callNamed("security").cost = null;
    run.callNamed("correctness").carried_from = "earlier";
    run.files["cost_policy.json"] = { cap_usd: 5, source: "env", recorded_at: NOW };
    expect(run.verdict().coverage).toMatchObject({
      cost_usd: 0.02,
      cost_unknown_calls: 1,
      cost_aborted: false,
      cost_cap_usd: 5,
      cost_cap_source: "env",
    });
  });

  it.each([
    ["correctness", { line: 2 }, false],
    ["correctness", { line: 2, quote: "if (late)\n  charge();" }, true],
    ["correctness", { line: 3 }, true],
    ["correctness", { line: 4 }, false],
    ["correctness", { file: "other.js" }, false],
    ["correctness", { place: "nowhere" }, false],
    ["security", {}, false],
  ])("groups a finding on line 3 with one by %s at %j: %s", (role, differences, grouped) => {
    const run = goodRun();
    run.raise("security");
    const { id } = run.raise(role, differences);
    expect(run.verdict().findings.map(({ group }) => group)).toEqual(["security-1", grouped ? "security-1" : id]);
  });

  it("notes what is neither a reason nor a caveat", () => {
    const run = goodRun({ policy: { high_samples: 2 } });
    run.plan.substitutions.push({ role: "security", from: "gone", to: MODELS.security, why: "It timed out.", at: NOW });
    run.raise("security");
    run.files["validation/mine.json.txt"] = "{}";
    run.carried.spent_usd = 0.1 + 0.2;
    run.carried.from = [
      { run_id: "one", trusted: true, why: "" },
      { run_id: "two", trusted: false, why: "it is not signed" },
    ];
    expect(run.verdict().notes).toEqual([
      `${MODELS.security} took the security seat from gone. It timed out.`,
      expect.stringContaining("high_samples has no effect"),
      expect.stringContaining("Not every seat has answered"),
      "Only .json files are read as decisions, so these were not: validation/mine.json.txt.",
      "Continues from one.",
      expect.stringContaining("two gave no reviews or decisions, because it is not signed"),
      expect.stringContaining("had spent $0.3 of the cap"),
    ]);
  });
});

describe("the next steps", () => {
  it("say to review again once, after every cure", () => {
    const run = goodRun();
    run.gate("unit", { status: "FAIL", exit_code: 1 });
    run.gate("build", { status: "BLOCKED" });
    run.raise("security");
    run.raise("correctness");
    const { next_steps } = run.verdict();
    expect(next_steps.filter((step) => step.includes("again"))).toEqual([next_steps.at(-1)]);
    expect(next_steps.at(-1)).toBe("Run `adversarial-review review` again, with the same arguments.");
  });

  it.each([
    [true, "`adversarial-review gate run`"],
    [false, "`adversarial-review gate run --name secrets -- COMMAND`"],
  ])("ask for a missing gate's command only in an unbound run (bound: %s)", (bound, command) => {
    const run = goodRun({ bound });
    run.remove("gates/secrets.json");
    expect(run.verdict().next_steps).toEqual([expect.stringContaining(command)]);
  });
});
