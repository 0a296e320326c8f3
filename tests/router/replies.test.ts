import { HttpResponse, http } from "msw";
import { setupServer } from "msw/node";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { completion, KEY, never, REQUEST, routerAt } from "./loopback.js";

const BASE = "http://127.0.0.1/v1";
const server = setupServer();
beforeAll(() => server.listen({ onUnhandledRequest: "error" }));
afterEach(() => vi.unstubAllEnvs());
afterAll(() => server.close());

/** Answers with each `[body, init]` in turn, then with the last. Gives the requests that came. */
function script(...answers) {
  const requests = [];
  server.resetHandlers(
    http.all(`${BASE}/*`, ({ request }) => {
      const [body, init] = answers[Math.min(requests.length, answers.length - 1)];
      requests.push(request.clone());
      return new HttpResponse(typeof body === "string" ? body : JSON.stringify(body), init);
    }),
  );
  return requests;
}

async function complete(body, init) {
  const requests = script([body, init]);
  const result = await routerAt(BASE).complete(REQUEST, never);
  expect(requests).toHaveLength(1);
  return result;
}

describe("a request", () => {
  it("carries the body and the key, and nothing from OPENAI_* variables", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, "foreign");
    vi.stubEnv("OPENAI_BASE_URL", `${BASE}/foreign`);
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Extra: foreign\nAuthorization: foreign");
    const requests = script([completion("ok")]);
    await routerAt(BASE).complete({ ...REQUEST, provider: { zdr: true } }, never);
    await routerAt(BASE, { key: null }).complete(REQUEST, never);

    expect(await requests[0].json()).toEqual({ ...REQUEST, provider: { zdr: true } });
    expect(requests.map(({ headers }) => headers.get("authorization"))).toEqual([`Bearer ${KEY}`, null]);
    expect(JSON.stringify(requests.map(({ url, headers }) => [url, ...headers]))).not.toContain("foreign");
  });
});

describe("a reply", () => {
  it("is read past keep-alive whitespace, with who served it and what it cost", async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 2, cost: 0.5 };
    const body = { ...completion("ok"), model: "acme/reviewer-1-0601", provider: "Acme Cloud", usage, error: null };
    expect(await complete(`\n   \n   \n${JSON.stringify(body)}`)).toEqual({
      content: "ok",
      truncated: false,
      servedModel: "acme/reviewer-1-0601",
      provider: "Acme Cloud",
      usage,
      fault: null,
    });
  });

  it("is the text parts alone", async () => {
    const parts = [
      { type: "thinking", text: "hm" },
      { type: "text", text: "o" },
      { type: "text", text: "k" },
    ];
    expect(await complete(completion(parts))).toMatchObject({ content: "ok", usage: null, fault: null });
  });

  it.each(['{"find', null])("cut off at %j is truncated, not a fault", async (content) => {
    const result = await complete(completion(content, { finish_reason: "length" }));
    expect(result).toMatchObject({ content: content ?? "", truncated: true, fault: null });
  });

  const atLimit = { code: 400, message: "Stopped", metadata: { error_type: "max_tokens_exceeded" } };

  it.each([
    [400, { error: atLimit }],
    [200, completion("half", { finish_reason: "error", error: atLimit })],
  ])("whose token limit comes as an error in a %i is truncated too", async (status, body) => {
    expect(await complete(body, { status })).toMatchObject({ truncated: true, fault: null });
  });

  it("keeps its text and its bill when it ends in an error", async () => {
    const result = await complete({ ...completion("half", { finish_reason: "error" }), usage: { cost: 1 } });
    expect(result).toMatchObject({ content: "half", usage: { cost: 1 }, fault: { kind: "transient" } });
  });

  it.each([
    [{ cost: "0.25" }, {}, 0.25],
    [{}, { "x-litellm-response-cost": "1e-3" }, 0.001],
    [{ cost: 0.25, cost_details: { upstream_inference_cost: 5 } }, {}, 0.25],
    [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, {}, 5.25],
    [{ cost: 0.25, is_byok: true }, {}, null],
    [{ cost: -1 }, { "x-litellm-response-cost": "None" }, null],
    [{ cost: "Infinity" }, { "x-litellm-response-cost": "" }, null],
  ])("with usage %j and headers %j costs %j", async (stated, headers, cost) => {
    const usage = { prompt_tokens: 7, completion_tokens: -1, ...stated };
    const result = await complete({ ...completion("ok"), usage }, { headers });
    expect(result.usage).toEqual({ prompt_tokens: 7, completion_tokens: null, cost });
  });
});

