// The lines that a label or a finding is about.
import { quoteLines, type Span } from "../domain/quotes.js";
import type { Anchor } from "../domain/records/findings.js";
import type { Rules } from "../policy/tidy.js";

/** Reads `[12, 14]` that was written as `12-14` or `12, 14`. */
export const LINE_RANGE: Rules[string] = { text: (text) => text.split(/(?<=\d)\s*[-,]\s*/) };

/** A quote that is not in the code covers none of it, so such a finding has only its own line. */
export function quotedSpan(line: number, quote: string, place: Anchor["place"]): Span {
  const length = place === "changed" || place === "unchanged" ? quoteLines(quote).length : 1;
  return { first: line, last: line + Math.max(length, 1) - 1 };
}
