import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { panelPlanSchema } from "../../../src/domain/records/plan.js";
import { TIER_RULES } from "../../../src/domain/tiers.js";
import { schemaFaults } from "../../../src/domain/validate.js";
import { modelsOf, pin, row, SEVEN_FAMILIES, seat } from "./listing.js";

const blocked = (message) => expect.objectContaining({ code: "blocked", message: expect.stringMatching(message) });

describe("families", () => {
  it("seats the strongest that did not write the change, and says why", () => {
    const plan = seat(SEVEN_FAMILIES);
    expect(schemaFaults(panelPlanSchema, plan)).toEqual([]);
    expect(modelsOf(plan)).toEqual(["openai/oak", "google/oak", "x-ai/oak", "qwen/oak"]);
    expect(plan.reserves.map(({ family }) => family)).toEqual(["deepseek", "mistral"]);
    expect(plan.families).toHaveLength(7);
    expect(plan.families).toContainEqual({ family: "anthropic", seated: false, why: "wrote the change" });
  });

  it("keeps seats and reserves within allow_families, bases included", () => {
    const plan = seat([...SEVEN_FAMILIES, row("acme/oak", { score: 99 })], {
      aliases: { acme: ["qwen", "meta"] },
      allowFamilies: ["qwen", "mistral", "deepseek", "google"],
    });
    expect(modelsOf(plan)).toEqual(["google/oak", "qwen/oak", "deepseek/oak", "mistralai/oak"]);
    expect(plan.reserves).toEqual([]);
  });

  it.each([
    ["meta", ["nvidia/llama-oak", "deepseek/oak-distill-llama", "one/llama-elm", "two/llama-ash"]],
    ["anthropic", ["bedrock/claude-oak", "vertex_ai/claude-oak", "azure_ai/claude-oak", "openrouter/anthropic/oak"]],
  ])("sees %s under other prefixes", (author, ids) => {
    const rows = ids.map((id) => row(id));
    expect(() => seat(rows, { authors: [author] })).toThrow(blocked(`has 0.*${author} wrote the change`));
  });

  it("seats a local server that lists only ids, with each family's larger model", () => {
    const ids = ["qwen-oak:4b", "qwen-oak:32b", "gemma-oak:latest", "llama-oak:70b", "gpt-oak-9", "gpt-oak-10"];
    const plan = seat(ids.map((id) => ({ id })));
    expect(modelsOf(plan).sort()).toEqual(["gemma-oak:latest", "gpt-oak-10", "llama-oak:70b", "qwen-oak:32b"]);
  });

  it("does not spend two families on one seat when both are needed", () => {
    const rows = [...SEVEN_FAMILIES.slice(0, 5), row("both", { score: 99 })];
    expect(modelsOf(seat(rows, { aliases: { both: ["openai", "google"] } }))).toHaveLength(4);
  });

  it("gives one plan for any order of the catalog", () => {
    const rows = SEVEN_FAMILIES.flatMap(({ id }) => [row(`${id}-a`), row(`${id}-b`), row(`${id}-b`, { price: 2 })]);
    const plan = seat(rows);
    const shuffled = fc.shuffledSubarray(rows, { minLength: rows.length });
    fc.assert(
      fc.property(shuffled, (order) => void expect(seat(order)).toEqual(plan)),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe("within a family", () => {
  const YEAR = 365 * 24 * 3600;

  it.each([
    [
      "the cheapest near the best",
      { score: 70 },
      [
        { score: 72, price: 9 },
        { score: 60, price: 0.1 },
      ],
    ],
    ["a window that holds the change", { score: 60 }, [{ score: 70, context_length: 8000 }]],
    ["structured outputs", { score: 65 }, [{ score: 70, price: 0.1, supported_parameters: [] }]],
    ["a known price", { score: 70 }, [{ score: 70, pricing: null }]],
    ["a strong score over none", { score: 60 }, [{ created: 1_790_000_000, price: 0.1 }]],
    ["a model still on offer", { score: 60 }, [{ score: 70, expiration_date: "2026-08-20" }]],
    ["with no scores, a recent model", {}, [{ created: 1_780_000_000 - YEAR, price: 0.1 }]],
    ["with no scores, a full-size model", {}, [{ id: "zai/elm-mini", created: 1_785_000_000, price: 0.1 }]],
    ["with no scores, a roomy window", {}, [{ context_length: 24_000, created: 1_785_000_000, price: 0.1 }]],
  ])("prefers %s", (_, wanted, others) => {
    const rivals = others.map((fields, index) => row(`zai/rival-${index}`, fields));
    const plan = seat([...SEVEN_FAMILIES, row("zai/oak", wanted), ...rivals]);
    expect(plan.reserves.find(({ family }) => family === "zai").model).toBe("zai/oak");
  });
});

describe("pins", () => {
  const rows = [
    ...SEVEN_FAMILIES,
    ...["qwen/elm-preview", "nvidia/claude-elm", "acme/elm", "openrouter/auto"].map((id) => row(id)),
  ];

  it("are reserved before earlier roles choose, and keep the tier's order", () => {
    const plan = seat(rows, { pins: { test_quality: pin(" OpenAI/Oak "), reliability: pin("not/listed") } });
    expect(Object.keys(plan.roles)).toEqual(TIER_RULES.NORMAL.roles);
    expect(modelsOf(plan)).toEqual(["google/oak", "x-ai/oak", "openai/oak", "qwen/oak"]);
    expect(plan.roles.test_quality).toMatchObject({ pinned: true, pin_source: "cli" });
  });

  it("may name a preview or a derived model, which takes all its families", () => {
    const pins = { security: pin("qwen/elm-preview"), correctness: pin("nvidia/claude-elm") };
    const plan = seat(rows, { pins, authors: [] });
    expect(modelsOf(plan)).toEqual(["qwen/elm-preview", "nvidia/claude-elm", "openai/oak", "google/oak"]);
  });

  it.each([
    [{ security: "anthropic/oak" }, /anthropic, which wrote the change/],
    [{ security: "nvidia/claude-elm" }, /anthropic, which wrote the change/],
    [{ security: "acme/elm" }, /unknown lineage/],
    [{ security: "openrouter/auto" }, /is a router/],
    [{ security: "google/oak" }, /not in allow_families/],
    [{ security: "qwen/oke" }, /not in the catalog. Did you mean "qwen\/oak"/],
    [{ security: "qwen/oak", correctness: "qwen/elm-preview" }, /shares a family with the model pinned for security/],
  ])("refuse %j", (typed, message) => {
    const pins = Object.fromEntries(Object.entries(typed).map(([role, id]) => [role, pin(id)]));
    expect(() => seat(rows, { pins, allowFamilies: ["qwen", "anthropic", "nvidia"] })).toThrow(blocked(message));
  });
});

describe("incumbents", () => {
  it("keep their roles against stronger families", () => {
    const plan = seat(SEVEN_FAMILIES, { incumbents: { correctness: "mistralai/oak", test_quality: "openai/oak" } });
    expect(modelsOf(plan)).toEqual(["google/oak", "mistralai/oak", "openai/oak", "x-ai/oak"]);
  });

  it.each(["anthropic/oak", "gone/oak", "zai/narrow", "zai/oak-preview", "qwen/oak"])("do not include %s", (id) => {
    const rows = [...SEVEN_FAMILIES, row("zai/narrow", { context_length: 4000 }), row("zai/oak-preview")];
    const plan = seat(rows, { incumbents: { security: id }, pins: { correctness: pin("qwen/oak") } });
    expect(plan.roles.security.model).toBe("openai/oak");
  });
});

describe("too few families", () => {
  const three = [...SEVEN_FAMILIES.slice(0, 4), row("qwen/oak:free"), row("acme/oak")];

  it.each([null, " "])("block when authorised by %j, saying who was left out", (degradedBy) => {
    expect(() => seat(three, { degradedBy })).toThrow(
      blocked(
        /needs 4.*has 3.*qwen has no eligible model \(free\).*unknown lineage.*--allow-degraded --authorized-by NAME/,
      ),
    );
  });

  it("are accepted by a named person", () => {
    expect(seat(three, { degradedBy: " Dana " }).degraded).toEqual({
      authorized_by: "Dana",
      requested: 4,
      actual: 3,
      missing_roles: ["output_fidelity"],
    });
    expect(seat(SEVEN_FAMILIES, { degradedBy: "Dana" }).degraded).toBeNull();
  });

  it("block below three seats, whoever accepts", () => {
    expect(() => seat(SEVEN_FAMILIES.slice(0, 3), { degradedBy: "Dana" })).toThrow(blocked(/at least 3/));
  });
});
