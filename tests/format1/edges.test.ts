import { describe, expect, it } from "vitest";
import { aggregateFormat1 } from "../../src/aggregator/format1/aggregate.js";
import { format2Files } from "../../src/aggregator/format1/files.js";
import { originalVerdict } from "../../src/aggregator/format1/original-rules.js";
import { isOriginalVerdict } from "../../src/aggregator/format1/stored.js";
import { TIER_RULES } from "../../src/domain/tiers.js";
import { readFormat1 } from "../../src/store/format1.js";
import { heard, snapshotWording } from "../aggregator/wording.js";

snapshotWording();

const TODAY = "2030-06-15";
const id = "security-1";
const { floor, roles } = TIER_RULES.NORMAL;
const FAMILIES = ["openai", "google", "qwen", "deepseek"];
const [RUN, PLAN, GATES] = ["run.json", "panel/plan.json", "gates/_required.json"];
const [REPORT, ONE, TWO] = ["panel/security.json", "validation/one.json", "validation/two.json"];
const SEATS = Object.fromEntries(
  roles.map((role, n) => [role, { model: `${FAMILIES[n]}/scripted-1`, family: FAMILIES[n] }]),
);
const reportOf = (role) => ({
  role,
  model_id: "",
  findings: [],
  areas_reviewed: [" ", "refunds"],
  injection_suspected: false,
});
const GOOD = {
  [RUN]: { run_id: "run-1", risk: "NORMAL", dev_providers: ["anthropic"] },
  [GATES]: { required: floor },
  [PLAN]: { roles: SEATS },
  ...Object.fromEntries(floor.map((name) => [`gates/${name}.json`, { exit_code: 0 }])),
  ...Object.fromEntries(roles.map((role) => [`panel/${role}.json`, reportOf(role)])),
};

/** A good run in memory, with each patch laid over its records. Null removes a record. */
function filesOf(...patches) {
  const records = { ...GOOD };
  for (const [path, fields] of patches.flatMap(Object.entries)) {
    if (fields === null) delete records[path];
    else records[path] = Array.isArray(fields) ? fields : { ...records[path], ...fields };
  }
  return readFormat1(
    new Map(Object.entries(records).map(([path, value]) => [path, Buffer.from(JSON.stringify(value))])),
  );
}
const verdictOf = (files) => aggregateFormat1(files, `${TODAY}T12:00:00+00:00`);

const raise = (fields = {}, ...more) => ({ [REPORT]: { findings: [{ id, severity: "high", ...fields }, ...more] } });
const LOW = raise({ severity: "low" });
const BLOCKING_LOW = raise({ severity: "low", release_blocking: true });
const decide = (classification, fields = {}, file = ONE) => ({
  [file]: { finding_ids: [id], classification, evidence: "Tried it.", ...fields },
});
const dismiss = (model_id, fields = {}, agrees_false_positive = true) =>
  decide("false_positive", { concurrence: { model_id, agrees_false_positive }, ...fields });
const fix = (resolution) => decide("confirmed", { resolution });
const ENTRY = { finding_id: id, evidence: "Rare.", owner: "Dana", expires: TODAY };
const suppress = (...entries) => ({ "suppressions.json": entries.map((one) => ({ ...ENTRY, ...one })) });
const unit = (fields) => ({ "gates/unit.json": fields });
const exempt = (fields) => unit({ status: "NOT_APPLICABLE", authorized_by: "Dana", summary: "None.", ...fields });
const TRUTH = { rendered: "Sent", states_truth: true };
const state = (fields) => ({
  [REPORT]: {
    output_statements_checked: [TRUTH, { rendered: "All  saved", states_truth: false, finding_id: id, ...fields }],
  },
});
const CONFIRMING = { output_statements_confirmed: ["All saved"] };
const tracked = (fields = {}) => decide("false_positive", { ...CONFIRMING, ...fields });
const degrade = (without, missing_roles) => ({
  [PLAN]: {
    roles: Object.fromEntries(Object.entries(SEATS).filter(([role]) => !without.includes(role))),
    degraded: { authorized_by: "Dana", requested: 4, actual: 3, missing_roles },
  },
});
const ANY = { [RUN]: { rebuttal_policy: "any" } };
const ANSWER = { finding_id: " Security-1", position: "extend", evidence: "So." };
const rebut = (some) =>
  Object.fromEntries(some.map((role) => [`rebuttal/${role}.json`, { responses: role === "security" ? [] : [ANSWER] }]));
const ACCEPTED = [raise({}, { id: "security-2", severity: "low" }), decide("accepted_risk"), suppress({})];

