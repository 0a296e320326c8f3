// Checks what models say about code against the code.
import { Haystack, hasSubstance, quoteLines, type Span } from "../domain/quotes.js";
import type { Anchor, Response } from "../domain/records/findings.js";
import type { ReportedFinding } from "../domain/replies.js";
import { clipped } from "../domain/text.js";
import type { CodeView } from "./code-view.js";
import { isProse, withoutComments } from "./comments.js";
import { listExcerpt, type Side, touches } from "./listing.js";
import type { Source } from "./sources.js";

const EXCERPT_MARGIN = 2;
const MAX_EXCERPT_LINES = 12;
const MAX_EXCERPT_WIDTH = 300;

/** Of a quote that is not found whole, this many of the longest lines are looked for. */
const MAX_PIECES = 5;

/** Dots for left-out code, unlike those of `...rest`; or a line break that a model escaped twice. */
const CUT = /(?:\.{3}|…)(?![\w$[({])|\\n/;

interface Match {
  source: Source;
  side: Side;
  span: Span;
}

export interface Grounded {
  file: string;
  line: number;
  anchor: Anchor;
}

const haystacks = new WeakMap<readonly string[], Haystack>();

function search(source: Source, side: Side, quote: string): Match[] {
  const lines = side === "new" ? source.after : source.before;
  const haystack = haystacks.get(lines) ?? new Haystack(lines);
  haystacks.set(lines, haystack);
  return haystack.find(quote).map((span) => ({ source, side, span }));
}

/** Finds a finding's place from its quote. `sent` is all the text that its seat was given. */
export async function groundFinding(
  code: CodeView,
  { file, line, quote = "" }: Pick<ReportedFinding, "file" | "line" | "quote">,
  sent: string,
): Promise<Grounded> {
  const named = await code.open(file);
  const unanchored = (place: Anchor["place"]): Grounded => ({
    file: named?.path ?? file,
    line,
    anchor: {
      place,
      side: "new",
      code: named && line > 0 ? excerpt({ source: named, side: "new", span: { first: line, last: line } }) : "",
    },
  });
  if (!hasSubstance(quote)) return unanchored("unquoted");
  const pieces = piecesOf(quote);
  for (const sources of [named ? [named] : [], code.changed]) {
    for (const piece of pieces) {
      const match = bestMatch(sources, piece, line);
      if (match) return anchoredAt(match);
    }
  }
  const material = new Haystack(quoteLines(alikeWhenRetyped(sent)));
  return unanchored(
    pieces.some((piece) => material.find(alikeWhenRetyped(piece)).length > 0) ? "elsewhere" : "nowhere",
  );
}

/** An invented quote is evidence against its finding, so other quotation marks or a lost `;` or `,` must not make one. */
function alikeWhenRetyped(text: string): string {
  return text.replace(/\\?['"`‘’“”]|[;,]/g, "");
}

/**
 * A quote that is miscopied or shortened in one place is not invented. So the whole is tried first, then its lines,
 * then the stretches between the cuts in those.
 */
function piecesOf(quote: string): string[] {
  const longest = (texts: string[]): string[] =>
    texts
      .filter(hasSubstance)
      .sort((a, b) => b.length - a.length)
      .slice(0, MAX_PIECES);
  const lines = quoteLines(quote);
  return [...new Set([quote, ...longest(lines), ...longest(lines.flatMap((line) => line.split(CUT)))])];
}

/** Of equal text, the place meant is most likely one that the change touched, and near the line that was named. */
function bestMatch(sources: readonly Source[], quote: string, line: number): Match | undefined {
  const distance = ({ source, side, span }: Match): number =>
    Math.max(span.first - line, line - span.last, 0) +
    (touches(source, side, span) ? 0 : 2.5) +
    (side === "old" ? 0.25 : 0);
  return sources
    .flatMap((source) => [
      ...search(source, "new", quote),
      ...search(source, "old", quote).filter(({ span }) => touches(source, "old", span)),
    ])
    .sort((a, b) => distance(a) - distance(b))[0];
}

function anchoredAt(match: Match): Grounded {
  const { source, side, span } = match;
  const place = touches(source, side, span) ? "changed" : "unchanged";
  // A line of a lockfile's list of packages is no line of the file.
  const line = source.standIn?.kind === "package_list" ? 0 : span.first;
  return { file: source.path, line, anchor: { place, side, code: excerpt(match) } };
}

function excerpt({ source, side, span }: Match): string {
  const shortened = { first: span.first, last: Math.min(span.last, span.first + MAX_EXCERPT_LINES - 1) };
  return listExcerpt(source, side, shortened, EXCERPT_MARGIN)
    .split("\n")
    .map((text) => clipped(text, MAX_EXCERPT_WIDTH))
    .join("\n");
}

/**
 * Where a rebuttal's quote stands, whole, in code that the subject still has. Comments and documents only claim
 * things, so they are no evidence, unless the finding is itself about that document.
 */
export async function findCitation(
  code: CodeView,
  { quote, evidence }: Pick<Response, "quote" | "evidence">,
  findingFile: string,
): Promise<Response["citation"]> {
  if (!hasSubstance(quote)) return null;
  const named = await Promise.all([findingFile, ...(await code.mentionedIn(evidence))].map((path) => code.open(path)));
  const sources = [...new Set([...named.filter((source) => source !== null), ...code.changed])];
  const match = sources
    .filter(({ path }) => path === findingFile || !isProse(path))
    .flatMap((source) => liveMatch(source, quote) ?? [])[0];
  return match ? { file: match.source.path, line: match.span.first } : null;
}

function liveMatch(source: Source, quote: string): Match | undefined {
  const matches = search(source, "new", quote);
  if (matches.length === 0 || isProse(source.path)) return matches[0];
  const live = withoutComments(source.path, source.after);
  const quotedCode = withoutComments(source.path, quoteLines(quote)).join("\n");
  if (!hasSubstance(quotedCode)) return undefined;
  return matches.find(({ span }) => new Haystack(live.slice(span.first - 1, span.last)).find(quotedCode).length > 0);
}
