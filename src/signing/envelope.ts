// DSSE 1.0 envelopes around in-toto v1 statements.
import { type KeyObject, sign, verify } from "node:crypto";
import type { FromSchema } from "json-schema-to-ts";
import { parseJson } from "../domain/json.js";
import { list, map, string } from "../domain/schema.js";
import { withoutBom } from "../domain/text.js";
import { schemaFaults } from "../domain/validate.js";

const PAYLOAD_TYPE = "application/vnd.in-toto+json";
const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";

export interface Statement {
  subject: { name?: string; digest: Record<string, string> }[];
  predicateType: string;
  predicate: Record<string, unknown>;
}

const envelopeSchema = {
  type: "object",
  required: ["payloadType", "payload", "signatures"],
  properties: {
    payloadType: { const: PAYLOAD_TYPE },
    payload: string,
    signatures: {
      ...list({ type: "object", required: ["sig"], properties: { sig: string } }),
      minItems: 1,
      maxItems: 16,
    },
  },
} as const;
export type Envelope = FromSchema<typeof envelopeSchema>;

const statementSchema = {
  type: "object",
  required: ["_type", "subject", "predicateType", "predicate"],
  properties: {
    _type: { const: STATEMENT_TYPE },
    subject: list({ type: "object", required: ["digest"], properties: { digest: map(string) } }),
    predicate: { type: "object" },
  },
};

/** DSSE's pre-authentication encoding: the bytes that are really signed. */
function signedBytes(payload: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `), payload]);
}

const hashFor = (key: KeyObject): string | null => (key.asymmetricKeyType === "ed25519" ? null : "sha256");

export function signStatement(statement: Statement, key: KeyObject): Envelope {
  const payload = Buffer.from(JSON.stringify({ _type: STATEMENT_TYPE, ...statement }));
  const sig = sign(hashFor(key), signedBytes(payload), key).toString("base64");
  // An empty key id suits the most versions of cosign, and an id is only an unsigned hint.
  return { payloadType: PAYLOAD_TYPE, payload: payload.toString("base64"), signatures: [{ keyid: "", sig }] };
}

/** The statement in an envelope, if one of these keys signed it and it is of this type. */
export function openEnvelope(text: string, predicateType: string, keys: readonly KeyObject[]): Statement | null {
  const read = readEnvelope(text, predicateType);
  return read && keys.some(read.isSignedBy) ? read.statement : null;
}

/** What an envelope states, whoever signed it. */
export function readEnvelope(
  text: string,
  predicateType: string,
): { statement: Statement; isSignedBy: (key: KeyObject) => boolean } | null {
  const envelope = parsed<Envelope>(withoutBom(text), envelopeSchema);
  if (!envelope) return null;
  // Node decodes the URL-safe alphabet too, as DSSE requires.
  const payload = Buffer.from(envelope.payload, "base64");
  const statement = parsed<Statement>(payload.toString(), statementSchema);
  if (statement?.predicateType !== predicateType) return null;
  const isSignedBy = (key: KeyObject): boolean =>
    envelope.signatures.some(({ sig }) => verify(hashFor(key), signedBytes(payload), key, Buffer.from(sig, "base64")));
  return { statement, isSignedBy };
}

function parsed<T>(text: string, schema: object): T | null {
  const value = parseJson(text);
  return schemaFaults(schema, value).length === 0 ? (value as T) : null;
}
