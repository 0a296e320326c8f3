import { describe, expect, it } from "vitest";
import { familiesOf, isSameModel, parseFamilies, sharesFamily } from "../../src/domain/lineage.js";

describe("familiesOf", () => {
  it.each([
    ["openai/scripted-oak", ["openai"]],
    ["x-ai/xeno-4", ["xai"]],
    [" Meta-Llama/Oak:free ", ["meta"]],
    ["~moonshotai/oak-latest", ["moonshot"]],
    ["google/nova-9", ["google"]],
    ["gpt-5", ["openai"]],
    ["o3-mini", ["openai"]],
    ["qwen3:32b", ["qwen"]],
    ["phi4:latest", ["microsoft"]],
    ["ollama/granite4:8b", ["ibm-granite"]],
    ["/home/claude/llama.cpp/models/Qwen3-32B-Q4_K_M.gguf", ["qwen"]],
    ["C:\\My Models\\gemma-3-27b.gguf", ["google"]],
    ["bedrock/converse/us.anthropic.claude-sonnet-4-5-20250929-v1:0", ["anthropic"]],
    ["us.deepseek.r1-v1:0", ["deepseek"]],
    ["eu.amazon.nova-pro-v1:0", ["amazon"]],
    ["openai.gpt-oss-120b-1:0", ["openai"]],
    ["vertex_ai/claude-3-5-sonnet@20240620", ["anthropic"]],
    ["azure_ai/claude-opus-4", ["anthropic"]],
    ["openrouter/openai/scripted-oak", ["openai"]],
    ["openai/gemini-2.5-pro", ["google"]],
    ["openai/gateway/eu/gemini-2.5-pro", ["google"]],
  ])("reads the family of %s", (id, families) => {
    expect(familiesOf(id)).toEqual(families);
  });

  it.each([
    ["deepseek/deepseek-r1-distill-llama-70b", ["deepseek", "meta"]],
    ["nvidia/llama-3.3-nemotron-super-49b", ["nvidia", "meta"]],
    ["nousresearch/hermes-4-405b", ["nousresearch", "meta"]],
    ["microsoft/wizardlm-2-8x22b", ["microsoft", "mistral"]],
    ["someone/oak-llama3-8b", ["meta"]],
    ["deepseek-r1:32b", ["deepseek", "qwen"]],
    ["nemotron:latest", ["nvidia", "meta"]],
  ])("gives the publisher and then every base of %s", (id, families) => {
    expect(familiesOf(id)).toEqual(families);
  });

  it.each([
    ["Claude Opus 4.6 (1M context)", ["anthropic"]],
    ["Sonnet 4.6", ["anthropic"]],
    ["GLM-5.3", ["zai"]],
    ["OpenAI o3", ["openai"]],
    ["aider (x-ai/xeno-4)", ["xai"]],
    ["GPT-5 / Claude", ["openai", "anthropic"]],
  ])("reads the free text %s", (text, families) => {
    expect(familiesOf(text)).toEqual(families);
  });

  it.each([
    "",
    "constructor",
    "acme/oak-1",
    "acme/nova-7b",
    "azure/prod-reviewer",
    "meta-reviewer",
    "ollama/oak",
    "llama-cpp-server",
    "openrouter/auto",
    "openai/acme/oak",
    "nousresearch/oak-1",
    "/opt/llama.cpp/google/model.gguf",
    "arn:aws:bedrock:us-east-1:1:application-inference-profile/a1b2",
  ])("knows no lineage for %j", (id) => {
    expect(familiesOf(id)).toEqual([]);
  });

  it("adds the policy's lineage by id or prefix, in any case, and clears none", () => {
    const aliases = { "My-Alias": ["Claude"], "ACME/": ["acme"], "gpt-5": ["google"] };
    expect(familiesOf("my-alias:latest", aliases)).toEqual(["anthropic"]);
    expect(familiesOf("acme/oak-llama-8b", aliases)).toEqual(["acme", "meta"]);
    expect(familiesOf("gpt-5", aliases)).toEqual(["openai", "google"]);
    expect(familiesOf("my-alias-2", aliases)).toEqual([]);
    expect(familiesOf("not-acme/oak", aliases)).toEqual([]);
  });

  it("takes a model id among the policy's values as that model's families", () => {
    expect(familiesOf("prod", { prod: ["anthropic/oak-1"] })).toEqual(["anthropic"]);
  });
});

describe("parseFamilies", () => {
  it("turns families, prefixes, products and ids into a sorted set", () => {
    const typed = ["ChatGPT", " anthropic/oak ", "claude", "X-AI", "llama", "gemini, mistralai", ""];
    expect(parseFamilies(typed)).toEqual(["anthropic", "google", "meta", "mistral", "openai", "xai"]);
  });

  it("loses no family from a list typed without commas", () => {
    for (const typed of ["claude openai", "Claude/Codex", "anthropic; openai"])
      expect(parseFamilies([typed])).toEqual(["anthropic", "openai"]);
    expect(() => parseFamilies(["anthropic opnai"])).toThrow(/"opnai".*Did you mean "openai"/);
    expect(parseFamilies(["Claude Code", "Qwen Coder", "grok beta"])).toEqual(["anthropic", "qwen", "xai"]);
  });

  it("refuses an unknown name with a suggestion and the cure", () => {
    expect(() => parseFamilies(["openai", "antropic"])).toThrow(
      expect.objectContaining({
        code: "usage",
        message: expect.stringMatching(/"antropic".*Did you mean "anthropic"\?.*"families"/),
      }),
    );
  });

  it("suggests examples for a name that is like no other", () => {
    expect(() => parseFamilies(["my-own-robot"])).toThrow(/family\. Try a family such as "anthropic"/);
  });

  it("does not take a blank list for human work", () => {
    expect(() => parseFamilies([" , "])).toThrow(/blank/);
    expect(parseFamilies([])).toEqual([]);
  });

  it("accepts the names that the policy adds", () => {
    expect(parseFamilies(["Acme", "proxy"], { oak: ["acme"], proxy: ["openai"] })).toEqual(["acme", "openai"]);
  });
});

it("finds a family shared through a base", () => {
  expect(sharesFamily(["nvidia", "meta"], ["meta"])).toBe(true);
  expect(sharesFamily(["nvidia", "meta"], ["qwen"])).toBe(false);
});

describe("isSameModel", () => {
  const reviewer = { model: "openai/oak-5", canonical_slug: "openai/5-oak-20260101" };

  it.each([
    "OpenAI/Oak-5",
    "openai/5-oak-20260101",
    "openai/oak-5-20260301",
    "oak-5",
    "oak-5-2026-03-01",
    "oak-5-0613",
    "oak-5@20260301",
    "oak-5:latest",
  ])("accepts %s", (served) => {
    expect(isSameModel(reviewer, served)).toBe(true);
  });

  it.each(["", "openai/oak-5-mini", "oak-5-mini-2026-03-01", "oak-5.1", "oak-5-1", "oak", "ak-5", "google/oak-5"])(
    "refuses %j",
    (served) => {
      expect(isSameModel(reviewer, served)).toBe(false);
    },
  );

  it("tells Ollama's tags apart, except for the default one", () => {
    expect(isSameModel({ model: "oak:latest", canonical_slug: null }, "oak")).toBe(true);
    expect(isSameModel({ model: "oak:32b", canonical_slug: null }, "oak:8b")).toBe(false);
  });
});