describe("the edges of the format 1 rules", () => {
  // The Python tool's verdict, then ours.
  it.each([
    ["the least that passes", "PASS PASS"],
    ["no run.json", "PASS BLOCKED", { [RUN]: null }],
    ["an exemption", "PASS PASS", exempt({})],
    ["one with a blank name", "BLOCKED BLOCKED", exempt({ authorized_by: " " })],
    ["one with no name", "BLOCKED BLOCKED", exempt({ authorized_by: undefined })],
    ["one with no reason", "BLOCKED BLOCKED", exempt({ summary: undefined })],
    ["a blocked gate", "BLOCKED BLOCKED", unit({ status: "BLOCKED" })],
    ["a failure with exit code 0", "FAIL FAIL", unit({ status: "FAIL" })],
    ["an exit code alone", "FAIL FAIL", unit({ exit_code: 2 })],
    ["a failure after a block", "FAIL FAIL", unit({ exit_code: 2 }), { "gates/build.json": null }],
    [
      "a nameless waiver",
      "BLOCKED BLOCKED",
      { [GATES]: { waived: [{ name: "e2e" }, { name: "lint", authorized_by: "Dana" }] } },
    ],
    ["a requested gate", "PASS BLOCKED", { [GATES]: { requested: ["e2e"] } }],
    ["a failed gate named like the plan", "PASS FAIL", { "gates/_required.json.json": { exit_code: 1 } }],
    ["a command for a built-in gate", "PASS PASS", { "gates/secrets.json": { source: "run" } }],
    ["a reported result", "PASS PASS", unit({ source: "record" })],
    ["a plan of another tier", "PASS BLOCKED", { [PLAN]: { risk: "CRITICAL" } }],
    ["no seats", "BLOCKED BLOCKED", { [PLAN]: { roles: {} } }],
    ["two seats", "PASS BLOCKED", degrade(roles.slice(2), roles.slice(2))],
    ["another role excused", "PASS BLOCKED", degrade(["security"], ["correctness"])],
    [
      "a nameless excuse for nothing",
      "BLOCKED BLOCKED",
      { [PLAN]: { degraded: { ...degrade([], [])[PLAN].degraded, authorized_by: "" } } },
    ],
    ["an empty excuse", "PASS BLOCKED", { [PLAN]: { degraded: {} } }],
    ["an author's seat", "BLOCKED BLOCKED", { [RUN]: { dev_providers: ["openai"] } }],
    ["an author's reply", "PASS BLOCKED", { [REPORT]: { model_id: "anthropic/scripted-1" } }],
    [
      "an unknown author's label",
      "BLOCKED BLOCKED",
      {
        [RUN]: { dev_providers: ["in house!"] },
        [PLAN]: { roles: { ...SEATS, security: { ...SEATS.security, family: "in house!" } } },
      },
    ],
    ["another role's report", "PASS BLOCKED", { [REPORT]: { role: "correctness" } }],
    ["a blank review", "PASS BLOCKED", { [REPORT]: { areas_reviewed: [" "] } }],
    ["findings that are no list", "BLOCKED BLOCKED", { [REPORT]: { findings: {} } }],
    ["a finding with no id", "BLOCKED BLOCKED", raise({ severity: "low" }, { severity: "low" })],
    ["an unknown severity", "BLOCKED BLOCKED", raise({ severity: "grave" })],
    ["an advisory finding", "PASS PASS", LOW],
    ["a low one that blocks", "BLOCKED BLOCKED", BLOCKING_LOW],
    ["an unresolved low one", "PASS PASS", raise({ severity: "low" }), decide("unresolved")],
    ["an unresolved high one", "FAIL FAIL", raise(), decide("unresolved")],
    ["a doubt about nothing", "PASS PASS", decide("unresolved", { finding_ids: [] })],
    ["a grave doubt about nothing", "FAIL FAIL", decide("unresolved", { finding_ids: [], severity: "high" })],
    ["a doubt beside a high finding", "BLOCKED BLOCKED", raise(), decide("unresolved", { finding_ids: ["other"] })],
    ["ids that are no text", "BLOCKED BLOCKED", decide("unresolved", { finding_ids: [id, 1] })],
    ["a fix with no gates", "FAIL FAIL", raise(), fix({ fixed: true })],
    ["gates with no fix", "FAIL FAIL", raise(), fix({ fixed: false, gates_rerun: ["unit"] })],
    ["a fix with an empty list", "FAIL FAIL", raise(), fix({ fixed: true, gates_rerun: [] })],
    [
      "a fix by an exempt gate",
      "PASS BLOCKED",
      exempt({}),
      decide("confirmed", { finding_ids: [], resolution: { fixed: true, gates_rerun: ["unit"] } }),
    ],
    ["a bare dismissal of advice", "PASS PASS", LOW, decide("false_positive", { evidence: undefined })],
    ["a bare dismissal of nothing", "PASS PASS", decide("false_positive", { evidence: undefined })],
    ["a bare dismissal of a blocker", "PASS BLOCKED", BLOCKING_LOW, decide("false_positive", { evidence: "" })],
    ["a concurrence with no evidence", "BLOCKED BLOCKED", raise(), dismiss("google/scripted-1", { evidence: "" })],
    ["an unknown classification", "BLOCKED BLOCKED", decide("maybe")],
    [
      "a raiser with no number",
      "PASS BLOCKED",
      raise({ id: "security-a-1" }),
      dismiss("openai/scripted-1", { finding_ids: ["security-a-1"] }),
    ],
    [
      "one of two roles excused",
      "PASS BLOCKED",
      { [RUN]: { risk: "CRITICAL" } },
      degrade([], ["reliability"]),
      { "gates/mutation.json": { exit_code: 0 } },
    ],
    [
      "a falsehood decided in numbers",
      "BLOCKED BLOCKED",
      LOW,
      state({}),
      tracked({ output_statements_confirmed: [1] }),
    ],
    ["a dissent", "BLOCKED BLOCKED", raise(), dismiss("google/scripted-1", {}, false)],
    [
      "the raiser's concurrence",
      "BLOCKED BLOCKED",
      raise({ id: "security-12" }),
      dismiss("OpenAI/scripted-1", { finding_ids: ["security-12"] }),
    ],
    [
      "one of two raisers'",
      "BLOCKED BLOCKED",
      raise(),
      { "panel/correctness.json": { findings: [{ id: "correctness-1", severity: "low" }] } },
      dismiss("openai/scripted-1", { finding_ids: [id, "correctness-1"] }),
    ],
    ["an acceptance of nothing", "PASS PASS", decide("accepted_risk", { finding_ids: [] })],
    ["one of an unknown id", "PASS PASS", decide("accepted_risk"), suppress({}, { finding_id: "other", owner: "" })],
    ["one of two ids", "FAIL FAIL", decide("accepted_risk", { finding_ids: [id, "other"] }), suppress({})],
    ["one with no owner", "FAIL FAIL", raise(), decide("accepted_risk"), suppress({ owner: "" })],
    ["one with no evidence", "FAIL FAIL", raise(), decide("accepted_risk"), suppress({ evidence: "" })],
    ["a suppression of no id", "BLOCKED BLOCKED", suppress({}, { finding_id: 1 })],
    ["suppressions that are no list", "BLOCKED BLOCKED", { "suppressions.json": {} }],
    ["a decision's backup in capitals", "PASS PASS", { "validation/A.JSON.bak": [1] }],
    ["suppressions in capitals", "PASS BLOCKED", { "Suppressions.json": [] }],
    [
      "files that are no records",
      "PASS PASS",
      ...[
        "old/validation/a.json",
        "validation/a.json.bak",
        "validation/concur-request.json",
        "old/gates/a.json",
        "gates/a.json.bak",
      ].map((path) => ({ [path]: [1] })),
    ],
    [
      "a tracked falsehood",
      "PASS PASS",
      raise({ severity: "low" }, { id: "security-2", severity: "low" }),
      state({ finding_id: ` ${id}` }),
      tracked(),
      decide("false_positive", {}, TWO),
    ],
    ["one left unresolved", "BLOCKED BLOCKED", LOW, state({}), decide("unresolved", CONFIRMING)],
    ["one decided under another id", "BLOCKED BLOCKED", LOW, state({}), tracked({ finding_ids: ["other"] })],
    [
      "one decided in other words",
      "BLOCKED BLOCKED",
      LOW,
      state({}),
      tracked({ output_statements_confirmed: ["Allsaved"] }),
    ],
    ["one decided in no words", "BLOCKED BLOCKED", LOW, state({}), decide("false_positive")],
    ["one with no id", "BLOCKED BLOCKED", LOW, state({ finding_id: undefined }), tracked()],
    ["one with no finding", "BLOCKED BLOCKED", raise({ id: "security-2", severity: "low" }), state({}), tracked()],
    [
      "one under a foreign id",
      "BLOCKED BLOCKED",
      raise({ id: "f1", severity: "low" }),
      state({ finding_id: "f1" }),
      tracked({ finding_ids: ["f1"] }),
    ],
    ["one that is neither true nor false", "BLOCKED BLOCKED", LOW, state({ states_truth: "no" }), tracked()],
    ["no round for advice", "PASS PASS", ANY, LOW],
    ["a whole round", "PASS PASS", ANY, ...ACCEPTED, rebut(roles)],
    ["a round without the raiser", "BLOCKED BLOCKED", ANY, ...ACCEPTED, rebut(roles.slice(1))],
    ["no round at an unknown tier", "BLOCKED BLOCKED", { [RUN]: { risk: "HUGE" } }, ...ACCEPTED],
  ])("judge %s as %s", (_, verdicts, ...patches) => {
    const files = filesOf(...patches);
    expect(`${originalVerdict(files, TODAY)} ${heard(verdictOf(files)).verdict}`).toBe(verdicts);
  });

  it.each([
    ["x-ai", "xai"],
    ["alibaba", "qwen"],
    ["mistralai", "mistral"],
    ["meta-llama", "meta"],
    ["moonshotai", "moonshot"],
    ["z-ai", "zai"],
    ["zhipu", "zai"],
    [undefined, "unknown"],
  ])("know that the Python tool takes %s for %s", (vendor, author) => {
    const seats = { [RUN]: { dev_providers: [author] }, [PLAN]: { roles: { security: SEATS.security } } };
    expect(originalVerdict(filesOf(seats, raise(), dismiss(vendor && `${vendor}/scripted-1`)), TODAY)).toBe("BLOCKED");
  });

  it.each([
    ["PASS", "2030-06-16T11:59:00Z", true],
    ["PASS", "2030-06-16T12:00:00Z", false],
    ["FAIL", "2030-06-15T10:00:00Z", true],
    ["FAIL", "2030-06-15T09:59:00Z", false],
  ])("allow the Python tool a %s at %s in some time zone: %s", (verdict, computed_at, isAllowed) => {
    const stored = {
      verdict,
      computed_at,
      risk: "NORMAL",
      run_id: "run-1",
      reasons: verdict === "PASS" ? [] : ["Late."],
    };
    expect(isOriginalVerdict(stored, filesOf(...ACCEPTED))).toBe(isAllowed);
  });

  it("do not take a verdict for the Python tool's once its run.json is gone", () => {
    const stored = { verdict: "PASS", computed_at: TODAY, risk: "NORMAL", run_id: "run-1", reasons: [] };
    const judged = [filesOf(), filesOf({ [RUN]: null })].map((files) => isOriginalVerdict(stored, files));
    expect(judged).toEqual([true, false]);
  });

  it.each([
    [[decide("false_positive"), decide("unresolved", {}, TWO)], "dismissed"],
    [[decide("accepted_risk"), suppress({ expires: "never" }), decide("false_positive", {}, TWO)], "open"],
    [[decide("confirmed"), decide("accepted_risk", {}, TWO), suppress({ expires: "never" })], "confirmed"],
    [[decide("unresolved"), decide("false_positive", {}, TWO)], "dismissed"],
    [[decide("unresolved")], "advisory"],
    [[fix({ fixed: true, gates_rerun: ["e2e"] })], "open"],
    [[decide("confirmed"), decide("accepted_risk", {}, TWO)], "confirmed"],
    [[decide("accepted_risk"), decide("confirmed", {}, TWO)], "confirmed"],
    [[decide("accepted_risk")], "open"],
    [[], "advisory"],
  ])("show the gravest ruling on a finding (%#)", (patches, status) => {
    expect(verdictOf(filesOf(LOW, ...patches)).findings[0].status).toBe(status);
  });
});

