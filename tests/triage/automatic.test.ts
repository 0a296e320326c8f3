import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scriptedReview } from "../../src/drills/scripted-router.js";
import { codesOf, finding, GUARD, raises } from "../support/project.js";
import { refusal } from "../workflow/support.js";
import { all, bug, concurs, INVENTED, inDays, lenient, phasesOf, refutes, reviewed, statusesOf } from "./support.js";

const FALSE_ALARMS = [
  ["an invented citation", bug({ quote: INVENTED }), "neither side of the change"],
  ["a finding refuted by real code", all(bug(), refutes()), GUARD],
];

test.each(FALSE_ALARMS)("%s passes with no person once a third family concurs", async (_, alarm, evidence) => {
  const { project, first } = await reviewed(all(alarm, concurs));
  const [{ settlement, model, rebuttals }] = first.findings;
  const refuters = rebuttals.filter(({ position }) => position === "refute").map(({ role }) => role);
  const involved = first.sent.filter(({ role }) => refuters.includes(role)).map((request) => request.model);

  expect(first.verdict).toBe("PASS");
  expect(settlement).toMatchObject({ how: "automatic", by: null, evidence: expect.stringContaining(evidence) });
  expect([model, "anthropic/scripted-1", ...involved]).not.toContain(settlement.concurred_by);
  expect(readFileSync(join(first.run_dir, "verdict.md"), "utf8")).toMatch(/Decided automatically.*concurs/);
  expect(await project.again()).toMatchObject({ verdict: "PASS", sent: [] });
});

test.each([
  ["a made-up counter-quote that every seat offers", all(bug(), refutes(INVENTED), concurs)],
  ["an invented citation with a dissent", bug({ quote: INVENTED })],
])("%s stays BLOCKED", async (_, script) => {
  const { first } = await reviewed(script);
  expect([first.verdict, ...codesOf(first)]).toEqual(["BLOCKED", "finding-open"]);
});

test.each([
  ["that are critical", { severity: "critical" }, {}],
  ["under manual triage", {}, { triage: "manual" }],
])("an invented citation and a refuted finding %s wait for a person", async (_, differences, policy) => {
  const alarms = raises("security", finding({ ...differences, quote: INVENTED }), finding(differences));
  const { first } = await reviewed(all(alarms, lenient), { policy });
  expect([first.verdict, ...codesOf(first)]).toEqual(["BLOCKED", "finding-open", "finding-open"]);
});

test("a dissent blocks, stays on the record, and is not asked again", async () => {
  const { project, first } = await reviewed(all(bug(), refutes()));
  const second = await project.again(lenient);

  expect(first.verdict).toBe("BLOCKED");
  expect(second).toMatchObject({ verdict: "BLOCKED", sent: [] });
  expect(second.findings[0].dissents).toEqual([{ model: expect.any(String), reasoning: "The fault is real." }]);
});

test("a dismissal lapses when the guard that it cited is removed", async () => {
  const guard = "if (order.refunded > 0) throw new Error('refunded already');";
  const script = all(bug(), refutes(guard, "guard.js stops it."), concurs);
  const { project, first } = await reviewed(script, { base: { "guard.js": `${guard}\nproceed();\n` } });
  project.commit({ "guard.js": "proceed();\n" });
  const second = await project.again(all(refutes(guard, "guard.js stops it."), concurs));

  expect([first.verdict, second.verdict]).toEqual(["PASS", "BLOCKED"]);
  expect(second.reasons[0]).toContain("lapsed");
});

test("a concurrence that nobody could give is sought by the next review, and nothing else is", async () => {
  const down = ({ phase }) => (phase === "concurrence" ? refusal(400, "Not now.") : undefined);
  const { project, first } = await reviewed(all(bug(), refutes(), down));
  const second = await project.again(concurs);

  expect([first.verdict, second.verdict]).toEqual(["BLOCKED", "PASS"]);
  expect(phasesOf(second.sent)).toEqual(["concurrence"]);
});

test("an empty rebuttal answers nothing, even once a person has settled the finding", async () => {
  const evasive = ({ phase }) => (phase === "rebuttal" ? { responses: [] } : undefined);
  const { project } = await reviewed(all(bug({ severity: "critical" }), evasive), { policy: { risk: "SENSITIVE" } });
  const result = await project.triage("accept", { expires: inDays(7) });

  expect(result.verdict).toBe("BLOCKED");
  expect(new Set(codesOf(result))).toEqual(new Set(["rebuttal-missing"]));
});

const reports = (fields) => (request) =>
  request.phase === "panel" && request.role === "security" ? scriptedReview(fields) : undefined;
const falsehood = { rendered: "too much", states_truth: false, note: "It is not.", finding_id: "" };

test("a false statement is triaged like any finding", async () => {
  const script = reports({ output_statements_checked: [falsehood] });
  const { project, first } = await reviewed(script);

  expect(first.findings).toMatchObject([{ kind: "false_statement", status: "open" }]);
  expect((await project.triage("confirm")).verdict).toBe("FAIL");
  expect((await reviewed(all(script, lenient))).first.verdict).toBe("PASS");
});

test("an injection flag waits for a person, whose dismissal carries over", async () => {
  const { project, first } = await reviewed(all(reports({ injection_suspected: true }), lenient));

  expect(first.findings).toMatchObject([{ kind: "injection", status: "open" }]);
  expect((await project.triage("dismiss")).verdict).toBe("PASS");
  expect(statusesOf(await project.again())).toEqual({ "security-1": "dismissed" });
});
