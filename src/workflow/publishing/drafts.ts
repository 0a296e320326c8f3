// Turns a run into the text of its comments, with no secret in it.
import { type Annotation, annotationsOf } from "../../reports/annotations.js";
import { type CommentDocument, renderComment } from "../../reports/comments/body.js";
import { threadComment } from "../../reports/comments/thread.js";
import type { ReportedRun } from "../../reports/renderer.js";
import { type Redact, redactDeep } from "../../system/secrets/redact.js";
import type { Position, Topic } from "./plan.js";

export async function draftTopics(
  { verdict, records }: ReportedRun,
  positionOf: (annotation: Annotation) => Position | null,
  redact: Redact,
): Promise<Topic[]> {
  const annotations = annotationsOf(verdict, records).filter(
    ({ severity, effect }) => severity !== "info" || effect !== null,
  );
  const topics = annotations.map(async (annotation) => ({
    id: annotation.id,
    key: annotation.fingerprint,
    text: await draft(threadComment(annotation), redact),
    isSettled: annotation.settled !== null,
    position: positionOf(annotation),
  }));
  return Promise.all(topics);
}

/**
 * Redacts the final words, just before they are clipped and escaped. Afterwards a secret could be cut in two or have
 * a backslash in it, and a redaction could take away the backtick that keeps some text from being markup.
 */
export async function draft(document: CommentDocument, redact: Redact): Promise<string> {
  const copy = structuredClone(document);
  const blocks = [...copy.lead, ...copy.folds.flatMap(({ entries }) => entries.flat())];
  const texts = await redactDeep(
    blocks.map(({ text }) => text),
    redact,
  );
  for (const [at, block] of blocks.entries()) block.text = texts[at] ?? "";
  return renderComment(copy);
}
