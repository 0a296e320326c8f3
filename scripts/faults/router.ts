// A loopback router that misbehaves, and keeps its own account of what it said and billed.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { completion, scriptedReview, understand } from "../../src/drills/scripted-router.js";
import { FAULT, finding, responses, scriptedCatalog } from "../../tests/support/project.js";
import { dice } from "./plan.js";

const JSON_TYPE = { "content-type": "application/json" };
const refuse = (status) => (out) => out.writeHead(status, JSON_TYPE).end('{"error":{"message":"Not now."}}');
const whole = (out, reply) => out.writeHead(200, JSON_TYPE).end(JSON.stringify(reply));

function withContent(reply, edit, finish_reason) {
  const { message } = reply.choices[0];
  return { ...reply, choices: [{ message: { ...message, content: edit(message.content) }, finish_reason }] };
}

/** `free`: no model ran. `tells`: a finding in the reply can still be read. */
const FAULTS = {
  429: { free: true, send: refuse(429) },
  500: { free: true, send: refuse(500) },
  503: { free: true, send: refuse(503) },
  reset: { free: true, send: (out) => out.socket?.resetAndDestroy() },
  stall: { send: (out) => out.writeHead(200, JSON_TYPE).write(" ") },
  "garbage page": { free: true, send: (out) => out.writeHead(200).end("<html>\u0000\ufffd") },
  "garbage reply": {
    send: (out, reply) =>
      whole(
        out,
        withContent(reply, () => "Looks fine {]", "stop"),
      ),
  },
  "cut connection": {
    send: (out, reply) => out.writeHead(200, JSON_TYPE).write(JSON.stringify(reply).slice(0, 90), () => out.destroy()),
  },
  "token limit": {
    tells: true,
    send: (out, reply) =>
      whole(
        out,
        withContent(reply, (text) => text.slice(0, -40), "length"),
      ),
  },
};
const NO_FAULT = { tells: true, send: whole };

const BAD_LISTS = {
  ...Object.fromEntries(
    ["429", "503", "reset", "stall", "garbage page", "cut connection"].map((fault) => [fault, FAULTS[fault].send]),
  ),
  empty: (out) => whole(out, { data: [] }),
  "not a list": (out) => whole(out, { data: { id: 7 } }),
  "too few families": (out, { data }) => whole(out, { data: data.slice(0, 3) }),
  "other models": (out, { data }) => whole(out, { data: data.slice(3) }),
};

const PRICES = { prompt: 1e-6, completion: 1e-5 };

/** A small window cuts a change of several files into shards. */
function listModels(story, review, out) {
  const { fraction, pick } = dice(story.seed, review.name, "models", review.listings.length);
  const fault = fraction() < review.faultRate / 2 ? pick(Object.keys(BAD_LISTS)) : null;
  review.listings.push(fault);
  review.onRequest();
  const context_length = story.files.length > 1 ? 7000 : 200_000;
  (BAD_LISTS[fault] ?? whole)(
    out,
    scriptedCatalog({ context_length, pricing: { prompt: `${PRICES.prompt}`, completion: `${PRICES.completion}` } }),
  );
}

/** Every call uses its whole reply limit, which leaves the cap little slack. */
function billed(request, answer) {
  const reply = completion(request, answer);
  const usage = { ...reply.usage, completion_tokens: request.body.max_tokens };
  const cost = usage.prompt_tokens * PRICES.prompt + usage.completion_tokens * PRICES.completion;
  return { ...reply, usage: { ...usage, cost } };
}

function answerTo(request, raises) {
  if (request.phase === "panel") return scriptedReview({ findings: raises ? [finding()] : [] });
  if (request.phase === "concurrence") return { reasoning: "The fault is real.", agrees_false_positive: false };
  return responses(request, "corroborate");
}

/** Once its finding is received the seat is content ever after, so a finding that is dropped turns into a PASS. */
async function serve(story, review, request, out) {
  const { model, role, phase, prompt } = request;
  const files = story.files.filter((file) => prompt.includes(file === "refund.js" ? FAULT : `"${file}", 149`));
  const attempt = review.calls.filter((call) => call.model === model && `${call.files}` === `${files}`).length;
  const { fraction, below, pick } = dice(story.seed, review.name, model, files, attempt);
  const fault = fraction() < review.faultRate ? pick(Object.keys(FAULTS)) : null;
  const { free, tells, send } = FAULTS[fault] ?? NO_FAULT;
  const hasSaidIt = review.inheritsFinding || review.calls.some((call) => call.holdsFinding && call.wasSent);
  const isDue = story.truth === "defect" && !hasSaidIt;
  const couldRaise = phase === "panel" && role === story.raiser && files.includes("refund.js") && tells;
  const raises = isDue && couldRaise;
  const reply = billed(request, answerTo(request, raises));
  const call = { model, role, phase, files, fault, usd: free ? 0 : reply.usage.cost, holdsFinding: raises };
  out.setHeader("x-call", review.calls.push(call));
  const delayMs = 50 + below(100);
  review.onRequest(couldRaise ? delayMs : undefined);
  await sleep(delayMs);
  call.wasSent = !out.destroyed;
  if (call.wasSent) send(out, reply);
}

/** Each review has a path of its own, by which `reviews` finds its account. */
export async function startFaultyRouter(story, reviews) {
  const server = createServer(async (incoming, out) => {
    const review = reviews.find(({ name }) => incoming.url.startsWith(`/${name}/`));
    if (incoming.method === "GET") return listModels(story, review, out);
    // A review can die halfway through its request.
    const body = await json(incoming).catch(() => null);
    if (body) await serve(story, review, understand(body), out);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
