import { type CodeLine, functionStarts, type Language, languageOf } from "../../change/functions.js";
import type { Environment } from "../../domain/basics.js";
import type { Span } from "../../domain/quotes.js";
import type { Side } from "../listing.js";
import type { Source } from "../sources.js";
import { blocksOf } from "./blocks.js";
import { isConstructor, isContainer, MAX_HEADER, nameIn } from "./names.js";

/** A function, class or the like that holds changed lines. */
export interface Definition {
  source: Source;
  language: Language;
  /** The name that its callers use. */
  name: string | undefined;
  /** Its lines in the new version. Null for one of the old version whose first line is gone. */
  span: Span | null;
  /** From its first changed line to its last, in the new version. */
  changed: Span;
  /** Its first line changed, and so perhaps the way to call it. */
  isRedeclared: boolean;
  /** Its first line. */
  header: string;
}

const MAX_LINES_PER_SIDE = 400;
const MAX_DEPTH = 12;

interface Header extends CodeLine {
  span: Span;
}

/** A changed line, with the first lines of the blocks around it, from the innermost out. */
interface Place {
  source: Source;
  side: Side;
  line: number;
  /** Where it is, or was, in the new version. */
  at: number;
  headers: Header[];
}

/** The innermost definition around each changed line, and those that lost their first line. */
export async function changedDefinitions(sources: readonly Source[], env: Environment): Promise<Definition[]> {
  const places = sources.flatMap((source) => [...placesIn(source, "new"), ...placesIn(source, "old")]);
  const starts = await functionStarts([...new Set(places.flatMap(({ headers }) => headers))], env);
  const definitions = new Map<Header, Definition>();
  for (const { source, side, line, at, headers } of places) {
    const [header, ...outer] = headers.filter((one) => starts.has(one));
    if (!header || (side === "old" && header.span.first !== line)) continue;
    const definition = definitions.get(header) ?? {
      source,
      language: header.language,
      name: callersName(header, outer[0]),
      span: side === "new" ? header.span : null,
      changed: { first: at, last: at },
      isRedeclared: side === "old",
      header: header.text,
    };
    definition.changed.last = at;
    definitions.set(header, definition);
  }
  return [...definitions.values()];
}

function callersName(header: Header, outer: Header | undefined): string | undefined {
  const name = nameIn(header.text);
  if (!outer) return name;
  // Only the function around a local one can be called from elsewhere.
  return (name && isConstructor(name)) || !isContainer(outer.text) ? nameIn(outer.text) : name;
}

function placesIn(source: Source, side: Side): Place[] {
  const language = languageOf(source.path);
  const changed = changedLines(source, side);
  if (!language || changed.length === 0) return [];
  const lines = side === "new" ? source.after : source.before;
  const blocks = blocksOf(lines);
  const known = new Map<number, Header>();
  const headerOf = (span: Span): Header => {
    const header = known.get(span.first) ?? { language, span, text: lines[span.first - 1]?.slice(0, MAX_HEADER) ?? "" };
    known.set(span.first, header);
    return header;
  };
  return changed.map(({ line, at, isGap }) => {
    const around = blocks.around(line).filter(({ first }) => !isGap || first < line);
    // A statement on one line is no function that anybody needs to see, unless other files can name it.
    const candidates = around.filter(({ first, last }, depth) => last > first || depth === around.length - 1);
    return { source, side, line, at, headers: candidates.slice(-MAX_DEPTH).map(headerOf) };
  });
}

/** Where lines were only removed, the new version has a gap, which lies before `line`. */
function changedLines({ hunks }: Source, side: Side): { line: number; at: number; isGap: boolean }[] {
  const perHunk = Math.ceil(MAX_LINES_PER_SIDE / hunks.length);
  return hunks.slice(0, MAX_LINES_PER_SIDE).flatMap(({ old_start, old_lines, new_start, new_lines }) => {
    const [start, length] = side === "new" ? [new_start, Math.max(new_lines, 1)] : [old_start, old_lines];
    const isGap = side === "new" && new_lines === 0;
    // Only the ends of a long hunk can lie in a function that reaches beyond it.
    return Array.from({ length: Math.min(length, perHunk + 1) }, (_, step) => {
      const line = step === perHunk ? start + length - 1 : start + step;
      return { line, at: side === "new" ? line : new_start, isGap };
    });
  });
}
