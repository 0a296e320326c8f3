// Stands between one trial's review and the source of its replies, and notes all that passes.
import { timestamp } from "../../domain/basics.js";
import type { ChatRequest, ChatResult } from "../../domain/chat.js";
import { plural } from "../../domain/text.js";
import type { Purpose, Router } from "../../router/client.js";
import { type Redact, redactDeep } from "../../system/secrets/redact.js";
import { understand } from "../scripted-router.js";
import { describeSlot, questionOf, type ReplySource } from "./source.js";
import { type Exchange, Halt, type Incomplete, type Slot, type TrialEvent, type TrialOptions } from "./trial.js";

export class TrialLog {
  readonly events: TrialEvent[] = [];
  readonly exchanges: Exchange[] = [];
  /** Seats halt on their own, and the review throws only the first. */
  readonly halts: Incomplete[] = [];
  readonly #attempts = new Map<string, number>();
  readonly router: Router;

  constructor(
    private readonly source: ReplySource,
    private readonly options: TrialOptions,
    private readonly redact: Redact,
  ) {
    this.router = {
      listModels: source.catalog,
      inTurn: source.inTurn,
      close: async () => {},
      complete: (request, signal, purpose) =>
        this.#call(request, signal, purpose).catch((error) => {
          if (error instanceof Halt) this.halts.push(error.incomplete);
          throw error;
        }),
    };
  }

  note(type: TrialEvent["type"], subject: string, detail: string): void {
    this.events.push({ type, at: timestamp(new Date()), subject, detail });
  }

  async #call(request: ChatRequest, signal: AbortSignal, purpose: Purpose | undefined): Promise<ChatResult> {
    signal.throwIfAborted();
    if (!purpose) throw new Error("A trial's call has to state its purpose.");
    const { key, limits: { maxCalls = Number.POSITIVE_INFINITY } = {} } = this.options;
    if (this.exchanges.length >= maxCalls) {
      throw new Halt({
        cause: "budget",
        message: `The trial needs more than ${plural(maxCalls, "call")}. Allow more.`,
      });
    }
    const slot = this.#nextSlot(request, purpose);
    const exchange: Exchange = { ...slot, request, reply: null };
    this.exchanges.push(exchange);
    this.note("model.requested", describeSlot(slot), request.model);
    const reply = await this.source.answer({ key, slot, request, purpose, signal });
    exchange.reply = await redactDeep(reply, this.redact);
    this.note("model.completed", describeSlot(slot), `${request.model}: ${reply.fault?.kind ?? "replied"}`);
    return reply;
  }

  #nextSlot(request: ChatRequest, { phase, role, topic, shard = 1 }: Purpose): Slot {
    const question = {
      phase,
      role,
      topic,
      shard,
      findingIds: phase === "rebuttal" ? understand(request).findingIds : [],
    };
    const attempt = (this.#attempts.get(questionOf(question)) ?? 0) + 1;
    this.#attempts.set(questionOf(question), attempt);
    return { ...question, attempt };
  }
}
