import type { KeyObject } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { aggregate, canApplyRules } from "../../aggregator/aggregate.js";
import { aggregateFormat1 } from "../../aggregator/format1/aggregate.js";
import { attestFormat1, hashesOf } from "../../aggregator/format1/files.js";
import { isOriginalVerdict } from "../../aggregator/format1/stored.js";
import { attest, type Drift, describeDrift, findDrift } from "../../domain/digest.js";
import { OUTPUTS } from "../../domain/layout.js";
import type { Verdict } from "../../domain/verdict.js";
import { checkVerdictSignature, namesOtherVerdict } from "../../signing/verdict.js";
import { holdsFormat1, readFormat1 } from "../../store/format1.js";
import type { RunStore } from "../../store/run-store.js";
import { readStoredVerdict, type StoredVerdict } from "../../store/stored-verdict.js";

/** Each `why` is a clause: "… because it has no verdict". */
export type Authenticity =
  | { state: "authentic"; verdict: Verdict }
  | { state: "unsigned" | "untrusted"; verdict: Verdict; why: string }
  | { state: "no_verdict" | "other_rules" | "unbound"; why: string }
  | { state: "altered"; why: string; drift?: Drift[] };

/** The fields that programs act on. The sentences may be reworded between releases, so they are only signed. */
const RECOMPUTED = ["verdict", "reason_codes", "subject", "risk", "run_id", "kind", "counts"] as const;

/** Lists that mix sentences with such fields, and the fields of each entry that are compared. */
const RECOMPUTED_LISTS = { caveats: ["code"], findings: ["id", "severity", "status"], gates: ["name", "status"] };

const NOT_AS_SIGNED: Authenticity = { state: "altered", why: "its verdict.json is not the one that was signed" };

const UNREADABLE: Authenticity = { state: "altered", why: "its verdict.json cannot be read" };

const OTHER_RULES: Authenticity = {
  state: "other_rules",
  why: "it was made under rules that this release does not know; upgrade adversarial-review",
};

/** Checks a run's digest, recomputes its verdict, and checks its signature. An intact format 1 run is `unbound`. */
export function authenticate(store: RunStore, keys: readonly KeyObject[]): Authenticity {
  const bytes = store.files.get(OUTPUTS.verdict);
  if (bytes === undefined) return { state: "no_verdict", why: "it has no verdict" };
  const stored = readStoredVerdict(bytes?.toString("utf8"));
  if (stored && holdsFormat1(store.files)) return authenticateFormat1(stored, store);
  if (!bytes || !stored?.as_of) return UNREADABLE;

  const { hashes } = store.records;
  if (!isDeepStrictEqual(stored.attestation, attest(hashes))) return drifted(stored, hashes);
  const envelope = store.readText(OUTPUTS.envelope);
  const signature = envelope === undefined ? null : checkVerdictSignature(envelope, bytes, keys);
  if (signature === "other_verdict") return NOT_AS_SIGNED;
  const { as_of: asOf, signed_by: signedBy = null, rules_version: rulesVersion } = stored;
  if (!canApplyRules(rulesVersion)) return OTHER_RULES;
  const verdict = aggregate(store.records, { asOf, signedBy, rulesVersion });
  const misstatement = misstated(stored, verdict);
  if (misstatement) return misstatement;
  if (envelope !== undefined && namesOtherVerdict(envelope, bytes)) return NOT_AS_SIGNED;

  if (signature === "valid") return { state: "authentic", verdict };
  return signature === null
    ? { state: "unsigned", verdict, why: "it is not signed" }
    : { state: "untrusted", verdict, why: "it is not signed by a trusted key" };
}

/** A verdict is held to the rules of whichever tool wrote it. */
function authenticateFormat1(stored: StoredVerdict, store: RunStore): Authenticity {
  const files = readFormat1(store.files);
  if (!isDeepStrictEqual(stored.attestation, attestFormat1(files))) return drifted(stored, hashesOf(files));
  const unbound: Authenticity = { state: "unbound", why: "it is an unbound run of format 1, and names no code" };
  if (!["as_of", "rules_version", "reason_codes"].some((field) => field in stored)) {
    return isOriginalVerdict(stored, files)
      ? unbound
      : { state: "altered", why: "its records do not give the verdict that verdict.json states" };
  }
  if (!stored.as_of) return UNREADABLE;
  if (!canApplyRules(stored.rules_version)) return OTHER_RULES;
  return misstated(stored, aggregateFormat1(files, stored.as_of, stored.rules_version)) ?? unbound;
}

function drifted(stored: StoredVerdict, hashes: ReadonlyMap<string, string>): Authenticity {
  const drift = findDrift(stored.attestation.files, hashes);
  const shown = drift.slice(0, 5).map(describeDrift);
  const why = `its files do not match its digest (${shown.join(", ") || "the digest was edited"})`;
  return { state: "altered", why, drift };
}

function misstated(stored: StoredVerdict, verdict: Verdict): Authenticity | null {
  const given: Record<string, unknown> = { ...verdict };
  const differing =
    RECOMPUTED.find((field) => !isDeepStrictEqual(stored[field], given[field])) ??
    Object.entries(RECOMPUTED_LISTS).find(
      ([list, fields]) => !isDeepStrictEqual(columns(stored[list], fields), columns(given[list], fields)),
    )?.[0];
  const why = `its records do not give the "${differing}" that verdict.json states`;
  return differing ? { state: "altered", why } : null;
}

function columns(list: unknown, fields: string[]): unknown {
  return Array.isArray(list) ? list.map((entry) => fields.map((field) => entry?.[field])) : list;
}
