// The one comment on a request's page: the verdict, what blocks, what to do, and the rest folded.

import { plural } from "../../domain/text.js";
import { REVIEW_AGAIN, type Verdict, type VerdictName } from "../../domain/verdict.js";
import { type Annotation, annotationsOf } from "../annotations.js";
import { type Block, item, line } from "../document.js";
import { verdictDocument } from "../verdict.js";
import type { CommentDocument, Fold } from "./body.js";
import { replyAdvice } from "./thread.js";

/** How a verdict appears on a request. */
export interface Showing {
  /** BLOCKED where the run's PASS does not count. */
  name: VerdictName;
  /** Why the run says nothing of this request's code, as a sentence with the cure. */
  unfit: string | null;
  commit: string | null;
  /** The request's head, once it is no longer `commit`. */
  movedTo: string | null;
  link: string | null;
}

const MOST_REASONS = 5;
const MOST_STEPS = 3;

export const short = (commit: string): string => commit.slice(0, 7);

export function summaryComment(verdict: Verdict, showing: Showing): CommentDocument {
  const { name, unfit, commit, movedTo, link } = showing;
  const open = annotationsOf(verdict).filter(({ effect }) => effect !== null);
  const reasons = [...(unfit ? [unfit] : []), ...verdict.reasons.slice(0, MOST_REASONS)];
  const more = verdict.reasons.length - MOST_REASONS;
  const lead: Block[] = [
    { kind: "heading", text: `Adversarial review: ${name}${commit ? ` for \`${short(commit)}\`` : ""}` },
    ...(movedTo ? [line(`The request is now at \`${short(movedTo)}\`, which this run did not review.`)] : []),
    ...(name === "PASS" ? [line(passLine(verdict))] : []),
    ...part("What blocks", [...reasons, ...(more > 0 ? [`And ${more} more, below.`] : [])]),
    ...part("What to do", name === "PASS" || unfit ? [] : steps(verdict, open)),
    // Triage by comment learns from this name which run people were shown.
    line(`Run \`${verdict.run_id}\`, risk ${verdict.risk}.`),
  ];
  return { lead, folds: foldsOf(verdict, name), link };
}

/** The line beside a commit status. It holds no text of a model's or a repository's. */
export function statusLine({ reasons, run_id }: Verdict, { name, unfit }: Pick<Showing, "name" | "unfit">): string {
  const why = name === "PASS" ? "nothing blocks" : `${plural(reasons.length, "reason")} against the change`;
  return `${name}: ${unfit ? "the run does not count for this commit" : why} (${run_id})`;
}

function passLine({ caveats, signed_by }: Verdict): string {
  const remarks = [caveats.length > 0 && `Mind ${plural(caveats.length, "caveat")}, below.`, !signed_by && "Unsigned."];
  return ["Nothing blocks this change.", ...remarks].filter(Boolean).join(" ");
}

function part(title: string, sentences: string[]): Block[] {
  return sentences.length > 0 ? [{ kind: "entry", tone: "plain", text: title }, ...sentences.map(item)] : [];
}

/** A finding's own step is for a terminal, and there is one for each. Here a single piece of advice stands for all. */
function steps({ next_steps }: Verdict, open: Annotation[]): string[] {
  const ids = new Set(open.map(({ id }) => id));
  const general = next_steps.filter((step) => !step.split(" ").some((word) => ids.has(word)));
  const example = open.find(({ gate }) => gate === null) ?? open[0];
  const advice = example && replyAdvice({ ...example, id: open.length > 1 ? "ID" : example.id });
  if (!advice) return general.slice(0, MOST_STEPS);
  // The push starts the next review.
  return [
    "Fix what is reported, and push.",
    advice,
    ...general.filter((step) => step !== REVIEW_AGAIN).slice(0, MOST_STEPS),
  ];
}

/** The sections of verdict.md, less the reasons that the lead or a finding's own entry gives. */
function foldsOf(verdict: Verdict, name: VerdictName): Fold[] {
  const reasons = verdict.reasons.filter((_, at) => at >= MOST_REASONS && !verdict.reason_codes[at]?.finding);
  const folds: Fold[] = [];
  for (const block of verdictDocument({ ...verdict, verdict: name, reasons, next_steps: [] })) {
    const entries = folds.at(-1)?.entries;
    const last = entries?.at(-1);
    if (block.kind === "heading") folds.push({ title: block.text, entries: [] });
    else if (block.kind !== "entry" && last?.[0]?.kind === "entry") last.push(block);
    else entries?.push([block]);
  }
  return folds;
}