describe("the records of a format 1 run", () => {
  it.each([
    [RUN, { risk: undefined }],
    [RUN, { rebuttal_policy: 1 }],
    [GATES, { required: 1 }],
    [GATES, { tier: 1 }],
    [GATES, { waived: [{}] }],
    [GATES, { waived: [{ name: "a", authorized_by: 1 }] }],
    ["gates/unit.json", { exit_code: "0" }],
    ["gates/unit.json", { source: "builtin" }],
    [PLAN, { roles: { security: {} } }],
    [PLAN, { substitutions: 1 }],
    [REPORT, { areas_not_reviewed: 1 }],
    [REPORT, { findings: [{ id, severity: "low", line: "1" }] }],
    [REPORT, state({ finding_id: 1 })[REPORT]],
    ["rebuttal/security.json", { responses: [{}] }],
    [ONE, decide("confirmed", { concurrence: { model_id: 1 } })[ONE]],
    ["cost_policy.json", {}],
    [REPORT, { role: 1, model_id: 1, findings: 1, areas_reviewed: 1 }],
  ])("are damaged if %s holds %j", (file, fields) => {
    expect(heard(verdictOf(filesOf({ [file]: fields }))).reason_codes).toContainEqual({
      code: "record-damaged",
      effect: "BLOCKED",
      file,
    });
  });

  it.each([
    [RUN, "kind subject authors settings salt origin", (field) => ({ policy: field })],
    ["policy.snapshot.json", "values", (field) => field],
    ["gates/unit.json", "tree duration_ms hits", (field) => field],
    [PLAN, "reserves families canonical_slug", (field) => ({ roles: { security: field } })],
    [REPORT, "calls call kind anchor quote", (field) => ({ findings: [field] })],
    ["rebuttal/security.json", "cites citation", (field) => ({ responses: [field] })],
  ])("are of format 2 if %s holds %s", (path, names, place) => {
    for (const name of names.split(" ")) {
      const record = place({ [name]: null });
      const json = new Map([path, `old/${path}`, `${path}/a.json`].map((one) => [one, { value: record }]));
      const paths = [...json.keys()].filter((one) => !one.startsWith("gates/unit.json/"));
      expect(format2Files({ paths, json })).toEqual([path]);
    }
  });

  it("are of format 2 by their whole path", () => {
    const paths = ["history/a", "old/history/a", "seal.json", "seal.json.bak"];
    expect(format2Files({ paths, json: new Map() })).toEqual(["history/a", "seal.json"]);
  });
});

