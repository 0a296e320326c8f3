import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { scriptedReview } from "../../src/drills/scripted-router.js";
import { codesOf, createProject, readRecord, scriptedCatalog } from "../support/project.js";
import { barrier, callsOf, gateOf, inTurn, NORMAL_ROLES, refusal, seatOf, sentTo, served } from "./support.js";

const STRONGEST = "deepseek/scripted-1";
const pins = [`security=${STRONGEST}`];

test("an error inside a 200 and a 200 with no choices are retried, and a busy model after the wait it asks", async () => {
  const arrivals = [];
  const noting = (reply) => () => arrivals.push(performance.now()) && reply;
  const scripts = {
    security: inTurn("security", noting(refusal(429, "Slow down", { "retry-after": "0.5" })), noting(undefined)),
    correctness: inTurn("correctness", refusal(200, "Provider overloaded")),
    test_quality: inTurn("test_quality", Response.json({ choices: [] })),
  };
  const result = await (await createProject({ script: (request) => scripts[request.role]?.(request) })).review();

  expect([result.verdict, seatOf(result, "security")]).toEqual(["PASS", STRONGEST]);
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(500);
  for (const role of ["correctness", "test_quality"]) {
    expect(callsOf(result, role).map(({ outcome }) => outcome)).toEqual(["transient", "accepted"]);
  }
});

test("a fault that lasts blocks with the provider's words, and a pinned seat is never given away", async () => {
  const statuses = { security: 500, correctness: 200 };
  const script = ({ role }) => statuses[role] && refusal(statuses[role], `No capacity (${statuses[role]})`);
  const project = await createProject({ script });
  const result = await project.review({ pins: [...pins, "correctness=qwen/scripted-1"] });

  expect(codesOf(result)).toEqual(["review-missing", "review-missing"]);
  expect(result.reasons).toEqual(["(500)", "(200)"].map((status) => expect.stringContaining(`No capacity ${status}`)));
  expect(sentTo(project, "security").map(({ model }) => model)).toEqual(Array(4).fill(STRONGEST));
});

test("a model that zero retention rules out gives its seat to the next family, with privacy as it was", async () => {
  const script = ({ model }) => (model === STRONGEST ? refusal(404, "No endpoints match your data policy") : undefined);
  const project = await createProject({ script });
  const result = await project.review({ risk: "CRITICAL" });

  expect(result.verdict).toBe("PASS");
  expect(readRecord(result, "panel/plan.json").substitutions).toMatchObject([
    { role: "security", from: STRONGEST, to: seatOf(result, "security"), why: expect.stringContaining("data policy") },
  ]);
  expect(project.requests.map(({ body }) => body.provider.zdr)).toEqual(Array(7).fill(true));
});

test("a model whose window holds not even the smallest shard gives its seat to a reserve", async () => {
  const script = ({ model }) => (model === STRONGEST ? refusal(400, "The prompt is too long") : undefined);
  const result = await (await createProject({ script })).review();

  expect(result.verdict).toBe("PASS");
  expect(readRecord(result, "panel/plan.json").substitutions).toMatchObject([{ role: "security", from: STRONGEST }]);
});

test("a refused key is tried once a seat, and blocks with the cure", async () => {
  const project = await createProject({ script: () => refusal(401, "No auth credentials found") });
  const result = await project.review();

  expect(result.reason_codes).toMatchObject([{ code: "review-missing", cause: "unauthorized", roles: NORMAL_ROLES }]);
  expect(result.reasons[0]).toMatch(/No auth credentials found.*AR_API_KEY/);
  expect(project.requests).toHaveLength(4);
});

test("a router that refuses even its catalog blocks, and the gates still run", async () => {
  const server = createServer((_, response) => response.writeHead(401).end('{"error":{"message":"No key"}}'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const env = { AR_BASE_URL: `http://127.0.0.1:${server.address().port}/v1` };
  const result = await (await createProject()).review({ env });

  expect(codesOf(result)).toEqual(["panel-unseated"]);
  expect(result.reasons[0]).toContain("AR_API_KEY");
  expect(gateOf(result, "unit").status).toBe("PASS");
});

test("with money for two seats of four, the cap holds and the verdict says so", async () => {
  const catalog = scriptedCatalog({ pricing: { prompt: "0", completion: "0.000125" } });
  const project = await createProject({ catalog, script: served(scriptedReview(), { usage: { cost: 1 } }) });
  const result = await project.review({ env: { AR_MAX_COST_USD: "2.5" } });

  expect(project.requests).toHaveLength(2);
  expect(result.coverage).toMatchObject({ cost_usd: 2, cost_aborted: true });
  expect(result.verdict).toBe("BLOCKED");
  expect(codesOf(result)).toContain("over-budget");
});

test("a cap below the worst case of four seats still passes when the calls are cheap", async () => {
  const result = await (await createProject()).review({ env: { AR_MAX_COST_USD: "0.05" } });
  expect(result.verdict).toBe("PASS");
});

test("invalid replies are paid for, and none is retried once they have used up the cap", async () => {
  const allSent = barrier(4);
  const script = (request) => allSent().then(() => served("I cannot say.", { usage: { cost: 3 } })(request));
  const project = await createProject({ script });
  const result = await project.review({ env: { AR_MAX_COST_USD: "13" } });

  expect(result.coverage.cost_usd).toBe(12);
  expect(codesOf(result)).toContain("over-budget");
});

test("a call with no stated cost is priced from its tokens, or counted as unknown", async () => {
  const script = served(scriptedReview(), { usage: { prompt_tokens: 1_000_000, completion_tokens: 500_000 } });
  const priced = await (await createProject({ script })).review();
  const unpriced = await (await createProject({ catalog: scriptedCatalog({ pricing: undefined }) })).review();

  expect(priced.coverage).toMatchObject({ cost_usd: 8, cost_unknown_calls: 0 });
  expect(unpriced.coverage).toMatchObject({ cost_usd: 0, cost_unknown_calls: 4 });
});
