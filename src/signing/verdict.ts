import type { KeyObject } from "node:crypto";
import { sha256 } from "../domain/basics.js";
import { OUTPUTS } from "../domain/layout.js";
import type { Verdict } from "../domain/verdict.js";
import { type Envelope, openEnvelope, readEnvelope, type Statement, signStatement } from "./envelope.js";

export const VERDICT_PREDICATE = "urn:adversarial-review:verdict:v2";

/** Signs the exact text of verdict.json together with the git tree that it is about. */
export function signVerdict(verdict: Verdict, verdictText: string, key: KeyObject): Envelope {
  const { subject } = verdict;
  return signStatement(
    {
      subject: [
        ...(subject ? [{ name: "tree", digest: { gitTree: subject.tree } }] : []),
        { name: OUTPUTS.verdict, digest: { sha256: sha256(verdictText) } },
      ],
      predicateType: VERDICT_PREDICATE,
      predicate: {
        verdict: verdict.verdict,
        kind: verdict.kind,
        run_id: verdict.run_id,
        merge_base: subject?.merge_base ?? null,
        digest: verdict.attestation.digest,
      },
    },
    key,
  );
}

/** Whether the envelope is about other bytes. This needs no key, and shows an edit even to the verdict's sentences. */
export function namesOtherVerdict(envelope: string, verdictBytes: Uint8Array): boolean {
  const read = readEnvelope(envelope, VERDICT_PREDICATE);
  return read !== null && !isAbout(read.statement, verdictBytes);
}

/** `untrusted`: none of the keys signed this envelope. `other_verdict`: one did, but for other bytes. */
export function checkVerdictSignature(
  envelope: string,
  verdictBytes: Uint8Array,
  keys: readonly KeyObject[],
): "valid" | "untrusted" | "other_verdict" {
  const statement = openEnvelope(envelope, VERDICT_PREDICATE, keys);
  if (!statement) return "untrusted";
  return isAbout(statement, verdictBytes) ? "valid" : "other_verdict";
}

/** in-toto matches a subject by its digest alone. */
function isAbout({ subject }: Statement, bytes: Uint8Array): boolean {
  const hash = sha256(bytes);
  return subject.some(({ digest }) => digest.sha256 === hash);
}