describe("a whole verdict of format 1", () => {
  const shown = ({ attestation: _, rules_version: __, ...verdict }) => verdict;

  it("counts only what it says that it counts", () => {
    const files = filesOf(
      ...[BLOCKING_LOW, state({ states_truth: true }), rebut(["security"])],
      decide("confirmed", { finding_ids: [], severity: "high" }),
      { [PLAN]: { roles: { correctness: SEATS.correctness, test_quality: SEATS.test_quality } } },
      {
        "panel/correctness.json": null,
        "rebuttal/correctness.json": { responses: [] },
        "panel/meta/one.json": { cost: 1 },
      },
    );
    expect(verdictOf(files)).toMatchObject({
      counts: { reviewers: 1, unresolved: 0, false_output_statements: 0 },
      coverage: {
        panel: { roles_filled: ["test_quality"] },
        rebuttal: { ran: false },
        findings: { untriaged_release_blocking: 1 },
        cost_usd: 1,
      },
    });
  });

  it("lists a finding even without run.json", () => {
    expect(verdictOf(filesOf(raise(), { [RUN]: null })).findings).toMatchObject([{ id, raised_in: "" }]);
  });

  it("names the first three faults of a record", () => {
    const files = filesOf({ [REPORT]: { role: 1, model_id: 1, findings: 1, areas_reviewed: 1 } });
    expect(verdictOf(files).reasons[0]).toMatch(/cannot be used: "role" [^"]+\. "model_id" [^"]+\. "findings" [^"]+$/);
  });

  it("of an empty folder describes nothing", () => {
    expect(shown(verdictOf(readFormat1(new Map())))).toMatchSnapshot();
  });

  it("of a busy run describes all of it", () => {
    const lesser = [2, 3, 4, 5].map((n) => ({ id: `security-${n}`, severity: "low", release_blocking: n === 2 }));
    const costs = [{ cost: " " }, { cost: -1 }, { cost: true }, { cost: "0.5" }];
    const files = filesOf(
      ...[ANY, rebut(roles), state({}), raise({}, ...lesser, { id: "security-6", severity: "high" })],
      decide("unresolved"),
      decide("unresolved", { finding_ids: ["security-3"] }, TWO),
      decide("confirmed", { finding_ids: ["other"], severity: "high" }, "validation/three.json"),
      unit({ exit_code: 1 }),
      {
        "gates/build.json": {
          status: "BLOCKED",
          command: "make",
          summary: "No make.",
          output_tail: "tail",
          recorded_at: TODAY,
        },
      },
      {
        [PLAN]: { substitutions: [{}] },
        [REPORT]: { areas_not_reviewed: ["billing"] },
        "cost_policy.json": { cap_usd: 1, source: "env" },
      },
      Object.fromEntries(costs.map((cost, n) => [`panel/meta/${n}.json`, cost])),
      { "old/panel/meta/a.json": { cost: 1 }, "panel/meta/a.json.bak": { cost: 1 } },
    );
    expect(shown(verdictOf(files))).toMatchSnapshot();
  });
});
