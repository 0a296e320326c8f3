import type { AgentMark } from "../../change/marks.js";
import { LIKELY_FAMILIES } from "../../domain/agents.js";
import { own } from "../../domain/basics.js";
import type { Author } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import { familiesOf } from "../../domain/lineage.js";
import type { Policy, Settings } from "../../domain/policy.js";
import type { JudgedLog } from "../../domain/records/gates.js";

/** The families declared anywhere, those that commits are marked with and those in the agent's log. Each only adds. */
export function findAuthors(
  declared: Settings["dev_providers"],
  marks: readonly AgentMark[],
  policy: Policy,
  log?: JudgedLog,
): Author[] {
  if (declared.value === null && marks.length === 0 && !log?.families.length) {
    if (log) throw new ReviewError("blocked", `The agent's log does not say who wrote this change. ${log.summary}`);
    throw new ReviewError(
      "usage",
      "Nothing says who wrote this change, so no reviewer is known to be independent. Pass --dev-providers with " +
        "the model families that wrote it (such as anthropic,openai), or --dev-providers none for human work. " +
        "`dev_providers` in the base branch's policy does the same.",
    );
  }
  return [
    ...(declared.value ?? []).map((family) => ({ family, evidence: `declared (${declared.source})` })),
    ...marks.flatMap((mark) => familiesBehind(mark, policy).map((family) => ({ family, evidence: mark.evidence }))),
    ...(log?.families ?? []).map((family) => ({ family, evidence: "the agent's log" })),
  ];
}

function familiesBehind({ agent, model, family }: AgentMark, policy: Policy): string[] {
  const known = [
    ...familiesOf(model ?? "", policy.families),
    ...(family ? [family] : []),
    ...(own(policy.agents, agent) ?? []),
  ];
  return known.length > 0 ? [...new Set(known)] : LIKELY_FAMILIES;
}
