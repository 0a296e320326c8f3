// A run as test results: one for the verdict, and one for each gate, finding and hit.

import { oneLine } from "../../domain/text.js";
import type { GateSummary, Verdict } from "../../domain/verdict.js";
import { type Annotation, annotationsOf } from "../annotations.js";
import { fileAndLine } from "../document.js";
import { type Renderer, TOOL_NAME } from "../renderer.js";
import { junitXml, type TestCase } from "./junit-xml.js";

const OUTCOMES: Record<GateSummary["status"], TestCase["outcome"]> = {
  PASS: "passed",
  FAIL: "failure",
  BLOCKED: "error",
  MISSING: "error",
  WAIVED: "skipped",
  NOT_APPLICABLE: "skipped",
};

export const renderJunit: Renderer = ({ verdict }) => {
  const suites = [
    { name: `${TOOL_NAME}.verdict`, cases: [verdictCase(verdict)] },
    { name: `${TOOL_NAME}.gates`, cases: verdict.gates.map(gateCase) },
    { name: `${TOOL_NAME}.findings`, cases: annotationsOf(verdict).map(annotationCase) },
  ];
  return junitXml(
    TOOL_NAME,
    suites.filter(({ cases }) => cases.length > 0),
  );
};

function verdictCase({ verdict, reasons, caveats, next_steps, run_id }: Verdict): TestCase {
  return {
    name: "The change may ship",
    outcome: OUTCOMES[verdict],
    message: `The verdict of ${run_id ?? "the run"} is ${verdict}.`,
    details: [...reasons, ...caveats.map(({ message }) => `Caveat: ${message}`), ...next_steps].join("\n"),
  };
}

function gateCase({ name, status, summary, output_tail }: GateSummary): TestCase {
  const message = summary ? `${status}: ${summary}` : status;
  return { name, outcome: OUTCOMES[status], message, details: output_tail };
}

function annotationCase(annotation: Annotation): TestCase {
  const { id, gate, title, status, severity, effect, settled, details, listings, file, line } = annotation;
  const place = file === null ? "the whole change" : fileAndLine(file, line);
  return {
    name: `${gate === null ? "" : `${gate} `}${id}: ${title}`,
    outcome: settled === null ? OUTCOMES[effect ?? "PASS"] : "skipped",
    message: settled ?? `[${status}] ${severity}, ${place}`,
    details: [...details, ...listings.flatMap(({ caption, text }) => [oneLine(caption), text])].join("\n"),
    ...(file !== null && { file }),
  };
}
