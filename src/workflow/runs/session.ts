import { timestamp } from "../../domain/basics.js";
import { PATHS } from "../../domain/layout.js";
import { type Phase, spentOn } from "../../domain/records/calls.js";
import type { Session, Stop } from "../../panel/calls/ask.js";
import { Budget } from "../../panel/calls/budget.js";
import { createRouter, type Router } from "../../router/client.js";
import { readRouterKey } from "../../router/key.js";
import type { Matter } from "../intake/matter.js";
import type { Briefed } from "./workspace.js";

export async function withRouter<T>({ settings, host }: Matter, work: (router: Router) => Promise<T>): Promise<T> {
  const router = createRouter({
    baseUrl: settings.base_url.value,
    key: readRouterKey(host.env),
    timeoutMs: settings.timeout_s.value * 1000,
    env: host.env,
  });
  try {
    return await work(router);
  } finally {
    await router.close();
  }
}

/** Starts spending. A cap that differs from the recorded one supersedes it, and both stay on the record. */
export function openSession(
  { store, settings, desk, host }: Briefed,
  router: Router,
  checkpoint = (): void => {},
): Session {
  const { value: cap_usd, source } = settings.max_cost_usd;
  const { costPolicy, calls, carried } = store.records;
  if (costPolicy?.cap_usd !== cap_usd)
    store.write(PATHS.costPolicy, { cap_usd, source, recorded_at: timestamp(new Date()) });
  const budget = new Budget(cap_usd, spentOn(calls.values()).usd + (carried?.spent_usd ?? 0));
  return { ...desk, router, budget, signal: host.signal, checkpoint };
}

/** What each question of a round came to, by its topic. Null is an answer. */
export type RoundEnd = ReadonlyMap<string, Stop | null>;

/** Records that a round ran out of money, or that it no longer does. */
export function recordBudgetStops({ store, budget }: Session, phase: Phase, end: RoundEnd): void {
  const not_run = [...end].filter(([, stop]) => stop?.cause === "over_budget").map(([topic]) => topic);
  if (not_run.length > 0) {
    const at = timestamp(new Date());
    store.write(PATHS.costAbort, { cap_usd: budget.capUsd ?? 0, spent_usd: budget.spentUsd, phase, not_run, at });
  } else if (store.records.costAbort?.phase === phase) {
    store.retire(PATHS.costAbort);
  }
}
