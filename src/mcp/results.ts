// Some clients show a model only the text, and others only the structured content, so each stands alone.
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import type { Verdict } from "../domain/verdict.js";
import { renderMarkdown } from "../reports/markdown.js";
import { verdictDocument } from "../reports/verdict.js";
import { readText } from "../system/files.js";
import type { RoundResult } from "../workflow/audit/panel.js";
import type { Prepared } from "../workflow/audit/requests.js";

export function result(structured: object, text = JSON.stringify(structured)): CallToolResult {
  return { content: [{ type: "text", text }], structuredContent: { ...structured }, isError: false };
}

/** verdict.json, with verdict.md as the text. FAIL and BLOCKED are answers, not errors. */
export function verdictResult({ run_dir: _, ...verdict }: Verdict & { run_dir?: string }): CallToolResult {
  return result(verdict, renderMarkdown(verdictDocument(verdict)));
}

/** Prepared requests come whole, since the caller may have no way to read a file. */
export function roundResult(round: RoundResult | Prepared): CallToolResult {
  if (!("requests" in round)) return { ...result(round), isError: round.unanswered.length > 0 };
  const requests = round.requests.map((one) => ({ ...one, body: JSON.parse(readText(one.file)) }));
  return result({ ...round, requests });
}
