import { expect, test } from "vitest";
import { didYouMean } from "../../src/domain/suggest.js";

const KNOWN = ["risk", "Security", "max_cost_usd", "qwen/oak"];

test.each([
  ["rsik", "risk"],
  ["SECURTY", "Security"],
  ["cost", "max_cost_usd"],
  ["oak", "qwen/oak"],
  ["risk_level", "risk"],
])("%s is taken for %s", (typed, meant) => {
  expect(didYouMean(typed, KNOWN)).toBe(` Did you mean "${meant}"?`);
});

test.each(["banana", "s", ""])("%j is like no name", (typed) => {
  expect(didYouMean(typed, KNOWN)).toBe("");
});
