// Pull requests with review comments, one to a line, in the fields of AACR-Bench with a `diff` added.
import { basename } from "node:path";
import type { FromSchema } from "json-schema-to-ts";
import { ReviewError } from "../../domain/errors.js";
import { boolean, list, nonBlank, object, string } from "../../domain/schema.js";
import { findWord } from "../../policy/spelling.js";
import { GAP, readDiff, rebuildFiles } from "../diff.js";
import { type ChangedFiles, innerPath } from "../files.js";
import { type JsonLine, readJsonLines } from "../json-lines.js";
import type { Case, Label, Source } from "./cases.js";

const lineNumber = { type: "integer", minimum: 1 } as const;

const commentSchema = {
  ...object(
    { path: nonBlank, from_line: lineNumber, to_line: lineNumber },
    { side: string, note: string, category: string, valid: boolean },
  ),
  additionalProperties: true,
} as const;

const rowSchema = {
  ...object({ pr: nonBlank, diff: nonBlank, comments: list(commentSchema) }),
  additionalProperties: true,
} as const;
type Row = FromSchema<typeof rowSchema>;

/** Seats are told to leave style alone, so such a comment is no defect that they missed. */
const STYLE = /maintainability|readability/i;

const DESCRIPTION =
  `Only a diff of this change is at hand. In each file, "${GAP}" and the blank lines after it stand for code ` +
  "that exists and is not shown. Files may go on past their last line, and the project has other files.";

export function jsonlSource(text: string, file: string): Source {
  const cases = new Map<string, Case>();
  for (const line of readJsonLines<Row>(text, file, () => rowSchema)) {
    const one = caseOf(line);
    if (cases.has(one.id)) line.refuse(`"pr" is that of an earlier line.`);
    cases.set(one.id, one);
  }
  if (cases.size === 0) throw new ReviewError("usage", `${file} is empty. Give it one pull request to a line.`);
  const notes = [
    `The labels are the work of those who made ${basename(file)}: its accepted comments, less those on style. ` +
      "Where they come from AACR-Bench (alibaba/aacr-bench, Apache-2.0), credit its authors and annotators.",
    "No change here is labelled sound, so there is no false-block rate. The seats see only what each diff shows.",
  ];
  return { kind: "jsonl", name: basename(file), notes, cases: [...cases.values()] };
}

type Refuse = JsonLine<Row>["refuse"];

function caseOf({ value: { pr, diff, comments }, refuse }: JsonLine<Row>): Case {
  const id = pr.trim().replace(/^https?:\/\/[^/]+\//, "");
  const files = filesIn(diff, (fault) => refuse(`"diff" cannot be used: ${fault}`));
  const labels = comments
    .filter(({ valid = true, category = "" }) => valid && !STYLE.test(category))
    .map((comment) => labelOf(comment, refuse));
  return {
    id,
    group: id,
    truth: labels.length > 0 ? "defective" : "unlabelled",
    labels,
    fixture: { name: id, ...files, message: "Apply the pull request", description: DESCRIPTION },
  };
}

function filesIn(diff: string, refuse: Refuse): ChangedFiles {
  // Under any other prefix, no path would be that of a label.
  if (!/^diff --git "?a\//m.test(diff)) refuse('no line starts with "diff --git a/".');
  // A binary file, a change of mode and a bare rename show no text to review.
  const withText = readDiff(diff, refuse).filter(({ hunks }) => hunks.length > 0);
  return rebuildFiles(withText, refuse);
}

function labelOf(
  { path, side = "right", from_line, to_line, note = "" }: Row["comments"][number],
  refuse: Refuse,
): Label {
  const half =
    findWord(side, ["left", "right"]) ?? refuse(`"side" must be left or right, not ${JSON.stringify(side)}.`);
  return {
    file: innerPath(path.trim()) ?? refuse(`"path" is ${JSON.stringify(path)}, which leaves the project.`),
    side: half === "left" ? "old" : "new",
    lines: [Math.min(from_line, to_line), Math.max(from_line, to_line)],
    why: note,
  };
}
