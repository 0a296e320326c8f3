import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/domain/basics.js";
import { reviewSchema } from "../../src/domain/replies.js";
import { scriptedReview } from "../../src/drills/scripted-router.js";
import { portable } from "../../src/panel/replies/formats.js";
import { codesOf, createProject, finding, GUARD, raises, responses, scriptedCatalog } from "../support/project.js";
import { barrier, callsOf, cutOff, inTurn, NORMAL_ROLES, seatOf, sentTo, served } from "./support.js";

const reviewText = (...findings) => JSON.stringify(scriptedReview({ findings }));
const outcomes = (result, role) => callsOf(result, role).map(({ outcome }) => outcome);

test("a review inside a code fence is accepted at once, and tied to the stored text that was sent", async () => {
  const project = await createProject({ script: () => `Here it is:\n\`\`\`json\n${reviewText()}\n\`\`\`` });
  const result = await project.review();
  const [{ reading }] = callsOf(result, "security");
  const stored = readFileSync(join(result.run_dir, `context/${reading.context_sha256}.md`), "utf8");

  expect(result.verdict).toBe("PASS");
  expect(project.requests).toHaveLength(4);
  expect(sha256(stored)).toBe(reading.context_sha256);
  expect(stored).toContain(GUARD);
  expect(sentTo(project, "security")[0].prompt).toContain(stored);
});

test("a reply cut in its third finding is retried with more room, and a clean one does not clear it", async () => {
  const whole = reviewText(...["First", "Second", "Third"].map((title) => finding({ title, severity: "critical" })));
  const project = await createProject({
    script: inTurn("security", cutOff(whole.slice(0, whole.lastIndexOf("ical")))),
  });
  const result = await project.review();

  expect(sentTo(project, "security").map(({ body }) => body.max_tokens)).toEqual([8000, 16_000]);
  expect(outcomes(result, "security")).toEqual(["truncated", "accepted"]);
  expect(result.findings.map(({ title, severity, status }) => [title, severity, status])).toEqual(
    ["First", "Second", "Third"].map((title) => [title, "critical", "open"]),
  );
});

test("replies that are always cut off never count, even when they parse", async () => {
  const project = await createProject({
    script: (one) => (one.role === "security" ? cutOff(reviewText())(one) : undefined),
  });
  expect((await project.review()).reason_codes).toMatchObject([{ code: "review-missing", cause: "truncated" }]);
});

test("a finding in a broken reply is merged with its repeat, but not with its namesake elsewhere", async () => {
  const broken = reviewText(finding({ line: null }), finding({ line: null, quote: GUARD }));
  const project = await createProject({ script: inTurn("security", broken, reviewText(finding())) });
  const result = await project.review();

  expect(sentTo(project, "security")[1].prompt).toContain('"findings.0.line" must be integer');
  expect(result.findings.map(({ line }) => line).sort()).toEqual([2, 3]);
});

test("a reply with NaN is kept and retried, and a sound change still passes", async () => {
  const odd = reviewText(finding({ severity: "low", release_blocking: false })).replace("0.9", "NaN");
  const project = await createProject({ script: inTurn("security", odd) });
  const result = await project.review();

  expect(result.verdict).toBe("PASS");
  expect(callsOf(result, "security")).toMatchObject([{ outcome: "invalid", reply: odd }, { outcome: "accepted" }]);
});

test("a critical finding written beside a clean answer blocks", async () => {
  const reply = `${reviewText()}\nOne more: ${JSON.stringify(finding({ severity: "critical" }))}`;
  const project = await createProject({ script: inTurn("security", reply) });
  expect((await project.review()).findings).toMatchObject([{ severity: "critical", status: "open", line: 3 }]);
});

test("a suspected injection and a false statement each block with no finding behind them", async () => {
  const statement = { rendered: "Refund sent", states_truth: false, note: "Nothing is sent.", finding_id: "" };
  const answers = {
    security: scriptedReview({ injection_suspected: true }),
    output_fidelity: scriptedReview({ output_statements_checked: [statement] }),
  };
  const project = await createProject({ script: ({ phase, role }) => (phase === "panel" ? answers[role] : undefined) });
  const result = await project.review();

  expect(codesOf(result)).toEqual(["finding-open", "finding-open"]);
  expect(result.findings.map(({ kind }) => kind).sort()).toEqual(["false_statement", "injection"]);
});

