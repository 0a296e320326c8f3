// One run as a page, for a reader who has neither the program nor the repository.

import type { ShownRun } from "../../renderer.js";
import { TOOL_NAME } from "../../renderer.js";
import type { Content } from "../markup.js";
import { page, type Section, sections } from "../page.js";
import { sentences } from "../parts.js";
import { costSection } from "./cost.js";
import { coverageSection } from "./coverage.js";
import { findingsSection } from "./findings.js";
import { gatesSection } from "./gates.js";
import { panelSection } from "./panel.js";
import { subjectSection, verifySection } from "./provenance.js";
import { RUN_STYLE } from "./style.js";
import { summary } from "./summary.js";

/** A section that gives nothing is left out. */
const SECTIONS: Record<string, (run: ShownRun) => Content> = {
  Findings: findingsSection,
  Gates: gatesSection,
  Panel: panelSection,
  Coverage: coverageSection,
  Cost: costSection,
  Notes: ({ verdict }) => sentences(verdict.notes),
  Subject: subjectSection,
  Verify: verifySection,
};

export function renderRunPage(run: ShownRun): string {
  const { verdict, kind, run_id } = run.verdict;
  const parts = Object.entries(SECTIONS).map(
    ([heading, render]): Section => [heading.toLowerCase(), heading, render(run)],
  );
  return page({
    title: `${verdict}: ${kind} ${run_id ?? "with no name"} · ${TOOL_NAME}`,
    style: RUN_STYLE,
    body: [summary(run), sections(parts)],
  });
}
