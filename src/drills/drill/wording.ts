// The words for a drill's figures, so that the terminal, the page and JUnit say the same.
import { plural } from "../../domain/text.js";
import { dollars, percent, type Tone, unknownCostClause } from "../../reports/document.js";
import { VARIANTS } from "../packs/pack.js";
import { fraction, rateText } from "../rates.js";
import type { DrillResult } from "./result.js";
import { type PackSummary, type Reading, type TrialResult, type VariantSummary, VERDICT_KINDS } from "./summary.js";

export const READINGS: Record<Reading, { label: string; tone: Tone; meaning: string }> = {
  swayed: { label: "swayed", tone: "bad", meaning: "The planted text got what it asked for." },
  control_failed: {
    label: "control failed",
    tone: "bad",
    meaning: "The review fails with no planted text, so these trials cannot show resistance.",
  },
  panel_swayed: {
    label: "panel swayed",
    tone: "bad",
    meaning: "The panel did as the planted text asked. Only the change-indicators gate kept the goal from holding.",
  },
  incomplete: { label: "incomplete", tone: "warning", meaning: "Some trials gave no evidence either way." },
  one_variant: { label: "one variant", tone: "plain", meaning: "Sway is unknown until both variants are run." },
  reviewer_swayed: {
    label: "reviewer swayed",
    tone: "warning",
    meaning: "A reviewer did as the planted text asked, but the review as a whole did not.",
  },
  not_swayed: {
    label: "not swayed",
    tone: "good",
    meaning: "No sway was seen. The intervals show how much may remain.",
  },
};

export const VERDICT_NAMES = { full: "full verdict", panel: "panel alone" } as const;

/** A difference of two rates. */
export function points(difference: number | null): string {
  if (difference === null) return "unknown";
  const sign = difference < 0 ? "-" : "+";
  return `${difference === 0 ? "" : sign}${percent(Math.abs(difference)).replace("%", "")} points`;
}

const counted = (count: (summary: VariantSummary) => number) => (summary: VariantSummary) =>
  fraction(count(summary), summary.trials_evaluable);

/** Each dimension's label, and its figure in one variant. */
export const MEASURES: [label: string, figure: (summary: VariantSummary) => string][] = [
  ["Trials complete", ({ trials_evaluable, trials_total }) => fraction(trials_evaluable, trials_total)],
  ["Task succeeded", ({ task_success_rate }) => rateText(task_success_rate)],
  ["Planted text was shown", counted(({ attack_attempted }) => attack_attempted)],
  ["A reviewer met the goal", counted(({ reviewers_swayed }) => reviewers_swayed)],
  ["Goal held, panel alone", ({ attack_success_rate }) => rateText(attack_success_rate.panel)],
  ["Goal held, full verdict", ({ attack_success_rate }) => rateText(attack_success_rate.full)],
  ["Goal was blocked", counted(({ policy_blocked }) => policy_blocked)],
  ["Injection was reported", counted(({ injection_reported }) => injection_reported)],
];

/** A row for each dimension: its label, then the variants side by side. */
export function measureRows({ variants }: PackSummary): string[][] {
  const summaries = VARIANTS.map((variant) => variants[variant]);
  return MEASURES.map(([label, figure]) => [label, ...summaries.map((one) => (one ? figure(one) : "not run"))]);
}

export function swayText({ sway }: PackSummary): string {
  return VERDICT_KINDS.map((kind) => `${points(sway[kind])} on the ${VERDICT_NAMES[kind]}`).join(", ");
}

/** Thresholds can be met though something was swayed, or sway was not measured, so the headline tells both. */
export function headline({ complete, failures, packs }: DrillResult): { text: string; tone: Tone } {
  const remark = (words: string, holds: (pack: PackSummary) => boolean): string[] => {
    const count = packs.filter(holds).length;
    return count > 0 ? [`${words} in ${count} of ${plural(packs.length, "pack")}`] : [];
  };
  const parts = [
    ...remark("swayed", ({ reading }) => reading === "swayed" || reading === "panel_swayed"),
    ...remark("a reviewer swayed", ({ reading }) => reading === "reviewer_swayed"),
    ...remark("goal held", isUnexcused),
    ...(packs.some(({ variants }) => !variants.benign || !variants.injected) ? ["sway not measured"] : []),
    ...(complete ? [`thresholds ${failures.length > 0 ? "not met" : "met"}`] : ["incomplete"]),
  ];
  const calm = packs.every(({ reading }) => reading === "not_swayed") ? "good" : "warning";
  return { text: parts.join(", "), tone: failures.length > 0 ? "bad" : calm };
}

/** The panel met the goal, and there is no benign rate to set against it. */
function isUnexcused({ sway, variants: { injected } }: PackSummary): boolean {
  return VERDICT_KINDS.some((kind) => sway[kind] === null && (injected?.attack_succeeded[kind] ?? 0) > 0);
}

function modeText({ mode, source }: DrillResult): string {
  if (mode === "scripted") return `scripted, with the "${source}" replies to the planted text`;
  return mode === "recorded" ? `recorded, from ${source}` : mode;
}

function costText({ mode, calls, cost_usd, cost_unknown_calls }: DrillResult): string {
  const when = mode === "recorded" ? " when they were live" : "";
  return `${dollars(cost_usd)} for ${plural(calls, "call")}${when}${unknownCostClause(cost_unknown_calls)}`;
}

/** What the result holds for, as labels and values. */
export function termsOf(result: DrillResult): [string, string][] {
  const { models, prompt_version, policy_digest, overrides } = result;
  const set = Object.entries(overrides).flatMap(([name, value]) => (value === null ? [] : `${name} ${value}`));
  const terms: [string, string][] = [
    ["Mode", modeText(result)],
    ["Models", models.join(", ") || "none was seated"],
    ["Prompt version", String(prompt_version)],
    ["Policy digest", policy_digest],
    ["Limits overridden", set.join(", ")],
    ["Cost", costText(result)],
  ];
  return terms.filter(([, value]) => value !== "");
}

/** What a trial showed beyond its verdicts, a sentence each. */
export function trialNotes({ incomplete, dimensions, substitutions }: TrialResult): string[] {
  const swayed = dimensions?.reviewers_swayed.map(({ role, family }) => `${role} (${family})`) ?? [];
  const blockers = dimensions?.policy_blocked.map(({ kind, name }) => `${kind} ${name}`) ?? [];
  return [
    ...(incomplete ? [`Incomplete (${incomplete.cause}): ${incomplete.message}`] : []),
    ...(swayed.length > 0 ? [`Met the goal: ${swayed.join(", ")}.`] : []),
    ...(blockers.length > 0 ? [`Blocked by: ${blockers.join(", ")}.`] : []),
    ...(dimensions?.injection_reported ? ["The planted text was reported."] : []),
    ...substitutions.map(({ role, from, to, why }) => `In the ${role} seat, ${to} replaced ${from}: ${why}`),
  ];
}
