import { describe, expect, it } from "vitest";
import { parseCatalog } from "../../../src/panel/seating/catalog.js";
import { row } from "./listing.js";

const read = (listed, options = {}) => parseCatalog({ data: [listed] }, { overrides: {}, ...options })[0];

describe("the listing", () => {
  it.each([[{ data: null }], [{ data: [] }], [[{}]], [{ models: [] }], ["<html>"], [null]])(
    "blocks on %j, with the cure",
    (document) => {
      expect(() => parseCatalog(document, { overrides: {} })).toThrow(
        expect.objectContaining({ code: "blocked", message: expect.stringContaining("--catalog-file") }),
      );
    },
  );

  it("skips rows with no usable id and reads odd fields as unknown", () => {
    const odd = { id: "qwen/oak", context_length: "wide", pricing: [], supported_parameters: 3, top_provider: null };
    const models = parseCatalog([null, 7, { id: 4 }, { id: "qwen/a\nb" }, odd], { overrides: {} });
    expect(models.map(({ reviewer }) => reviewer)).toMatchObject([
      { model: "qwen/oak", context_tokens: null, price: null, parameters: null, score: null },
    ]);
  });

  it("reads a list of keywords in any letter case, or written as one string", () => {
    const typed = (supported_parameters, output_modalities) =>
      read({ id: "qwen/oak", supported_parameters, architecture: { output_modalities } });
    const clean = typed(["temperature", "tools"], ["text"]);
    expect(typed([" Temperature", "TOOLS"], ["Text "])).toEqual(clean);
    expect(typed("temperature, tools", "text")).toEqual(clean);
    expect(typed([], "text, image").excluded).toBe("non-chat");
  });

  it("keeps the more cautious of two rows with one id", () => {
    const rows = [row("qwen/oak"), row("qwen/oak", { architecture: { tokenizer: "Llama3" } })];
    for (const order of [rows, rows.toReversed()]) {
      expect(parseCatalog(order, { overrides: {} }).map(({ excluded }) => excluded)).toEqual(["derived"]);
    }
  });
});

describe("a model", () => {
  it("has the smallest window listed", () => {
    expect(read(row("qwen/oak", { top_provider: { context_length: 50_000 } })).reviewer.context_tokens).toBe(50_000);
    expect(read({ id: "qwen/oak", max_model_len: 8192 }).reviewer.context_tokens).toBe(8192);
    expect(read({ id: "qwen/oak", meta: { n_ctx: 8192, n_ctx_train: 99_000 } }).reviewer.context_tokens).toBe(8192);
    expect(read({ id: "qwen/oak", max_input_tokens: 8192, max_output_tokens: 4096 }).reviewer).toMatchObject({
      context_tokens: 8192,
      max_output_tokens: 4096,
    });
  });

  it("has a worst price that covers overrides and cache writes", () => {
    const overrides = [{ min_prompt_tokens: 9000, prompt: "2", input_cache_write: "2.5", completion: "6" }];
    const pricing = { prompt: "1", completion: "4", input_cache_write: "1.25", web_search: "99", overrides };
    expect(read(row("qwen/oak", { pricing })).reviewer.price).toEqual({
      prompt: 1,
      completion: 4,
      worst_prompt: 2.5,
      worst_completion: 6,
    });
  });

  it.each([{ prompt: "-1", completion: "-1" }, { prompt: "1" }, { prompt: "", completion: null }])(
    "has no price for %j",
    (pricing) => {
      expect(read(row("qwen/oak", { pricing })).reviewer.price).toBeNull();
    },
  );

  it("takes capabilities from the catalog, and overrides key by key", () => {
    const listed = row("qwen/oak", { reasoning: { mandatory: true } });
    expect(read(listed).reviewer).toMatchObject({ structured_outputs: true, capability_source: "catalog" });
    expect(read(listed, { overrides: { "Qwen/Oak": { structured_outputs: false } } }).reviewer).toMatchObject({
      structured_outputs: false,
      capability: { structured_outputs: false, temperature: "supported", reasoning: "mandatory" },
      capability_source: "override",
    });
    expect(read({ id: "qwen/oak" }).reviewer.capability).toMatchObject({ temperature: "default", reasoning: "none" });
  });

  it.each([
    ["qwen/oak-preview", {}, "preview"],
    ["qwen/oak-exp", {}, "preview"],
    ["qwen/oak-expert", {}, null],
    ["qwen/oak-latest", {}, "moving alias"],
    ["qwen/oak:latest", {}, "moving alias"],
    ["qwen-oak:latest", {}, null],
    ["~qwen/oak", { architecture: { tokenizer: "Router" } }, "moving alias"],
    ["qwen/oak:free", {}, "free"],
    ["qwen/oak:batch", {}, "batch"],
    ["qwen/oak:extended", {}, "variant"],
    ["openrouter/oak", {}, "router"],
    ["openrouter/qwen/oak", {}, null],
    ["qwen/oak", { description: "Oak is a composite model." }, "router"],
    ["qwen/oak", { description: "Good at orchestration, like Claude." }, null],
    ["qwen/oak", { architecture: { output_modalities: ["text", "image"] } }, "non-chat"],
    ["qwen/oak-embedding", {}, "non-chat"],
    ["qwen/oak-guard", {}, "non-chat"],
    ["qwen/vanguard", {}, null],
    ["qwen/oak", { hugging_face_id: "meta-llama/Oak" }, "derived"],
    ["someone/llama-oak", { architecture: { tokenizer: "Other" } }, "derived"],
    ["someone/llama-oak-GGUF:Q4_K_M", { architecture: { output_modalities: ["text"] } }, null],
    ["my-proxy/llama-oak", {}, null],
    ["acme/oak", { architecture: { tokenizer: "Qwen" } }, "unknown lineage"],
  ])("%s with %j is excluded as %s", (id, fields, excluded) => {
    expect(read(row(id, fields)).excluded).toBe(excluded);
  });

  it("is seatable once the policy gives its lineage", () => {
    expect(read(row("acme/oak"), { aliases: { acme: ["acme", "meta"] } })).toMatchObject({
      excluded: null,
      reviewer: { family: "acme", families: ["acme", "meta"] },
    });
  });
});
