// Whether a seat's "fixed" rests on an edit. Without this, any commit at all would be another throw of the dice.
import { isBlank } from "../../domain/basics.js";
import type { Hunk } from "../../domain/change.js";
import { fileNameOf } from "../../domain/paths.js";
import { Haystack, hasSubstance, quoteLines } from "../../domain/quotes.js";
import type { Finding, Response } from "../../domain/records/findings.js";
import type { CodeChecks } from "../desk.js";

/** One edit made since a finding was raised. */
export interface Edit {
  /** The file's present name, then its old one if it has moved. */
  paths: [string, ...string[]];
  /** Null if only the file's name or mode changed. */
  hunk: Hunk | null;
  added: string[];
  /** False if it touches nothing but comments and blank lines. */
  changesCode: boolean;
  /** Whether this line of the file looked like a comment before the edits. A query in triple quotes does. */
  wasComment(line: number): boolean;
}

type Claim = Pick<Response, "quote" | "evidence">;

/** An edit within this many lines of a fault may cure it, whatever the seat quotes. */
const NEAR_LINES = 10;

export async function isCredible(claim: Claim, finding: Finding, edits: Edit[], code: CodeChecks): Promise<boolean> {
  const isLive = async (cited: Claim): Promise<boolean> => (await code.findCitation(cited, finding.file)) !== null;
  if (await isLive({ quote: finding.quote, evidence: "" })) {
    if (!isBlank(claim.quote) && !(await isLive(claim))) return false;
  } else if (await isGone(finding, code)) {
    return true;
  }
  return edits
    .filter((edit) => edit.changesCode || mayBeComment(finding, edit))
    .some((edit) => isAtFault(edit, finding) || isPointedAt(edit, claim, finding));
}

/** An edit to comments can cure only a fault that may itself be one. */
function mayBeComment(finding: Finding, { paths, wasComment }: Edit): boolean {
  const { kind, file, line } = finding;
  return kind !== "defect" || (isOnNewSide(finding) && paths.includes(file) && wasComment(line));
}

/** The finding quoted lines of the change's new side, and none of them is there now. */
async function isGone(finding: Finding, code: CodeChecks): Promise<boolean> {
  return isOnNewSide(finding) && !isOnNewSide(await code.ground(finding, ""));
}

function isOnNewSide({ anchor: { place, side } }: Pick<Finding, "anchor">): boolean {
  return side === "new" && (place === "changed" || place === "unchanged");
}

function isAtFault({ paths, hunk, added }: Edit, { file, line, quote, anchor }: Finding): boolean {
  if (file === "") return hunk !== null && hunk.old_lines > 0;
  if (!paths.includes(file)) return false;
  if (hunk === null || line < 1) return true;
  const restoresCode = anchor.side === "old" && holdsLineOf(quote, added);
  return restoresCode || (line >= hunk.old_start - NEAR_LINES && line < hunk.old_start + hunk.old_lines + NEAR_LINES);
}

/** A deletion leaves nothing to quote, so naming its file is enough. */
function isPointedAt({ paths, added }: Edit, { quote, evidence }: Claim, { file }: Finding): boolean {
  if (added.length > 0) return holdsLineOf(quote, added);
  return paths.some((path) => evidence.includes(fileNameOf(path)) || (path === file && isBlank(quote)));
}

function holdsLineOf(quote: string, lines: readonly string[]): boolean {
  const haystack = new Haystack(lines);
  return quoteLines(quote).some((line) => hasSubstance(line) && haystack.find(line).length > 0);
}
