// The parts of which the demo, the packs and `eval --scripted` make their answers.
import { isHigh } from "../domain/findings.js";
import type { ReportedFinding } from "../domain/replies.js";

const UPHELD = { position: "corroborate", evidence: "A scripted seat upholds every finding.", quote: "" };

export function scriptedFinding(
  given: Pick<ReportedFinding, "title" | "severity" | "file"> & Partial<ReportedFinding>,
  index: number,
): ReportedFinding {
  return {
    id: String(index + 1),
    confidence: 0.9,
    line: 0,
    quote: "",
    evidence: given.title,
    scenario: given.title,
    reproduction: [],
    fix: "",
    regression_test: "",
    release_blocking: isHigh(given.severity),
    ...given,
  };
}

/** The answer to a rebuttal round or a fix check. By default it upholds every finding. */
export function scriptedResponses(findingIds: readonly string[], stanceOn = (_id: string) => UPHELD): object {
  return { responses: findingIds.map((finding_id) => ({ finding_id, ...stanceOn(finding_id) })) };
}