describe("a fault", () => {
  const error = (message, more) => ({ error: { message, ...more } });
  const limitedBy = (source) => ({ metadata: { limit_source: `openrouter_${source}` } });

  it.each([
    [200, error("Overloaded"), "transient", /"Overloaded"/],
    [200, error("Slow down", { code: 429 }), "rate_limited", /Slow down/],
    [200, completion("", { error: { code: 502, message: "Upstream gone" } }), "transient", /Upstream gone/],
    [200, error("At capacity", { http_status: 429, availability: { retryable: true } }), "rate_limited", /capacity/],
    [400, error("Too big", { error_type: "context_length_exceeded" }), "too_long", /Too big/],
    [200, { choices: [] }, "transient", /no reply/],
    [200, completion(null), "transient", /no reply/],
    [200, completion("so far", { finish_reason: "content_filter" }), "unavailable", /content filter/],
    [200, completion("so far", { finish_reason: "abort" }), "transient", /part of the way/],
    [200, completion("so so so", { finish_reason: "repetition" }), "transient", /part of the way/],
    [200, { choices: [{ message: { refusal: "I will not." } }] }, "unavailable", /I will not/],
    [200, "<html><h1>Sign in</h1></html>", "transient", /not JSON: "Sign in".*AR_BASE_URL/],
    [200, "  \n ", "transient", /empty/],
    [200, "null", "transient", /empty/],
    [400, error("This endpoint's maximum context length is 8192 tokens"), "too_long", /8192/],
    [400, error("Too big", { type: "exceed_context_size_error" }), "too_long", /Too big/],
    [400, error("Provider returned error", { metadata: { raw: "prompt is too long" } }), "too_long", /too long/],
    [400, { object: "error", message: "No such parameter" }, "unavailable", /No such parameter/],
    [401, error("No auth credentials found"), "unauthorized", /401.*AR_API_KEY/],
    [402, error("Insufficient credits"), "unauthorized", /Add credit/],
    [402, error("In flight", limitedBy("in_flight_budget")), "rate_limited", /AR_CONCURRENCY/],
    [403, error("Budget limit exceeded", limitedBy("workspace_budget")), "unauthorized", /Add credit/],
    [400, error("Cap met", { metadata: { error_type: "token_limit_exceeded" } }), "unauthorized", /Add credit/],
    [422, error("Budget has been exceeded", { type: "budget_exceeded" }), "unauthorized", /Add credit/],
    [403, error("Not in your region"), "unavailable", /region/],
    [404, error("No endpoints found matching your data policy"), "unavailable", /data policy.*another model/],
    [404, { detail: "Not Found" }, "unavailable", /AR_BASE_URL/],
    [429, error("Quota used", { code: "insufficient_quota" }), "unauthorized", /Add credit/],
    [500, "", "transient", /answered 500\. /],
    [502, "<html><title>Bad Gateway</title></html>", "transient", /"Bad Gateway"/],
    [503, error("No provider", { availability: { retryable: false } }), "unavailable", /No provider/],
    [504, { error: "Upstream timed out" }, "timeout", /Upstream timed out/],
    [524, error("Timed out at the edge"), "timeout", /edge/],
  ])("of status %i and body %j is %s", async (status, body, kind, message) => {
    const { fault } = await complete(body, { status });
    expect(fault).toMatchObject({ kind, message: expect.stringMatching(message) });
  });

  it("quotes the server in one short line, without the key", async () => {
    const { fault } = await complete(error(`Bad key ${KEY}\n\u001b[2J${"x".repeat(9000)}`), { status: 401 });
    expect(fault.message).toContain("Bad key [key] [2Jxx");
    expect(fault.message.length).toBeLessThan(700);
  });

  it.each([
    [{ "retry-after": "2" }, 2000],
    [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:30 GMT", date: "Wed, 21 Oct 2015 07:28:00 GMT" }, 30_000],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:30 GMT" }, 0],
    [{ "retry-after": "soon" }, null],
  ])("with headers %j asks for a wait of %j ms", async (headers, retryAfterMs) => {
    const { fault } = await complete(error("Slow down"), { status: 429, headers });
    expect(fault).toMatchObject({ kind: "rate_limited", retryAfterMs });
  });
});

describe("the list of models", () => {
  it("is read after a passing fault", async () => {
    script(["", { status: 503 }], [{ data: [{ id: "acme/reviewer-1" }] }]);
    expect(await routerAt(BASE).listModels(never)).toEqual({ data: [{ id: "acme/reviewer-1" }] });
  });

  it.each([
    [{ status: 500 }, 3, /answered 500/],
    [{ status: 401 }, 1, /AR_API_KEY/],
    [{ status: 404 }, 1, /AR_BASE_URL.*--catalog-file/],
    [{ status: 429, headers: { "retry-after": "60" } }, 1, /rate limit/],
  ])("blocks on %j after %i attempts", async (init, attempts, message) => {
    const requests = script([{ error: { message: "No" } }, init]);
    const blocked = { code: "blocked", message: expect.stringMatching(message) };
    await expect(routerAt(BASE).listModels(never)).rejects.toMatchObject(blocked);
    expect(requests).toHaveLength(attempts);
  });
});
