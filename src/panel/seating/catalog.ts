import { byBytes, fieldsOf, isObject } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { declaredFamilies, type FamilyAliases, familiesOf, hasOutsidePublisher } from "../../domain/lineage.js";
import type { Capability, CapabilityOverrides } from "../../domain/policy.js";
import type { Reviewer } from "../../domain/records/plan.js";
import { type Exclusion, exclusionByKind } from "./exclusions.js";
import { countOf, keywordsOf, numberOf, type Row, trimmedOf } from "./fields.js";
import { priceOf } from "./price.js";

export interface CatalogModel {
  reviewer: Reviewer;
  /** Why it is not seated unless pinned. Null when nothing is against it. */
  excluded: Exclusion | null;
  /** When it was listed, in milliseconds since 1970. */
  listedAt: number | null;
  /** When the router withdraws it, in milliseconds since 1970. */
  expiresAt: number | null;
}

interface CatalogOptions {
  aliases?: FamilyAliases;
  overrides: CapabilityOverrides;
}

const CURE =
  "Check that the base URL is that of an OpenAI-compatible API, or give a saved listing with --catalog-file.";

/** The models in a `GET /models` response, one for each id, in the order of their ids. */
export function parseCatalog(document: unknown, options: CatalogOptions): CatalogModel[] {
  const rows = isObject(document) ? document.data : document;
  // Ollama answers `data: null` until a model is pulled.
  if (rows !== null && !Array.isArray(rows)) {
    throw new ReviewError("blocked", `The model catalog is neither {"data": [...]} nor a list of models. ${CURE}`);
  }
  const models = (rows ?? []).map(fieldsOf).flatMap((row) => {
    const id = trimmedOf(row.id);
    return id === null || /\p{Cc}/u.test(id) ? [] : [readModel(id, row, options)];
  });
  if (models.length === 0) {
    throw new ReviewError(
      "blocked",
      `The model catalog lists no model with an "id". Add models to the server. ${CURE}`,
    );
  }
  return models.sort(byIdThenCaution).filter((model, at) => model.reviewer.model !== models[at - 1]?.reviewer.model);
}

function byIdThenCaution(a: CatalogModel, b: CatalogModel): number {
  return (
    byBytes(a.reviewer.model, b.reviewer.model) ||
    b.reviewer.families.length - a.reviewer.families.length ||
    Number(a.excluded === null) - Number(b.excluded === null) ||
    byBytes(JSON.stringify(a), JSON.stringify(b))
  );
}

function readModel(id: string, row: Row, { aliases, overrides }: CatalogOptions): CatalogModel {
  const parameters = keywordsOf(row.supported_parameters);
  const override = Object.entries(overrides).find(([key]) => key.trim().toLowerCase() === id.toLowerCase())?.[1];
  const capability = { ...listedCapability(row, parameters ?? []), ...override };
  const families = lineageOf(id, row, aliases);
  const created = countOf(row.created);
  return {
    reviewer: {
      model: id,
      canonical_slug: trimmedOf(fieldsOf(row.alias_target).slug) ?? trimmedOf(row.canonical_slug),
      family: families[0] ?? "unknown",
      families,
      score: numberOf(fieldsOf(fieldsOf(row.benchmarks).artificial_analysis).coding_index),
      context_tokens: windowOf(row),
      max_output_tokens: countOf(fieldsOf(row.top_provider).max_completion_tokens ?? row.max_output_tokens),
      price: priceOf(fieldsOf(row.pricing)),
      parameters,
      structured_outputs: capability.structured_outputs,
      capability,
      capability_source: override ? "override" : "catalog",
    },
    excluded: exclusionByKind(id, row) ?? exclusionByLineage(id, row, families, aliases),
    listedAt: created === null ? null : created * 1000,
    expiresAt: Date.parse(trimmedOf(row.expiration_date) ?? "") || null,
  };
}

/** The smallest that the row states. The last three fields are vLLM's, llama.cpp's and LiteLLM's. */
function windowOf({ context_length, top_provider, max_model_len, meta, max_input_tokens }: Row): number | null {
  const stated = [
    context_length,
    fieldsOf(top_provider).context_length,
    max_model_len,
    fieldsOf(meta).n_ctx,
    max_input_tokens,
  ];
  const windows = stated.flatMap((tokens) => countOf(tokens) ?? []);
  return windows.length > 0 ? Math.min(...windows) : null;
}

/** The verdict derives lineage from the id alone, so the row can add to a known lineage but cannot supply one. */
function lineageOf(id: string, row: Row, aliases?: FamilyAliases): string[] {
  const shown = familiesOf(id, aliases);
  if (shown.length === 0) return [];
  const evidence = [fieldsOf(row.architecture).tokenizer, row.hugging_face_id, row.root, row.parent];
  const names = evidence.flatMap((name) => trimmedOf(name) ?? []);
  return [...new Set([...shown, ...names.flatMap((name) => familiesOf(name))])];
}

function exclusionByLineage(id: string, row: Row, families: string[], aliases?: FamilyAliases): Exclusion | null {
  if (families.length === 0) return "unknown lineage";
  if (declaredFamilies(id, aliases).length > 0) return null;
  // On OpenRouter, whose rows name a tokenizer, a prefix is the publisher. Elsewhere it may be a label or a repackager.
  const isRepublished = "tokenizer" in fieldsOf(row.architecture) && hasOutsidePublisher(id);
  return families.length > 1 || isRepublished ? "derived" : null;
}

function listedCapability(row: Row, parameters: string[]): Capability {
  const canReason = isObject(row.reasoning) || parameters.includes("reasoning") ? "optional" : "none";
  return {
    temperature: parameters.includes("temperature") ? "supported" : "default",
    structured_outputs: parameters.includes("structured_outputs"),
    reasoning: fieldsOf(row.reasoning).mandatory === true ? "mandatory" : canReason,
    max_tokens_floor: null,
    latency_class: null,
    notes: "",
  };
}
