import { shardsFor } from "../context/shards/shards.js";
import { sortedSet, sum } from "../domain/basics.js";
import type { Subject } from "../domain/change.js";
import { estimateTokens, type Material } from "../domain/material.js";
import { seatsOf } from "../domain/records/plan.js";
import type { Role, Tier } from "../domain/tiers.js";
import { MAX_LOOKUP_TURNS, takesTools } from "../panel/calls/lookup-tools.js";
import { buildRequest, FIRST_ATTEMPT } from "../panel/calls/request.js";
import { reviewPrompt } from "../panel/rounds/review.js";
import { panelBudget } from "../panel/rounds/sizing.js";
import type { Host } from "./host.js";
import { takeInChange } from "./intake/intake.js";
import { readNotes } from "./intake/notes.js";
import type { ReviewOptions, ReviewSteps } from "./review.js";
import { withRouter } from "./runs/session.js";
import { buildBriefing } from "./runs/workspace.js";
import { prepareGates } from "./steps/gates.js";
import { prepareSeating } from "./steps/seat.js";

export interface DryRun {
  subject: Subject;
  risk: Tier;
  authors: string[];
  gates: string[];
  /** `files` are shown whole, and `partly` names those of which other shards hold the rest. */
  shards: { files: string[]; partly?: string[] }[];
  left_out: { path: string; rule: string }[];
  seats: {
    role: Role;
    model: string;
    family: string;
    /** Like the cost, over all shards. */
    prompt_tokens: number;
    fits: boolean;
    worst_case_usd: number | null;
    /** How many more calls each shard may take for look-ups, which the sizes and costs here leave out. */
    lookup_turns: number;
  }[];
  /** Of one answer to every shard from every seat. Null when a seat has no known price. */
  worst_case_usd: number | null;
  /** Bounds look-ups, retries and later rounds as well. */
  cap_usd: number | null;
}

/** What `review` would do. It reads the catalog, and makes no run and no paid call. */
export async function dryRun(
  options: ReviewOptions,
  host: Host,
  steps: ReviewSteps = { prepareGates, prepareSeating },
): Promise<DryRun> {
  const intake = await takeInChange(options, host);
  const { settings } = intake;
  const authors = sortedSet(intake.authors.map(({ family }) => family));
  const briefing = await buildBriefing(intake, "", await readNotes(intake, options));
  const seatPanel = steps.prepareSeating(intake, options);
  const plan = await (steps.withRouter ?? withRouter)(intake, (router) =>
    seatPanel(router, { authors, briefing, incumbents: {} }),
  );
  const shards = shardsFor(briefing, panelBudget(plan, settings, estimateTokens(briefing.notes)));
  const run = { product: options.product ?? "", risk: settings.risk.value };
  const seats = seatsOf(plan).map(({ role, seat }) => {
    const requests = shards.map((shard) => {
      const { body: _, ...size } = buildRequest(reviewPrompt(run, role, seat, shard), settings, FIRST_ATTEMPT);
      return size;
    });
    return {
      role,
      model: seat.model,
      family: seat.family,
      prompt_tokens: sum(requests.map(({ promptTokens }) => promptTokens)),
      fits: requests.every(({ fits }) => fits),
      worst_case_usd: total(requests.map(({ worstCost }) => worstCost)),
      lookup_turns: takesTools(seat, settings) ? MAX_LOOKUP_TURNS : 0,
    };
  });
  return {
    subject: intake.bound.change.subject,
    risk: settings.risk.value,
    authors,
    gates: (await steps.prepareGates(intake)).plan.required,
    shards: shards.map(contentsOf),
    left_out: briefing.sources.flatMap(({ path, leftOut }) => (leftOut ? [{ path, rule: leftOut }] : [])),
    seats,
    worst_case_usd: total(seats.map(({ worst_case_usd }) => worst_case_usd)),
    cap_usd: settings.max_cost_usd.value,
  };
}

function total(costs: (number | null)[]): number | null {
  return costs.every((cost) => cost !== null) ? sum(costs) : null;
}

function contentsOf({ files, parts = [] }: Material): DryRun["shards"][number] {
  const partly = sortedSet(parts.filter(({ notes }) => !notes).map(({ path }) => path));
  return { files: Object.keys(files), ...(partly.length > 0 && { partly }) };
}
