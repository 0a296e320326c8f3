// An evaluation, for people.

import { named, plural } from "../../domain/text.js";
import {
  type Block,
  columns,
  dollars,
  item,
  line,
  seconds,
  section,
  unknownCostClause,
} from "../../reports/document.js";
import { worstCaseSentences } from "../costs.js";
import { rateText } from "../rates.js";
import type { Source } from "./cases.js";
import type { Evaluation, Plan } from "./evaluate.js";
import type { BlockingFinding, CaseResult } from "./results.js";
import { type Figures, type Score, type Scores, stands } from "./scores.js";

const FIGURES: [keyof Figures, string][] = [
  ["recall", "Labelled defects found"],
  ["stopped", "Defective changes stopped"],
  ["unmatched", "Findings at no label"],
  ["false_blocks", "Sound changes blocked"],
];

export function listDocument({ cases }: Source): Block[] {
  return cases.map(({ id, truth, labels }) =>
    line(`${id}: ${truth === "defective" ? plural(labels.length, "labelled defect") : truth}`),
  );
}

export function planDocument({ source, cases, risk, calls, models, worst_case_usd, cap_usd }: Plan): Block[] {
  const worstCase = worstCaseSentences({ calls, models, usd: worst_case_usd, capUsd: cap_usd });
  return section("Plan", [`${plural(cases, "case")} of ${source}, at ${risk}.`, ...worstCase].map(item));
}

export function evaluationDocument(evaluation: Evaluation): Block[] {
  const { mode, source, risk, complete, counts, scores, cases, notes } = evaluation;
  const scored = `${counts.complete} of ${plural(counts.cases, "case")} scored`;
  const title = `${complete ? "EVAL" : "EVAL INCOMPLETE"}: ${scored}  (${mode}, ${source.name}, risk=${risk})`;
  return [
    { kind: "title", tone: complete ? "plain" : "warning", text: title },
    ...notes.map(item),
    ...(counts.complete > 0 ? scoreSections(scores, complete ? "" : " (partial)", mode === "live") : []),
    ...section("Misses and false alarms", cases.flatMap(mistakesIn)),
    ...section("Incomplete, and in no score", incompleteItems(evaluation)),
  ];
}

function scoreSections({ panel, seats, gates, verdict }: Scores, suffix: string, isLive: boolean): Block[] {
  const blocksOf = (score: Score): Block[] => {
    const rows = FIGURES.filter(([name]) => score.before_triage[name].of > 0).map(([name, words]) => [
      words,
      rateText(score.before_triage[name]),
      score.after_triage[name].of > 0 ? rateText(score.after_triage[name]) : "none left",
    ]);
    return [...columns(["", "Before triage", "After triage"], rows), item(costAndTime(score, isLive))];
  };
  const stops = FIGURES.flatMap(([name, words]) =>
    (name === "stopped" || name === "false_blocks") && verdict[name].of > 0
      ? [[words, rateText(gates[name]), rateText(verdict[name])]]
      : [],
  );
  return [
    ...section(`Panel${suffix}`, blocksOf(panel)),
    ...section(`Gates${suffix}`, columns(["", "By a gate", "By a gate or the panel"], stops)),
    ...seats.flatMap((seat) => section(`Seat ${seat.role}, ${named(seat.models, 3)}${suffix}`, blocksOf(seat))),
  ];
}

function costAndTime({ cost_usd, cost_unknown_calls, duration_ms }: Score, isLive: boolean): string {
  const time = `a case took ${seconds(duration_ms?.median ?? 0)} at the median and ${seconds(duration_ms?.most ?? 0)} at most`;
  return `${dollars(cost_usd)} in all${unknownCostClause(cost_unknown_calls)}; ${time}${isLive ? "" : ", with no model to wait for"}.`;
}

function mistakesIn({ id, truth, incomplete, labels, findings, gate_stops }: CaseResult): Block[] {
  if (incomplete) return [];
  const missed = labels.flatMap(({ file, lines }, index) => {
    const atLabel = findings.filter((finding) => finding.labels.includes(index));
    const how = atLabel.length > 0 ? "Found, then dismissed" : "Missed";
    return atLabel.some(stands) ? [] : `${how}: ${file}:${lines.join("-")}`;
  });
  const mistakes = [
    ...missed,
    ...findings.filter((finding) => finding.labels.length === 0).map(describeUnmatched),
    ...(truth === "sound" && gate_stops.length > 0 ? [`Stopped by ${gate_stops.join(", ")}`] : []),
  ];
  return mistakes.length > 0 ? [{ kind: "entry", tone: "plain", text: id }, ...mistakes.map(item)] : [];
}

function describeUnmatched({ id, fate, file, lines: [from], title }: BlockingFinding): string {
  return `At no label: ${id} (${fate})${file ? ` ${file}:${from}` : ""} ${title}`;
}

function incompleteItems({ cases, folder }: Evaluation): Block[] {
  const failed = cases.flatMap(({ id, incomplete }) =>
    incomplete && incomplete.cause !== "waiting" ? item(`${id}: ${incomplete.message}`) : [],
  );
  if (!folder || folder.waiting === 0) return failed;
  return [
    ...failed,
    item(`Requests that wait for a usable reply: ${folder.waiting}, in ${folder.dir}`),
    item("Answer each NAME.txt in NAME.reply, and run this again. A blocking finding brings more requests."),
    item(`${folder.map} gives each request's case. Keep it from whoever answers.`),
  ];
}