test("seats that say they reviewed nothing have not reviewed", async () => {
  const project = await createProject({ script: () => scriptedReview({ areas_reviewed: [" "] }) });
  expect((await project.review()).reason_codes).toMatchObject([{ code: "review-missing", roles: NORMAL_ROLES }]);
});

test("an answer from another model than the one asked does not count", async () => {
  const fromAuthor = served(scriptedReview(), { model: "anthropic/scripted-1" });
  const project = await createProject({ script: (one) => (one.role === "security" ? fromAuthor(one) : undefined) });
  const result = await project.review();

  expect(result.reason_codes).toMatchObject([{ code: "review-missing", roles: ["security"], cause: "wrong_model" }]);
  expect(result.reasons[0]).toContain("anthropic/scripted-1 answered");
});

test("a server that silently cuts the prompt to its window gives no review", async () => {
  const change = { "long.js": "total = add(total, price);\n".repeat(1000) };
  const project = await createProject({ change, catalog: scriptedCatalog({ context_length: undefined }) });
  const cut = served(scriptedReview(), { usage: { prompt_tokens: 300, completion_tokens: 9 } });
  project.script = (request) => (request.role === "security" ? cut(request) : undefined);
  const result = await project.review();

  expect(result.reason_codes).toMatchObject([{ code: "review-missing", roles: ["security"], cause: "too_long" }]);
  expect(result.reasons[0]).toContain("OLLAMA_CONTEXT_LENGTH");
});

test("the program sets a finding's id and model, and a minor finding does not block", async () => {
  const minor = finding({ id: "../correctness-9", severity: "medium", release_blocking: false });
  const answer = scriptedReview({ role: "correctness", model_id: "someone/else", findings: [minor] });
  const project = await createProject({ script: inTurn("security", answer) });
  const result = await project.review();

  expect(result.verdict).toBe("PASS");
  expect(result.findings).toMatchObject([{ id: "security-1", role: "security", model: seatOf(result, "security") }]);
  expect(project.requests).toHaveLength(4);
});

test("every call of a round is in flight at once", async () => {
  const rounds = { panel: barrier(6), rebuttal: barrier(5) };
  const script = (request) => rounds[request.phase]?.().then(() => raises("security", finding())(request));
  const project = await createProject({ script });
  const result = await project.review({ risk: "SENSITIVE" });

  expect(codesOf(result)).toEqual(["finding-open"]);
  expect(result.findings[0].rebuttals).toHaveLength(5);
});

test("a rebuttal sees the code, must name the findings by id, and has its quote checked", async () => {
  const quotes = { correctness: GUARD, test_quality: "assertRefundable(order);" };
  const script = (request) =>
    request.phase === "rebuttal" && quotes[request.role]
      ? responses(request, "refute", quotes[request.role])
      : raises("security", finding())(request);
  const project = await createProject({ script });
  const result = await project.review();
  const [{ prompt, body }] = sentTo(project, "correctness", "rebuttal");
  const { name, strict, schema } = body.response_format.json_schema;

  expect(sentTo(project, "security", "rebuttal")).toEqual([]);
  expect(prompt).toContain(`2 +|   ${GUARD}`);
  expect([name, strict, schema]).toEqual(["rebuttal", true, portable(schema)]);
  expect(sentTo(project, "security")[0].body.response_format.json_schema).toEqual({
    name: "review",
    strict: true,
    schema: portable(reviewSchema),
  });
  expect(schema.properties.responses.items.properties.finding_id.enum).toEqual(["security-1"]);
  expect(Object.fromEntries(result.findings[0].rebuttals.map(({ role, checked }) => [role, checked]))).toMatchObject({
    correctness: true,
    test_quality: false,
  });
  expect(result.verdict).toBe("BLOCKED");
});

test("a rebuttal that skips a finding is no rebuttal", async () => {
  const script = (one) => (one.phase === "rebuttal" ? { responses: [] } : raises("security", finding())(one));
  const project = await createProject({ script });
  expect(codesOf(await project.review({ rebuttalPolicy: "any" }))).toContain("rebuttal-missing");
});
