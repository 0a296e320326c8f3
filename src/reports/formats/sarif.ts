// SARIF 2.1.0, within what GitHub's code scanning takes in.
import type { Log, ReportingDescriptor, Result } from "sarif";
import manifest from "../../../package.json" with { type: "json" };
import { sortedSet } from "../../domain/basics.js";
import { inertJson, type Renderer, TOOL_NAME } from "../renderer.js";
import { type Alert, alertsOf } from "./alerts.js";

/** GitHub keeps no more than this, and refuses the whole file at five times as many. */
const MAX_RESULTS = 5000;
const MAX_RULE_ID = 255;

export const renderSarif: Renderer = (run) => {
  const { verdict, risk, run_id, subject, caveats } = run.verdict;
  const alerts = alertsOf(run);
  const shown = alerts.slice(0, MAX_RESULTS);
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: {
          driver: { name: TOOL_NAME, version: manifest.version, rules: sortedSet(shown.map(ruleIdOf)).map(toRule) },
        },
        automationDetails: { id: `${TOOL_NAME}/` },
        results: shown.map(toResult),
        properties: {
          ...{ verdict, risk, run_id, tree: subject?.tree ?? null },
          caveats: caveats.map(({ code }) => code),
          results_left_out: alerts.length - shown.length,
        },
      },
    ],
  };
  return inertJson(log);
};

/** A scanner chose part of it, and it is shown in several places. */
function ruleIdOf({ rule }: Alert): string {
  return rule.replace(/[^\w./-]/g, "-").slice(0, MAX_RULE_ID);
}

/** No rule has a `security-severity`: GitHub would rank by that, and fail a request for a result that is settled. */
function toRule(id: string): ReportingDescriptor {
  const [source, name] = id.split(/\/(.*)/);
  const descriptions = new Map([
    ["verdict", "The change may not ship as it stands"],
    ["panel", `A finding of the ${name} seat`],
  ]);
  const text = descriptions.get(source ?? "") ?? `Rule ${name} of gate ${source}`;
  return {
    id,
    shortDescription: { text },
    fullDescription: { text: `${text}.` },
    help: { text: "`adversarial-review status` says what stands against the change, and how to clear it." },
  };
}

function toResult(alert: Alert): Result {
  const { fingerprint, severity, settled, message, file, line } = alert;
  return {
    ruleId: ruleIdOf(alert),
    level: levelOf(alert),
    message: { text: plainMessage(message) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: file.toWellFormed().split("/").map(encodeURIComponent).join("/") },
          region: { startLine: line, startColumn: 1, endLine: line, endColumn: 1 },
        },
      },
    ],
    partialFingerprints: { primaryLocationLineHash: fingerprint },
    // The standard wants this list on every result or on none.
    suppressions: settled === null ? [] : [{ kind: "external", status: "accepted", justification: settled }],
    properties: { severity },
  };
}

function levelOf({ effect, settled, severity }: Alert): Result.level {
  if (effect) return "error";
  return settled !== null || severity === "low" || severity === "info" ? "note" : "warning";
}

/**
 * Even in a plain message, braces are placeholders and `[text](target)` is a link. GitHub also repeats the message in
 * a comment, so a word joiner breaks each tag and mention.
 */
function plainMessage(text: string): string {
  return text.replace(/[{}]/g, "$&$&").replace(/\](?=[(:])|<(?=[a-z/!])|@(?=\w)/gi, "$&\u2060");
}
