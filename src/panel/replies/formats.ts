import { isBlank, isObject } from "../../domain/basics.js";
import { blocks } from "../../domain/findings.js";
import {
  type ConcurrenceReply,
  concurrenceSchema,
  type ProofCheckReply,
  type ProofReply,
  proofCheckReplySchema,
  proofReplySchema,
  type Rebuttal,
  type Review,
  rebuttalSchema,
  rebuttalSchemaWith,
  reviewSchema,
} from "../../domain/replies.js";
import { choice } from "../../domain/schema.js";
import { salvageReview } from "./salvage.js";

export interface ReplyFormat<T> {
  name: "review" | "rebuttal" | "concurrence" | "proof" | "proof_check";
  schema: object;
  /** What the request asks for, where that is narrower than `schema`. `faults` checks the difference. */
  asked?: object;
  /** An object with this key is an attempt at an answer. */
  answerKey: string;
  /** What is wrong with an answer that fits the schema. */
  faults(answer: T): string[];
  /** Whether the text around an answer says something that the answer does not. */
  contradicts?(answer: T, around: string): boolean;
}

/** What a model writes where a schema demands text and it has none. */
const FILLERS = ["", "none", "nothing", "na", "null", "string", "todo"];

function saysNothing(text: string): boolean {
  return FILLERS.includes(text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ""));
}

export const REVIEW_FORMAT: ReplyFormat<Review> = {
  name: "review",
  schema: reviewSchema,
  answerKey: "findings",
  faults: ({ areas_reviewed, summary, findings }) => [
    ...(areas_reviewed.every(saysNothing) ? ['"areas_reviewed" says that nothing was reviewed.'] : []),
    ...(findings.length === 0 && saysNothing(summary) ? ['"summary" is empty.'] : []),
  ],
  contradicts: ({ findings }, around) => !findings.some(blocks) && salvageReview(around) !== null,
};

export function rebuttalFormat(findingIds: readonly string[]): ReplyFormat<Rebuttal> {
  return {
    name: "rebuttal",
    schema: rebuttalSchema,
    asked: rebuttalSchemaWith(choice(findingIds)),
    answerKey: "responses",
    faults({ responses }) {
      const answered = responses.map(({ finding_id }) => finding_id);
      const isOneEach = answered.length === findingIds.length && findingIds.every((id) => answered.includes(id));
      return isOneEach ? [] : [`"responses" must hold exactly one response to each of ${findingIds.join(", ")}.`];
    },
  };
}

const unreasoned = ({ reasoning }: { reasoning: string }): string[] =>
  isBlank(reasoning) ? ['"reasoning" is empty.'] : [];

export const CONCURRENCE_FORMAT: ReplyFormat<ConcurrenceReply> = {
  name: "concurrence",
  schema: concurrenceSchema,
  answerKey: "agrees_false_positive",
  faults: unreasoned,
};

export const PROOF_FORMAT: ReplyFormat<ProofReply> = {
  name: "proof",
  schema: proofReplySchema,
  answerKey: "test_source",
  faults: () => [],
};

export const PROOF_CHECK_FORMAT: ReplyFormat<ProofCheckReply> = {
  name: "proof_check",
  schema: proofCheckReplySchema,
  answerKey: "proves_fault",
  faults: unreasoned,
};

/** The subset of a schema that every provider accepts: every field required, and no bounds. */
export function portable(schema: unknown): unknown {
  if (!isObject(schema)) return schema;
  const { minimum: _minimum, maximum: _maximum, minItems: _minItems, items, properties, ...rest } = schema;
  if (items) return { ...rest, items: portable(items) };
  if (!isObject(properties)) return rest;
  const fields = Object.entries(properties).map(([name, field]) => [name, portable(field)]);
  return { ...rest, properties: Object.fromEntries(fields), required: Object.keys(properties) };
}
