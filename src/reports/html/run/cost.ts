// What the run paid, for which model and which round.
import { sum } from "../../../domain/basics.js";
import { groupBy } from "../../../domain/groups.js";
import { type Call, PHASE_NAMES, spentOn } from "../../../domain/records/calls.js";
import { named, plural } from "../../../domain/text.js";
import { dollars } from "../../document.js";
import type { ShownRun } from "../../renderer.js";
import { type Content, html } from "../markup.js";
import { notice, numeric, table } from "../page.js";
import { words } from "../parts.js";

export function costSection({ verdict: { coverage }, records }: ShownRun): Content {
  const { cost_usd, cost_cap_usd, cost_cap_source, cost_unknown_calls, cost_aborted } = coverage;
  const paidHere = [...records.calls.values()].filter(({ carried_from }) => carried_from === undefined);
  const carried = records.calls.size - paidHere.length;
  const estimated = paidHere.filter(
    ({ cost_source }) => cost_source === "catalog" || cost_source === "worst_case",
  ).length;
  const cap = cost_cap_usd === null ? "" : ` of a ${dollars(cost_cap_usd)} cap (${cost_cap_source ?? "no source"})`;
  const spentBefore = records.carried?.spent_usd ?? 0;
  const sentences = [
    `This run spent ${dollars(cost_usd)}${cap}.`,
    estimated > 0 && `That includes an estimate for ${plural(estimated, "call")} that the router did not price.`,
    cost_unknown_calls > 0 && `It leaves out ${plural(cost_unknown_calls, "call")} with no known price.`,
    carried > 0 && `Earlier runs paid for ${plural(carried, "more call")}.`,
    spentBefore > 0 &&
      `The runs that it resumes had spent ${dollars(spentBefore)} of the cap, with unanswered calls at their worst case.`,
  ];
  const notRun = records.costAbort?.not_run ?? [];
  const rows = [...groupBy(paidHere, ({ model }) => model)].map(([model, calls]) => row(model, calls));
  return [
    html`<p>${sentences.filter(Boolean).join(" ")}</p>`,
    cost_aborted &&
      notice(["The cap stopped the run.", notRun.length > 0 && ` Not run: ${named(notRun.map(words))}.`], "warning"),
    table("Cost by model", ["Model", "Rounds", ...numeric("Calls", "Tokens in", "Tokens out", "Cost")], rows),
  ];
}

function row(model: string, calls: Call[]): Content[] {
  const tokens = (kind: "prompt_tokens" | "completion_tokens"): string => {
    const counts = calls.flatMap(({ usage }) => usage?.[kind] ?? []);
    return counts.length > 0 ? sum(counts).toLocaleString("en-US") : "unknown";
  };
  const { usd, unknownCalls } = spentOn(calls);
  const rounds = Object.entries(PHASE_NAMES).filter(([phase]) => calls.some((call) => call.phase === phase));
  const cost = unknownCalls === calls.length ? "unknown" : dollars(usd);
  return [
    model,
    rounds.map(([, name]) => name).join(", "),
    calls.length,
    tokens("prompt_tokens"),
    tokens("completion_tokens"),
    cost,
  ];
}
