// A reply that was cut off or broke the schema may still have shown something that blocks. This recovers it.
import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import { blocks } from "../../domain/findings.js";
import { distinct } from "../../domain/groups.js";
import { type ReportedFinding, type Review, SEVERITIES } from "../../domain/replies.js";
import { jsonObjects, withoutThinking } from "./json-objects.js";

type Fields = Record<string, unknown>;

/** For replies too broken to parse, which includes single quotes and plain prose. */
const BLOCKING_MARK =
  /severity["'*]{0,2}\s{0,9}:[\s"'*]{0,9}(high|critical)\b|release_blocking["']?\s{0,9}:[\s"']{0,9}true/gi;
const INJECTION_MARK = /injection_suspected["']?\s{0,9}:[\s"']{0,9}true/i;

const text = (value: unknown): string => (typeof value === "string" ? value.toWellFormed() : "");

/** The blocking findings, false statements and injection flag in a reply, as a review. Null if it shows none. */
export function salvageReview(reply: string): Review | null {
  const answer = withoutThinking(reply);
  const objects = jsonObjects(answer).flatMap(objectsIn);
  const parsed = distinct(
    objects.filter((fields) => "severity" in fields || "release_blocking" in fields).map(toFinding),
  );
  const findings = withUnparsed(parsed.filter(blocks), answer);
  const statements = distinct(objects.filter(({ states_truth }) => states_truth === false).map(toFalseStatement));
  const injection = INJECTION_MARK.test(answer);
  if (findings.length === 0 && statements.length === 0 && !injection) return null;
  return {
    role: "",
    model_id: "",
    summary: "",
    findings,
    assumptions: [],
    additional_tests: [],
    areas_reviewed: [],
    areas_not_reviewed: [],
    top_residual_risks: ["This reply could not be read whole."],
    injection_suspected: injection,
    output_statements_checked: statements,
  };
}

function objectsIn(json: string): Fields[] {
  const walk = (node: Node | undefined): Fields[] => [
    ...(node?.type === "object" ? [getNodeValue(node) as Fields] : []),
    ...(node?.children ?? []).flatMap(walk),
  ];
  try {
    return walk(parseTree(json));
  } catch {
    // Nested deeper than the stack allows. The marks still find what it holds.
    return [];
  }
}

function withUnparsed(findings: ReportedFinding[], answer: string): ReportedFinding[] {
  const [mark] = findings.length > 0 ? [] : answer.matchAll(BLOCKING_MARK);
  if (!mark) return findings;
  const evidence = answer.slice(Math.max(mark.index - 300, 0), mark.index + 700);
  return [toFinding({ severity: mark[1] ?? "medium", release_blocking: true, evidence })];
}

function toFinding(fields: Fields): ReportedFinding {
  const stated = text(fields.severity).trim().toLowerCase();
  // A word that was cut short, such as "crit", still says which it was.
  const severity = SEVERITIES.find((known) => stated !== "" && (known.startsWith(stated) || stated.startsWith(known)));
  return {
    id: text(fields.id),
    title: text(fields.title) || "A blocking finding in a reply that could not be read whole",
    severity: severity ?? "medium",
    confidence: 0,
    file: text(fields.file),
    line: Number.isSafeInteger(fields.line) ? Number(fields.line) : 0,
    quote: text(fields.quote),
    evidence: text(fields.evidence),
    scenario: text(fields.scenario),
    reproduction: [],
    fix: text(fields.fix),
    regression_test: text(fields.regression_test),
    release_blocking: fields.release_blocking === true || fields.release_blocking === "true",
  };
}

function toFalseStatement(fields: Fields): Review["output_statements_checked"][number] {
  return {
    rendered: text(fields.rendered),
    states_truth: false,
    note: text(fields.note),
    finding_id: text(fields.finding_id),
  };
}
