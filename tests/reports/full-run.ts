import { changedFile, goodRun, hit, MODELS, OUTSIDER, TREE, trial } from "../support/records.js";

const CODE = [
  "2  | export function refund(order, cents) {",
  "3 +|   if (cents > order.paid) throw new RangeError();",
  "4 +|   order.refunded += cents;",
];

/** A run with something for every part of its page. */
export function fullRun() {
  const changed = ["refund.js", "late.js"].map((path) => changedFile(path));
  const run = goodRun({ changed: [...changed, changedFile("logo.png", { content: "binary" })] });
  addFindings(run);
  addGates(run);
  run.record.product = "Refunds";
  run.carried.spent_usd = 1.5;
  delete run.callNamed("test_quality").reading.files["late.js"];
  run.report("security").areas_not_reviewed = ["The payment provider's client"];
  run.plan.families = [
    { family: "anthropic", seated: false, why: "wrote the change" },
    { family: "openai", seated: true, why: "has the best score for security" },
  ];
  run.plan.substitutions = [
    { role: "security", from: OUTSIDER, to: MODELS.security, why: "It timed out.", at: run.plan.assigned_at },
  ];
  run.call("unpriced", "panel", "security", OUTSIDER, { outcome: "invalid", cost: null, cost_source: "unknown" });
  return run;
}

function addFindings(run) {
  run.carry({ id: "security-9", title: "An earlier fault", line: 40 });
  run.checkFix("security-9", { fixed: false, evidence: "It still adds twice." });
  const proven = run.raise("security", { title: "Refunds can exceed the payment", line: 3 });
  proven.anchor.code = CODE.join("\n");
  run.respond("correctness", proven.id);
  run.prove(proven.id, { on_change: trial("assertion_failed", TREE, "AssertionError: 1200 of 1000") });

  const alarm = run.raise("correctness", { title: "A false alarm", line: 20 });
  run.refute("security", alarm.id, { evidence: "The guard throws first." });
  run.refute("test_quality", alarm.id, { lapsed: true });
  run.concur(alarm.id);

  run.suppress(run.raise("correctness", { title: "A risk that was accepted", line: 30 }).id, {
    expires: new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10),
  });
  run.decide(run.raise("test_quality", { title: "A fault that a person saw", line: 50 }).id, "confirmed");
  run.raise("output_fidelity", { title: "Advice", severity: "low", release_blocking: false, file: "", line: 0 });
}

function addGates(run) {
  run.gate(
    "unit",
    { status: "FAIL", exit_code: 1, output_tail: "first attempt's output" },
    "history/gates/unit.0001.json",
  );
  run.gate("unit", {
    status: "FAIL",
    exit_code: 1,
    summary: "2 tests failed.",
    output_tail: "not ok 1",
    duration_ms: 1200,
  });
  const encoded = {
    ...hit("critical"),
    evidence: "It is in base64.",
    decoded: "the hidden text",
    commit: "f".repeat(40),
  };
  run.gate("secrets", {
    status: "FAIL",
    exit_code: 1,
    summary: "2 hits.",
    hits: [encoded, hit("low", "secret-token-2")],
  });
  run.waive("unit");
}

export function largeRun(count) {
  const paths = Array.from({ length: count }, (_, at) => `src/area-${Math.floor(at / 100)}/file-${at}.js`);
  const run = goodRun({ changed: paths.map((path) => changedFile(path)) });
  delete run.callNamed("security").reading.files[paths.at(-1)];
  return run;
}
