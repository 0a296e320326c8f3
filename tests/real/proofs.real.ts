// Whole reviews with scripted seats and the real sandbox.
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scriptedReview } from "../../src/drills/scripted-router.js";
import { runForDismissal } from "../../src/workflow/agent-authority.js";
import { codesOf, createProject, finding, POLICY, readRecord, responses } from "../support/project.js";

const NODE = {
  name: "Node",
  file: "refund.mjs",
  code: (limit) =>
    `export function refund(order, cents) {\n  if (cents > ${limit}) throw new RangeError("too much");\n  order.refunded += cents;\n}\n`,
  test: (body) =>
    `import assert from "node:assert/strict";\nimport { test } from "node:test";\nimport { refund } from "./refund.mjs";\ntest("refund", async () => {\n  const order = { paid: 1000, refunded: 600 };\n  ${body}\n});\n`,
  proof: "assert.throws(() => refund(order, 600), RangeError);",
  constant: "assert(false);",
  loop: "for (;;) refund(order, 0);",
};

const PYTHON = {
  name: "Python",
  file: "refund.py",
  code: (limit) =>
    `def refund(order, cents):\n    if cents > ${limit}:\n        raise ValueError("too much")\n    order.refunded += cents\n`,
  test: (body) =>
    `import types\nimport unittest\nfrom refund import refund\n\nclass Refund(unittest.TestCase):\n    def test_refund(self):\n        order = types.SimpleNamespace(paid=1000, refunded=600)\n        ${body}\n`,
  proof: "self.assertRaises(ValueError, refund, order, 600)",
  constant: "assert(False)",
  loop: "while True: refund(order, 0)",
};

const [SOUND, BUGGY, FIXED] = ["order.paid - order.refunded", "order.paid", "-order.refunded + order.paid"];
const ID = "correctness-1";
const check = (proves_fault) => ({ reasoning: "I traced the second refund.", proves_fault });

/** The correctness seat raises the bug in the first review and writes `body`. The checker agrees. */
async function withBug(stack, { body = stack.proof, isNew = false, policy = {}, base = {}, script = () => {} } = {}) {
  const { file, code } = stack;
  let raised = false;
  return createProject({
    policy: { proofs: {}, ...policy },
    base: { ...(!isNew && { [file]: code(SOUND) }), ...base },
    change: { [file]: code(BUGGY) },
    script: (request) => {
      const { phase, role } = request;
      const scripted = script(request);
      if (scripted) return scripted;
      if (phase === "proof") return { reasoning: "A second refund must throw.", test_source: stack.test(body) };
      if (phase === "proof_check") return check(true);
      if (phase !== "panel" || role !== "correctness" || raised) return undefined;
      raised = true;
      return scriptedReview({ findings: [finding({ file, line: 2, quote: code(BUGGY).split("\n")[1].trim() })] });
    },
  });
}

const asked = ({ requests }, phase) => requests.filter((request) => request.phase === phase);
const proofOf = ({ findings }) => findings.find(({ id }) => id === ID).proof;
const skipped = (result) => readRecord(result, "proofs/_skipped.json").why;
const refusal = (status) => Response.json({ error: { message: "No." } }, { status });

describe.each([NODE, PYTHON])("in a $name project", (stack) => {
  it.each([
    ["an edited", false],
    ["a new", true],
  ])("a bug in %s file ends FAIL with its proof shown, and its fix ends PASS with no triage", async (_, isNew) => {
    const project = await withBug(stack, { isNew });
    const failed = await project.cli(["review"]);
    expect(failed.code, failed.stdout + failed.stderr).toBe(1);
    expect(failed.stdout).toMatch(/refund_proof_correctness_1/);
    expect((await project.cli(["findings"])).stdout).toContain(stack.proof);
    expect(project.git("status", "--porcelain").trim()).toBe("");

    project.commit({ [stack.file]: stack.code(FIXED) }, "Count earlier refunds");
    const passed = await project.review();
    expect(passed.verdict).toBe("PASS");
    expect(passed.findings).toMatchObject([{ status: "fixed", settlement: { how: "proof" } }]);
    expect(["proof", "proof_check", "fix_check"].map((phase) => asked(project, phase).length)).toEqual([1, 1, 0]);
    expect((await project.cli(["verify"])).code).toBe(0);
  });

  it.each([false, true])("assert(false) confirms nothing, though the checker agrees (new file: %s)", async (isNew) => {
    const result = await (await withBug(stack, { body: stack.constant, isNew })).review();
    expect(result).toMatchObject({ verdict: "BLOCKED", findings: [{ status: "open" }] });
    expect(proofOf(result)).toMatchObject({ outcome: "inconclusive", reason: "unfit" });
  });

  it("a proof that loops is stopped and inconclusive", async () => {
    const project = await withBug(stack, { body: stack.loop, policy: { proofs: { timeout_s: 2 } } });
    const result = await project.review();
    expect(result.verdict).toBe("BLOCKED");
    expect(proofOf(result)).toMatchObject({ outcome: "inconclusive", reason: "stopped" });
    expect(asked(project, "proof_check")).toEqual([]);
  });
});

