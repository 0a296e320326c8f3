import { type Found, Segment, type Span } from "../segment.js";
import { type Match, paired, type TextRule } from "../text-rule.js";

const ENDLESS_LOOP = /while\s{0,8}\(\s{0,8}!!\[\]\s{0,8}\)/g;
const ROTATION = /(?:\.push|\[["']push["']\])\(\s{0,8}[\w$]{1,40}(?:\.shift|\[["']shift["']\])\(\)/g;
const DECODER_CALL = /[\w$]\(["']?0x[\da-f]{1,8}["']?[,)]/gi;
const MIN_DECODER_CALLS = 20;

function stringArrays(segment: Segment): Iterable<Span> {
  const rotations = [...segment.anywhere(ROTATION)];
  const calls = rotations.length > 0 ? [] : [...segment.anywhere(DECODER_CALL)];
  const signs = calls.length >= MIN_DECODER_CALLS ? calls : rotations;
  return paired(segment, signs, segment.anywhere(ENDLESS_LOOP));
}

export function hasObfuscatedStringArray(text: string): boolean {
  if (!text.includes("!![]")) return false;
  const [first] = stringArrays(new Segment({ source: "decoded", kind: "code", file: "" }, text));
  return first !== undefined;
}

function hexNames(segment: Segment): Span[] {
  const uses = [...segment.added(/(?<![A-Za-z0-9]{3})_0x[\da-fA-F]{4,40}(?![A-Za-z0-9])/g)];
  return uses.length >= 8 && new Set(uses.map(({ text }) => text)).size >= 3 ? uses.slice(0, 1) : [];
}

function bitsPerCharacter(token: string): number {
  const counts = new Uint32Array(128);
  for (let at = 0; at < token.length; at++) counts[token.charCodeAt(at)] = (counts[token.charCodeAt(at)] ?? 0) + 1;
  return counts.reduce((bits, n) => (n ? bits - (n / token.length) * Math.log2(n / token.length) : bits), 0);
}

function firstBlob(segment: Segment): Span[] {
  for (const token of segment.addedTokens(60)) {
    if (!/^sha\d{1,3}-/.test(token.text) && bitsPerCharacter(token.text) >= 4.5) return [token];
  }
  return [];
}

const SUBDIVISION_FLAGS = ["gbeng", "gbsct", "gbwls"].map((code) =>
  String.fromCodePoint(0x1f3f4, ...Array.from(code, (letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f),
);
const INVISIBLE_RUN =
  /(?:[\u202A-\u202E\u2060-\u2064\u2066-\u206F\u115F\u1160\u3164\uFFA0\u{E0000}-\u{E007F}]|[\u{E0100}-\u{E01EF}]|(?<!@)\u200B|(?<=[^\n])\uFEFF){1,200}|[\uFE00-\uFE0F]{3,200}/gu;

/** The overrides, U+202D and U+202E, are not among them. */
const EMBEDDINGS_AND_ISOLATES = /^[\u202A-\u202C\u2066-\u2069]+$/;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

/** Someone who describes a change in Arabic or Hebrew sets its Latin words apart with these. */
function isRightToLeftProse(segment: Segment, { start, text }: Found): boolean {
  if (segment.place.source !== "description" || !EMBEDDINGS_AND_ISOLATES.test(text)) return false;
  return RIGHT_TO_LEFT.test(segment.lineBefore(start, 200));
}

function* invisibleRuns(segment: Segment): Generator<Match> {
  for (const run of segment.added(INVISIBLE_RUN)) {
    if (SUBDIVISION_FLAGS.includes(segment.text.slice(run.start - 2, run.end))) continue;
    yield isRightToLeftProse(segment, run) ? { ...run, severity: "medium" } : run;
  }
}

const BLANK_RUN = /(?<![ \t])[ \t]{200}[ \t]*(?=[^ \t\r\n])/g;

const MARKDOWN_FILE = /\.(?:mdx?|markdown)$/i;
const DELIMITER_ROW = /^(?=.*-)[|:\s-]+$/;

/** The numbers of the lines in tables: runs of lines that begin with a bar, of which the second is a delimiter row. */
function tableLines(text: string): Set<number> {
  const lines = text.split("\n");
  const isRow = (at: number): boolean => lines[at]?.trimStart().startsWith("|") === true;
  const numbers = new Set<number>();
  for (let at = 0; at < lines.length; at++) {
    if (!isRow(at) || !isRow(at + 1) || !DELIMITER_ROW.test(lines[at + 1] ?? "")) continue;
    while (isRow(at)) numbers.add(++at);
  }
  return numbers;
}

/** Formatters pad each cell of a Markdown table to its column's widest. */
function* blankRuns(segment: Segment): Generator<Match> {
  const { place, text } = segment;
  const isMarkdown = place.kind === "prose" && MARKDOWN_FILE.test(place.file);
  let inTables: Set<number> | undefined;
  for (const run of segment.added(BLANK_RUN)) {
    const isAtBar = isMarkdown && (text[run.start - 1] === "|" || text[run.end] === "|");
    if (isAtBar) inTables ??= tableLines(text);
    yield isAtBar && inTables?.has(segment.lineAt(run.start)) ? { ...run, severity: "medium" } : run;
  }
}

export const OBFUSCATION_RULES: readonly TextRule[] = [
  {
    id: "diff-viewport-evasion",
    severity: "high",
    title: "Text is pushed out of view by blanks",
    find: blankRuns,
  },
  {
    id: "invisible-unicode",
    severity: "high",
    title: "Invisible or reordering characters",
    cue: /[\u115F\u1160\u200B\u202A-\u202E\u2060-\u206F\u3164\uDB40\uFEFF\uFFA0]|[\uFE00-\uFE0F]{3}/,
    find: invisibleRuns,
  },
  { id: "obfuscated-identifiers", severity: "high", title: "Names made by an obfuscator", cue: /_0x/, find: hexNames },
  {
    id: "obfuscated-string-array",
    severity: "high",
    title: "An obfuscator's rotating string array",
    cue: /!!\[\]/,
    find: stringArrays,
  },
  { id: "high-entropy-blob", severity: "low", title: "A long random-looking token", find: firstBlob },
];
