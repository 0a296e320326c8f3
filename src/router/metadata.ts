// What OpenRouter says that it did to a prompt on the way to the model.
import { fieldsOf, textOf } from "../domain/basics.js";
import type { ChatResult } from "../domain/chat.js";

/** Asks for `openrouter_metadata`. Other servers ignore it, and a gateway in front of OpenRouter may pass it on. */
export const METADATA_HEADER = { "X-OpenRouter-Metadata": "enabled" };

const COMPRESSED =
  "The router compressed the prompt, so the model did not read all of it. Turn off context compression in the account's plugin settings.";
const REDACTED =
  "A guardrail of the router redacted the prompt, so the model read altered code. Use a key whose guardrails flag or block, but do not redact.";

/** Says so if the answer shows that the model read something other than what was sent. */
export function alteration(body: unknown): ChatResult["altered"] {
  const { pipeline } = fieldsOf(fieldsOf(body).openrouter_metadata);
  const stages = Array.isArray(pipeline) ? pipeline.map(fieldsOf) : [];
  if (stages.some(isRedaction)) return { outcome: "redacted", detail: REDACTED };
  // Compression that found nothing to do is not listed.
  if (stages.some(({ type }) => type === "context_compression")) return { outcome: "too_long", detail: COMPRESSED };
  return undefined;
}

/** A guardrail is listed whenever it ran. `data` is free-form, so the summary is the fallback. */
function isRedaction({ type, data, summary }: Record<string, unknown>): boolean {
  return type === "guardrail" && /\bredact/i.test(textOf(fieldsOf(data).action) ?? textOf(summary) ?? "");
}
