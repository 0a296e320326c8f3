import type { Settings } from "../../domain/policy.js";
import { Budget } from "../../panel/calls/budget.js";
import { costOf } from "../../panel/calls/cost.js";
import { createRouter } from "../../router/client.js";
import { readRouterKey } from "../../router/key.js";
import type { Host } from "../../workflow/host.js";
import { requireOwnTransport } from "../../workflow/runs/transport.js";
import type { ReplySource } from "./source.js";
import { Halt } from "./trial.js";

/** The user's router. All trials share its turns, its catalog and one cap. */
export function liveSource(host: Host, { base_url, timeout_s }: Settings, capUsd: number | null): ReplySource {
  requireOwnTransport(host, "replies that need no router");
  const { env } = host;
  const router = createRouter({
    baseUrl: base_url.value,
    key: readRouterKey(env),
    timeoutMs: timeout_s.value * 1000,
    env,
  });
  const budget = new Budget(capUsd, 0);
  let catalog: Promise<unknown> | undefined;
  return {
    inTurn: router.inTurn,
    close: router.close,
    catalog() {
      catalog ??= router.listModels(host.signal);
      return catalog;
    },
    async answer({ request, purpose: { reviewer, worstCost }, signal }) {
      const book = await budget.reserve(worstCost, reviewer.model);
      if (!book) {
        const fact = `The cap of $${capUsd} on all trials cannot cover another call; $${budget.spentUsd} is spent.`;
        throw new Halt({ cause: "budget", message: `${fact} Raise it, or run fewer trials.` });
      }
      // A call that is cut off from our side may be billed in full.
      let cost = signal.aborted ? 0 : worstCost;
      try {
        const result = await router.complete(request, signal);
        cost = costOf(result, reviewer, worstCost).cost;
        return result;
      } finally {
        book(cost);
      }
    },
  };
}
