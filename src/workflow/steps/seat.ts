import type { Briefing } from "../../context/briefing.js";
import { sum } from "../../domain/basics.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { estimateTokens } from "../../domain/material.js";
import type { PanelPlan } from "../../domain/records/plan.js";
import type { Role } from "../../domain/tiers.js";
import { parseCatalog } from "../../panel/seating/catalog.js";
import { seatPanel } from "../../panel/seating/seat.js";
import type { Router } from "../../router/client.js";
import { readUserFile } from "../files.js";
import type { Matter } from "../intake/matter.js";
import { loadCapabilities } from "../intake/rules.js";

export interface SeatingOptions {
  /** A saved `GET /models` answer, in place of the live one. */
  catalogFile?: string;
  /** Accepts a panel with fewer seats than the tier asks for. Needs `authorizedBy`. */
  allowDegraded?: boolean;
  authorizedBy?: string;
}

/** The task and the schema, beside the material. */
const PROMPT_TOKENS = 2000;
/** Any change can be read in shards. But the smallest seat sizes them all, and below this window they get small. */
const WORKABLE_WINDOW = 32_000;
const TOKENS_A_LINE = 15;

interface Brief {
  authors: string[];
  briefing: Briefing;
  incumbents: Partial<Record<Role, string>>;
}

/** Reads the files that seating needs at once, so that a bad one stops a review before it starts. */
export function prepareSeating(
  matter: Matter,
  options: SeatingOptions,
): (router: Router, brief: Brief) => Promise<PanelPlan> {
  const { host, policy, settings } = matter;
  const overrides = loadCapabilities(matter.ruleFiles, host);
  const saved = options.catalogFile ? readCatalogFile(host.cwd, options.catalogFile) : null;
  return async (router, { authors, briefing, incumbents }) =>
    seatPanel({
      catalog: parseCatalog(saved ? saved.document : await router.listModels(host.signal), {
        aliases: policy.families,
        overrides,
      }),
      tier: settings.risk.value,
      authors,
      allowFamilies: policy.allow_families ?? [],
      pins: settings.pins,
      incumbents,
      neededTokens: Math.min(roughSize(briefing) + PROMPT_TOKENS + settings.max_tokens.value, WORKABLE_WINDOW),
      degradedBy: options.allowDegraded ? (options.authorizedBy ?? null) : null,
      now: new Date(),
    });
}

function roughSize({ notes, sources }: Briefing): number {
  const hunks = sources.flatMap(({ leftOut, hunks }) => (leftOut ? [] : hunks));
  const lines = sum(hunks.map(({ old_lines, new_lines }) => old_lines + new_lines));
  return estimateTokens(notes) + lines * TOKENS_A_LINE;
}

function readCatalogFile(cwd: string, path: string): { document: unknown } {
  const text = readUserFile(cwd, path, "--catalog-file");
  try {
    return { document: JSON.parse(text) };
  } catch (cause) {
    const cure = "Save the router's answer to GET /models in it.";
    throw new ReviewError("blocked", `The catalog ${path} is not valid JSON (${messageOf(cause)}). ${cure}`, { cause });
  }
}
