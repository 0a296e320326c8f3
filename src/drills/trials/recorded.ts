import { CALL_FAULTS } from "../../domain/chat.js";
import { callSchema } from "../../domain/records/calls.js";
import { panelPlanSchema } from "../../domain/records/plan.js";
import {
  boolean,
  choice,
  integer,
  list,
  nullable,
  nullableNumber,
  nullableString,
  object,
  string,
  strings,
} from "../../domain/schema.js";
import { describeSlot, offlineSource, questionOf, type ReplySource } from "./source.js";
import { Halt, type Recording } from "./trial.js";

const { phase, role } = callSchema.properties;

const replySchema = object(
  {
    content: string,
    truncated: boolean,
    servedModel: nullableString,
    provider: nullableString,
    usage: callSchema.properties.usage,
    fault: nullable(object({ kind: choice(CALL_FAULTS), message: string, retryAfterMs: nullableNumber })),
  },
  {
    toolCalls: list(object({ id: string, name: string, arguments: string })),
    reasoning: { type: "object" },
    altered: object({ outcome: choice(["too_long", "redacted"]), detail: string }),
  },
);

const exchangeSchema = object(
  { phase, role, topic: string, findingIds: strings, shard: integer, attempt: integer, reply: nullable(replySchema) },
  { request: { type: "object" } },
);

/** Checks a `Recording` that is read back from a file. */
export const recordingSchema: object = object({ panel: nullable(panelPlanSchema), exchanges: list(exchangeSchema) });

/** Replays by slot, since no two prompts have the same bytes. It has no way to the network. */
export function recordedSource(recordings: ReadonlyMap<string, Recording>): ReplySource {
  const missing = (what: string, key: string): Halt =>
    new Halt({ cause: "other", message: `No ${what} is recorded in trial ${key}. Record it again, live.` });

  const source = offlineSource(async ({ key, slot }) => {
    const question = questionOf(slot);
    const exchanges = recordings.get(key)?.exchanges ?? [];
    const reply = exchanges.find((one) => one.attempt === slot.attempt && questionOf(one) === question)?.reply;
    if (!reply) throw missing(`reply for ${describeSlot(slot)} (attempt ${slot.attempt})`, key);
    return reply;
  });
  return {
    ...source,
    panelOf(key) {
      const panel = recordings.get(key)?.panel;
      if (!panel) throw missing("panel", key);
      return panel;
    },
  };
}
