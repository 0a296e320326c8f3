import { parseJson } from "../domain/json.js";
import { choice, map, string } from "../domain/schema.js";
import { schemaFaults } from "../domain/validate.js";
import type { Verdict } from "../domain/verdict.js";

const storedVerdictSchema = {
  type: "object",
  required: ["verdict", "attestation"],
  properties: {
    verdict: choice(["PASS", "FAIL", "BLOCKED"]),
    attestation: { type: "object", required: ["digest", "files"], properties: { digest: string, files: map(string) } },
    as_of: { type: "string", pattern: "^\\d{4}-\\d\\d-\\d\\dT" },
    signed_by: { type: ["string", "null"] },
  },
};

/** The part of a verdict.json that is checked on reading. The rest is to be recomputed, not believed. */
export type StoredVerdict = Pick<Verdict, "verdict" | "attestation"> &
  Partial<Pick<Verdict, "as_of" | "signed_by">> &
  Record<string, unknown>;

/** Null when there is no verdict, or none that can be read. */
export function readStoredVerdict(text: string | undefined): StoredVerdict | null {
  const value = parseJson(text ?? "");
  return schemaFaults(storedVerdictSchema, value).length === 0 ? (value as StoredVerdict) : null;
}
