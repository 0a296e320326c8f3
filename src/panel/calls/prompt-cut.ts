// A server may cut a prompt and answer as if the model had read it all. Ollama does so by default.
import { sum } from "../../domain/basics.js";
import type { ChatResult } from "../../domain/chat.js";
import type { Prompt } from "../desk.js";
import { SYSTEM_PROMPT } from "../prompts/system.js";

/** Tokenizers split text about like this before they look anything up: a word with one mark, a number, some marks. */
const PIECE = /[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{N}]+/gu;
/** Both leave room for a tokenizer that joins pieces. */
const FEWEST_TOKENS_A_PIECE = 0.8;
const MOST_BYTES_A_TOKEN = 5;

const CURE = "Raise its context window (for Ollama, OLLAMA_CONTEXT_LENGTH), or pin another model.";

/** Says so if the server counted fewer tokens than the prompt can have had. */
export function promptCut<T>({ reviewer, material, task }: Prompt<T>, { usage }: ChatResult): string | null {
  const counted = usage?.prompt_tokens;
  // A server that does not count says 0.
  if (!counted) return null;
  const gave = `The server gave ${reviewer.model} only ${counted} tokens`;
  const parts = [SYSTEM_PROMPT, material.text, task];
  const byLength = Math.floor(sum(parts.map((part) => Buffer.byteLength(part))) / MOST_BYTES_A_TOKEN);
  // Counting pieces is slow, and can only lower the bound.
  const fewest = counted >= byLength ? byLength : Math.min(byLength, fewestByPieces(parts.join("")));
  if (counted < fewest) return `${gave} of a prompt of at least ${fewest}. ${CURE}`;
  // OpenRouter, known by its list of parameters, reports its cuts.
  const fillsWindow = reviewer.parameters === null && isUsualWindow(counted);
  return fillsWindow ? `${gave}, the size of a whole window, so it seems to have cut the prompt. ${CURE}` : null;
}

/** A slight cut shows only in leaving a round number. About one whole prompt in 4,000 has such a count by chance. */
function isUsualWindow(tokens: number): boolean {
  return tokens === 2048 || tokens === 4096 || tokens % 8192 === 0 || tokens % 8000 === 0;
}

/** On real diffs this is 50 to 71% of what OpenAI's tokenizers count. Padding adds bytes, but no pieces. */
function fewestByPieces(text: string): number {
  return Math.floor((text.match(PIECE)?.length ?? 0) * FEWEST_TOKENS_A_PIECE);
}
