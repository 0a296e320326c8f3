import { expect, it } from "vitest";
import { promptCut } from "../../src/panel/calls/prompt-cut.js";
import { readCompletion } from "../../src/router/completion.js";
import { answerFault } from "../../src/router/faults.js";
import { alteration } from "../../src/router/metadata.js";
import { completion, never, REQUEST, routerFor } from "./loopback.js";

// About 8,000 tokens.
const CODE = "total = add(total, price);\n".repeat(1000);
const promptOf = (text) => ({
  reviewer: { model: "acme/oak-1", context_tokens: 200_000, parameters: null },
  material: { text },
  task: "",
});

it.each([
  ["the whole prompt", { prompt_tokens: 8500 }, false],
  ["half of it", { prompt_tokens: 4250 }, true],
  ["exactly a window's worth", { prompt_tokens: 8192 }, true],
  ["next to nothing", { prompt_tokens: 12 }, true],
  ["no count", { prompt_tokens: 0 }, false],
  ["a cut prompt, all cached", { prompt_tokens: 4000, prompt_tokens_details: { cached_tokens: 4000 } }, true],
  ["only what was not cached", { prompt_tokens: 300, prompt_tokens_details: { cached_tokens: 8200 } }, false],
  ["a cache read apart", { prompt_tokens: 4500, cache_read_input_tokens: 4000 }, false],
  ["a cache write apart", { prompt_tokens: 3, cache_creation_input_tokens: 8497 }, false],
])("a server that counts %s, whatever its stated window: %j is a cut: %s", (_, usage, isCut) => {
  const result = readCompletion({ status: 200, headers: new Headers(), body: { usage } }, null);
  expect(promptCut(promptOf(CODE), result) !== null).toBe(isCut);
});

it.each([" ", "=", "\n"])("padding with %j, which packs into few tokens, is no cut", (filler) => {
  expect(promptCut(promptOf(filler.repeat(100_000)), { usage: { prompt_tokens: 2000 } })).toBeNull();
});

it.each([
  [{ type: "context_compression", data: { original_count: 2, compressed_count: 2 } }, "too_long"],
  [{ type: "guardrail", data: { action: "redacted", flagged: true } }, "redacted"],
  [{ type: "guardrail", summary: "Two addresses redacted" }, "redacted"],
  [{ type: "guardrail", summary: "Nothing to redact", data: { action: "flagged", flagged: true } }, undefined],
  [{ type: "guardrail", name: "moderation", data: { flagged: false } }, undefined],
  [{ type: "response_healing" }, undefined],
  [null, undefined],
])("OpenRouter's stage %j makes the outcome %s", (stage, outcome) => {
  expect(alteration({ openrouter_metadata: { pipeline: [stage] } })?.outcome).toBe(outcome);
});

it("the router is asked for its metadata, and says what it did to the prompt", async () => {
  const openrouter_metadata = { pipeline: [{ type: "context_compression" }] };
  const router = await routerFor(({ headers }, response) => {
    const asked = headers["x-openrouter-metadata"] === "enabled";
    response.end(JSON.stringify({ ...completion("Fine."), ...(asked && { openrouter_metadata }) }));
  });
  expect((await router.complete(REQUEST, never)).altered.detail).toContain("compressed");
});

const kindOf = (status, error) => answerFault({ status, headers: new Headers(), body: { error } }, null).kind;

it.each([
  ["OpenRouter", 400, { message: "Too much", metadata: { error_type: "context_length_exceeded" } }],
  ["OpenRouter", 200, { code: 400, message: "Too much", metadata: { error_type: "string_too_long" } }],
  ["OpenAI", 400, { code: "context_length_exceeded", message: "Too much" }],
  ["OpenAI", 400, { message: "Your input exceeds the context window of this model." }],
  ["vLLM", 400, { message: "This model's maximum context length is 16384 tokens." }],
  ["vLLM", 400, { message: "The decoder prompt (length 9000) is longer than the maximum model length of 8192." }],
  ["vLLM", 400, { message: "The prompt (total length 25938) is too long to fit into the model" }],
  ["vLLM", 400, { message: "However, the model's context length is only 8192 tokens" }],
  ["llama.cpp", 400, { message: "request (18944 tokens) exceeds the available context size (4096 tokens)" }],
  ["llama.cpp", 500, { message: "Context size has been exceeded." }],
  ["Ollama", 400, { message: "the prompt is longer than the context length currently available to the model" }],
  ["Ollama", 400, "the input length exceeds the context length"],
  ["Ollama", 500, { message: "input length (9000 tokens) exceeds the model's maximum context length (8192 tokens)" }],
])("%s's %d %j is too_long", (_, status, error) => {
  expect(kindOf(status, error)).toBe("too_long");
});

it.each([
  [500, "context deadline exceeded", "transient"],
  [429, "Input tokens exceed your limit for this minute", "rate_limited"],
])("%d %j is not about the window", (status, message, kind) => {
  expect(kindOf(status, { message })).toBe(kind);
});