describe("a test", () => {
  it.each([
    ["passed", "assert.equal(refund(order, 1), undefined);"],
    ["errored", "assert.equal(refund(null, 1), undefined);"],
    ["fails-on-base", "assert.equal(refund(order, 1), order);"],
    ["stopped", 'for (;;) await new Promise((done) => process.stdout.write("flood ".repeat(9999), done));'],
  ])("that ends as %s goes to no checker", async (reason, body) => {
    const project = await withBug(NODE, { body });
    const result = await project.review();
    expect([result.verdict, proofOf(result).reason, asked(project, "proof_check")]).toEqual(["BLOCKED", reason, []]);
  });

  it("is taken out of a code fence", async () => {
    const fenced = { reasoning: "", test_source: `\`\`\`js\n${NODE.test(NODE.proof)}\`\`\`\n` };
    const project = await withBug(NODE, { script: ({ phase }) => phase === "proof" && fenced });
    expect(proofOf(await project.review())).toMatchObject({ reason: "reproduced" });
  });

  it("waits for a gate that installs its dependencies", async () => {
    const install = "sleep 2 && mkdir -p node_modules/late && echo 'module.exports = 1' > node_modules/late/index.js";
    const project = await withBug(NODE, {
      body: `await import("late"); ${NODE.proof}`,
      base: { ".gitignore": "node_modules\n", "package.json": "{}\n" },
      policy: { gates: { ...POLICY.gates, build: install } },
    });
    expect(proofOf(await project.review())).toMatchObject({ reason: "reproduced" });
  });

  it("has its output redacted before it is stored or sent", async () => {
    const tail = randomBytes(18).toString("hex");
    const halves = JSON.stringify([`gh${"p"}`, tail.slice(0, 18), tail.slice(18)]);
    const project = await withBug(NODE, {
      body: `const [a, b, c] = ${halves}; console.log(a + "_" + b + c); ${NODE.proof}`,
    });
    const result = await project.review();
    expect(proofOf(result).on_change.output_tail).toContain("[REDACTED");
    const files = readdirSync(result.run_dir, { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
    expect([...stored, ...project.requests.map(({ prompt }) => prompt)].join()).not.toContain(tail);
  });
});

describe("the checker", () => {
  it("is of another family, and sees the test and both outputs inside boundaries", async () => {
    const project = await withBug(NODE);
    await project.review();
    const [{ model, prompt }] = asked(project, "proof_check");
    expect([asked(project, "proof")[0].model, "anthropic/scripted-1"]).not.toContain(model);
    expect(prompt).toMatch(/<<<(\w+) the test>>>\nimport assert.*?<<<END-\1>>>/s);
    expect(prompt).toMatch(/<<<\w+ output on the change \(assertion_failed\)>>>.*Missing expected exception/s);
    expect(prompt).toMatch(/<<<\w+ output on the code before the change \(passed\)>>>/);
  });

  it("is never replaced once it has disagreed, in this review or the next", async () => {
    const project = await withBug(NODE, { script: ({ phase }) => phase === "proof_check" && check(false) });
    await project.review();
    const again = await project.review();
    expect([again.verdict, proofOf(again).reason]).toEqual(["BLOCKED", "disputed"]);
    expect([asked(project, "proof").length, asked(project, "proof_check").length]).toEqual([1, 1]);
  });

  it.each([
    [1, "reproduced", 2],
    [9, "unchecked", 3],
  ])("gives way to the next if it cannot answer (%i refuse: %s)", async (refusals, reason, calls) => {
    let count = 0;
    const script = ({ phase }) => phase === "proof_check" && ++count <= refusals && refusal(404);
    expect([proofOf(await (await withBug(NODE, { script })).review()).reason, count]).toEqual([reason, calls]);
  });
});

describe("beside a refutation that a third family would accept", () => {
  const refuting = (proofs) => (request) => {
    if (request.phase === "rebuttal") return responses(request, "refute", "order.refunded += cents;");
    if (request.phase === "concurrence") return { reasoning: "It cannot happen.", agrees_false_positive: true };
    return request.phase === "proof" && proofs?.();
  };

  it("a reproduced finding is not put to triage", async () => {
    const project = await withBug(NODE, { script: refuting() });
    expect([(await project.review()).verdict, asked(project, "concurrence")]).toEqual(["FAIL", []]);
  });

  it.each([
    ["the same code", {}],
    ["later code", { "notes.md": "More.\n" }],
  ])("a test that no checker could judge is checked in the next review, of %s", async (_, edits) => {
    let isDown = true;
    const script = (request) => (request.phase === "proof_check" ? isDown && refusal(404) : refuting()(request));
    const project = await withBug(NODE, { script });
    const first = await project.review();
    expect([first.verdict, proofOf(first).reason]).toEqual(["PASS", "unchecked"]);
    expect(first.notes.join()).toContain(`The test for ${ID} was not checked.`);

    isDown = false;
    project.commit(edits);
    expect([(await project.review()).verdict, asked(project, "proof").length]).toEqual(["FAIL", 1]);
    project.commit({ [NODE.file]: NODE.code(FIXED) }, "Count earlier refunds");
    expect((await project.review()).findings).toMatchObject([{ status: "fixed", settlement: { how: "proof" } }]);
  });

  it("an agent is told that a test stands in its way", async () => {
    const project = await withBug(NODE, { script: refuting() });
    await project.review();
    const host = { cwd: project.dir, env: project.env, signal: new AbortController().signal, onProgress() {} };
    await expect(runForDismissal({}, ID, host)).rejects.toThrow("because a test has reproduced it");
  });

  it("a seat that gives no answer does not keep the change from passing", async () => {
    const result = await (await withBug(NODE, { script: refuting(() => refusal(404)) })).review();
    expect(result.verdict).toBe("PASS");
    expect(skipped(result)).toContain(`No test was written for ${ID}.`);
  });

  it("the lowest cap that passes without proofs passes with them, however dear they are", async () => {
    // With no usage in the reply, a call is booked at its worst case.
    const unmetered = (request) => {
      const content = JSON.stringify(refuting()(request) || { reasoning: "No.", test_source: "" });
      return request.phase !== "panel" && Response.json({ choices: [{ message: { content }, finish_reason: "stop" }] });
    };
    const review = async (policy) => (await withBug(NODE, { policy, script: unmetered })).review();
    const { cost_usd } = (await review({ proofs: false })).coverage;
    const result = await review({ max_cost_usd: cost_usd + 0.001 });
    expect(result.verdict).toBe("PASS");
    expect(skipped(result)).toContain("cost cap");
  });
});

describe("a carried proof", () => {
  it("keeps the change failing while it fails, whatever the seat would say", async () => {
    const project = await withBug(NODE, { script: (one) => one.phase === "fix_check" && responses(one, "refute") });
    await project.review();
    project.commit({ [NODE.file]: NODE.code(`0 + ${BUGGY}`) }, "Fix refunds");
    expect([(await project.review()).verdict, asked(project, "fix_check")]).toEqual(["FAIL", []]);
  });

  it("follows a fault that moves to another file", async () => {
    const test_source = NODE.test(NODE.proof).replace("./refund.mjs", "./index.mjs");
    const project = await withBug(NODE, {
      base: { "index.mjs": 'export * from "./refund.mjs";\n' },
      script: ({ phase }) => phase === "proof" && { reasoning: "", test_source },
    });
    await project.review();
    project.commit({ [NODE.file]: null, "index.mjs": NODE.code(BUGGY) }, "Inline refunds");
    const result = await project.review();
    expect([proofOf(result).on_subject.result, asked(project, "fix_check")]).toEqual(["assertion_failed", []]);
  });

  it("runs when no panel can be seated", async () => {
    const project = await withBug(NODE);
    await project.review();
    project.commit({ [NODE.file]: NODE.code(FIXED) }, "Count earlier refunds");
    const down = await createProject({ catalog: { data: [] } });
    const result = await project.review({ env: { AR_BASE_URL: down.env.AR_BASE_URL } });
    expect([result.verdict, proofOf(result).on_subject.result]).toEqual(["BLOCKED", "passed"]);
  });

  it("runs in the step commands, also with no key", async () => {
    const project = await withBug(NODE);
    const step = async (words, env) => {
      const { code, stdout, stderr } = await project.cli([...words.split(" "), "--json"], { env });
      expect(code, stdout + stderr).toBe(0);
      return JSON.parse(stdout);
    };
    for (const words of ["panel init", "panel assign", "panel run"]) await step(words);
    expect(skipped(await step("panel rebuttal --prepare"))).toContain("with a router");
    const first = await step("panel rebuttal");
    expect(readRecord(first, `proofs/${ID}.json`).check.agrees).toBe(true);
    expect(existsSync(join(first.run_dir, "proofs/_skipped.json"))).toBe(false);
    expect(codesOf(JSON.parse((await project.cli(["aggregate", "--json"])).stdout))).toContain("finding-confirmed");

    project.commit({ [NODE.file]: NODE.code(FIXED) }, "Count earlier refunds");
    for (const words of ["panel init", "panel assign"]) await step(words);
    const second = await step("panel prepare", { AR_TRANSPORT: "mcp" });
    expect(readRecord(second, `proofs/${ID}.json`).reruns).toMatchObject([{ result: "passed" }]);
    expect(second.requests.filter(({ phase }) => phase === "fix_check")).toEqual([]);
  });
});

it("a CI job that holds a key proves a bug once the policy says so", async () => {
  const project = await withBug(NODE, { policy: { proofs: true } });
  const env = { CI: "true", AR_API_KEY: randomBytes(12).toString("hex") };
  expect((await project.review({ env })).verdict).toBe("FAIL");
});
