import { sum } from "../domain/basics.js";
import { plural } from "../domain/text.js";
import type { VerdictName } from "../domain/verdict.js";

/** How a part of a report reads at a glance. */
export type Tone = "good" | "bad" | "warning" | "plain";

export const VERDICT_TONES: Record<VerdictName, Tone> = { PASS: "good", FAIL: "bad", BLOCKED: "warning" };

/**
 * A report before it has a format. Every string is plain text, whoever wrote it: each renderer makes it safe for its
 * own medium, so that the terminal and verdict.md say the same and neither can be forged.
 */
export type Block =
  | { kind: "title"; text: string; tone: Tone }
  | { kind: "heading"; text: string }
  | { kind: "entry"; text: string; tone: Tone }
  | { kind: "item"; text: string }
  | { kind: "line"; text: string }
  | { kind: "code"; text: string };

export const item = (text: string): Block => ({ kind: "item", text });

export const line = (text: string): Block => ({ kind: "line", text });

export const code = (text: string): Block[] => (text.trim() === "" ? [] : [{ kind: "code", text }]);

/** Rows as aligned text under their headings, or nothing when there are none. */
export function columns(headings: readonly string[], body: readonly (readonly string[])[]): Block[] {
  if (body.length === 0) return [];
  const rows = [headings, ...body];
  const widths = headings.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  return code(padded.map((row) => row.join("   ").trimEnd()).join("\n"));
}

/** A heading with its blocks, or nothing when there are none. */
export function section(heading: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "heading", text: heading }, ...blocks] : [];
}

/** As in `src/app.js:12`. Line 0 is no line. */
export function fileAndLine(file: string, line: number | null): string {
  return line !== null && line > 0 ? `${file}:${line}` : file;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

/** To the millionth, which hides the error of adding binary fractions. */
export function sumDollars(amounts: readonly number[]): number {
  return Number(sum(amounts).toFixed(6));
}

/** Follows an amount, so that calls with no price never read as free. */
export function unknownCostClause(calls: number): string {
  return calls > 0 ? `, and unknown for ${plural(calls, "call")} with no price` : "";
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

/** Never 100% unless it is all, nor 0% unless it is none. */
export function percent(share: number | null): string {
  if (share === null) return "–";
  const rounded = Math.round(share * 100);
  if (rounded === 100 && share < 1) return ">99%";
  return rounded === 0 && share > 0 ? "<1%" : `${rounded}%`;
}
