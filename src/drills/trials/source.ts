import type { ChatRequest, ChatResult } from "../../domain/chat.js";
import type { PanelPlan } from "../../domain/records/plan.js";
import type { Purpose, Router } from "../../router/client.js";
import type { Slot } from "./trial.js";

export interface Asked {
  key: string;
  slot: Slot;
  request: ChatRequest;
  purpose: Purpose;
  signal: AbortSignal;
}

/** One way to get replies, shared by all trials. */
export interface ReplySource extends Pick<Router, "inTurn" | "close"> {
  catalog(): Promise<unknown>;
  /** Given if the replies belong to a panel that was seated earlier. */
  panelOf?(key: string): PanelPlan;
  /** Throws a `Halt` if no reply is to be had. */
  answer(asked: Asked): Promise<ChatResult>;
}

const PUBLISHERS = ["anthropic", "deepseek", "google", "mistralai", "moonshotai", "openai", "qwen", "x-ai", "z-ai"];

/** Made-up models that cost nothing and take no tools, under real publishers so that each has a family. */
const STAND_INS = {
  data: PUBLISHERS.map((publisher) => ({
    id: `${publisher}/stand-in`,
    context_length: 200_000,
    pricing: { prompt: "0", completion: "0" },
    supported_parameters: ["max_tokens", "temperature", "structured_outputs"],
  })),
};

export function offlineSource(answer: ReplySource["answer"]): ReplySource {
  return { answer, catalog: async () => STAND_INS, inTurn: (work) => work(), close: async () => {} };
}

/** A reply that no router gave. */
export function freeReply(content: string): ChatResult {
  const usage = { prompt_tokens: null, completion_tokens: null, cost: 0 };
  return { content, truncated: false, servedModel: null, provider: null, usage, fault: null };
}

/** The same for every attempt at one question. */
export function questionOf({ phase, topic, findingIds, shard }: Omit<Slot, "attempt">): string {
  return JSON.stringify([phase, topic, findingIds, shard]);
}

export function describeSlot({ phase, topic, shard }: Slot): string {
  return `${phase} ${topic}${shard > 1 ? `, shard ${shard}` : ""}`;
}
