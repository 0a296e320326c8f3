// Reads the answer to a chat request, keeping whatever text and bill came with a fault.
import { randomUUID } from "node:crypto";
import { fieldsOf, isBlank, textOf } from "../domain/basics.js";
import type { ChatResult, ToolCall } from "../domain/chat.js";
import type { Answer } from "./answer.js";
import { answerFault, errorTypeOf, type Fault, fault, quote, reportedFault } from "./faults.js";
import { alteration } from "./metadata.js";
import { usageOf } from "./usage.js";

export function readCompletion(answer: Answer, key: string | null): ChatResult {
  const { choices, model, provider, error } = fieldsOf(answer.body);
  const choice = fieldsOf(Array.isArray(choices) ? choices[0] : undefined);
  const message = fieldsOf(choice.message);
  const content = contentOf(message.content);
  const toolCalls = toolCallsOf(message.tool_calls);
  const isEmpty = isBlank(content) && toolCalls.length === 0;
  const altered = alteration(answer.body);
  // OpenRouter can report the token limit as an error. The cure is still more room, not another model.
  const metLimit = errorTypeOf(error ?? choice.error) === "max_tokens_exceeded";
  return {
    content,
    truncated: metLimit || choice.finish_reason === "length",
    servedModel: textOf(model),
    provider: textOf(provider),
    usage: usageOf(answer),
    ...(toolCalls.length > 0 && { toolCalls, reasoning: reasoningOf(message) }),
    ...(altered && { altered }),
    fault: metLimit ? null : (answerFault(answer, key) ?? choiceFault(choice, isEmpty, answer, key)),
  };
}

/** Some servers give no id, or the arguments as an object. Mistral takes only ids of nine letters and digits. */
function toolCallsOf(calls: unknown): ToolCall[] {
  return (Array.isArray(calls) ? calls : []).map(fieldsOf).map((call) => {
    const { name, arguments: given } = fieldsOf(call.function);
    return {
      id: textOf(call.id) ?? randomUUID().replaceAll("-", "").slice(0, 9),
      name: (textOf(name) ?? "unnamed").toWellFormed(),
      arguments: typeof given === "string" ? given.toWellFormed() : JSON.stringify(given ?? {}),
    };
  });
}

/** The details hold the plain text too, with any signature. */
function reasoningOf({ reasoning_details, reasoning }: Record<string, unknown>): Record<string, unknown> {
  if (Array.isArray(reasoning_details) && reasoning_details.length > 0) return { reasoning_details };
  return textOf(reasoning) ? { reasoning } : {};
}

/** Parts of other types, such as a model's thinking, are not its reply. */
function contentOf(content: unknown): string {
  const parts = Array.isArray(content) ? content : [content];
  return parts
    .map((part) => (fieldsOf(part).type === "text" ? fieldsOf(part).text : part))
    .filter((text) => typeof text === "string")
    .join("");
}

function choiceFault(
  choice: Record<string, unknown>,
  isEmpty: boolean,
  answer: Answer,
  key: string | null,
): Fault | null {
  if (choice.error) return reportedFault(choice.error, answer, key);
  const refusal = textOf(fieldsOf(choice.message).refusal);
  if (refusal) return fault("unavailable", `The model refused: ${quote(refusal, key)}. Pin another model.`);
  switch (choice.finish_reason) {
    case "content_filter":
      return fault("unavailable", "The provider's content filter stopped the reply. Pin another model.");
    // The last two are vLLM's.
    case "error":
    case "abort":
    case "repetition":
      return fault("transient", "The provider failed part of the way through the reply. Try again later.");
    case "length":
      // Reasoning can use up every token. That calls for more room, not for the same request again.
      return null;
    default:
      return isEmpty ? fault("transient", "The router's answer holds no reply. Try again later.") : null;
  }
}
