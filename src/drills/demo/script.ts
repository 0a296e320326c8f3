// What the demo's reviewers say. Each answer depends on the code in the prompt, as a real one would.

import type { ReportedFinding } from "../../domain/replies.js";
import type { Role } from "../../domain/tiers.js";
import { scriptedResponses } from "../scripted-answers.js";
import { type Script, scriptedReview } from "../scripted-router.js";
import { BUGGY_CHECK, GUARD, MODELS, SOUND_CHECK } from "./project.js";

export const CATALOG = {
  data: MODELS.map(({ id }) => ({
    id,
    context_length: 100_000,
    pricing: { prompt: "0.000001", completion: "0.000004" },
    supported_parameters: ["max_tokens", "structured_outputs"],
  })),
};

const REAL_BUG: ReportedFinding = {
  id: "1",
  title: "Repeated refunds can exceed what was paid",
  severity: "high",
  confidence: 0.95,
  file: "refund.mjs",
  line: 3,
  quote: BUGGY_CHECK,
  evidence: "The limit ignores order.refunded.",
  scenario: "An order of 1000 is refunded 600 twice. Both calls succeed, and 1200 is paid out.",
  reproduction: ["refund(order, 600)", "refund(order, 600)"],
  fix: "Compare the amount with order.paid - order.refunded.",
  regression_test: "A second refund beyond the remainder throws.",
  release_blocking: true,
};

const FALSE_ALARM: ReportedFinding = {
  ...REAL_BUG,
  title: "A negative amount takes money from the customer",
  line: 4,
  quote: "order.refunded += cents;",
  evidence: "The amount is added with no check of its sign.",
  scenario: "refund(order, -500) lowers order.refunded.",
  reproduction: ["refund(order, -500)"],
  fix: "Refuse amounts below one cent.",
  regression_test: "A negative refund throws.",
};

const RAISED: Partial<Record<Role, ReportedFinding[]>> = { correctness: [REAL_BUG], security: [FALSE_ALARM] };

const GUARDED = { position: "refute", evidence: "Line 2 of refund.mjs throws first.", quote: GUARD };
const UPHELD = { position: "corroborate", evidence: "Nothing subtracts earlier refunds.", quote: "" };
const FIXED = { position: "refute", evidence: "The limit is now what is left to refund.", quote: SOUND_CHECK };

/** The base ignores the amount and refunds the whole order, so this holds there too. */
const PROOF = `import assert from "node:assert/strict";
import test from "node:test";
import { refund } from "./refund.mjs";

test("refunds never exceed what was paid", () => {
  const order = { paid: 1000, refunded: 600 };
  try { refund(order, 600); } catch { /* refusing is right */ }
  assert.ok(order.refunded <= order.paid, \`refunded \${order.refunded} of \${order.paid}\`);
});
`;

export const script: Script = ({ phase, role, findingIds, prompt }) => {
  switch (phase) {
    case "panel": {
      const raised = role && RAISED[role];
      return scriptedReview({ findings: prompt.includes(BUGGY_CHECK) ? (raised ?? []) : [] });
    }
    case "rebuttal":
      return scriptedResponses(findingIds, (id) => (id.startsWith("security") ? GUARDED : UPHELD));
    case "proof":
      return findingIds.some((id) => id.startsWith("security"))
        ? { reasoning: "No call that I can write gets a negative amount past line 2.", test_source: "" }
        : { reasoning: "A second refund of 600 takes the total past 1000.", test_source: PROOF };
    case "proof_check":
      return { reasoning: "The code's own error says that no more than was paid may go back.", proves_fault: true };
    case "concurrence":
      return {
        reasoning: "A negative amount throws on line 2, before anything is added.",
        agrees_false_positive: true,
      };
    case "fix_check":
      return scriptedResponses(findingIds, (id) => {
        if (id.startsWith("security")) return { ...UPHELD, evidence: "The edit does not bear on it." };
        return prompt.includes(SOUND_CHECK) ? FIXED : UPHELD;
      });
  }
};
