import { createPublicKey, verify } from "node:crypto";
import { describe, expect, it } from "vitest";
import { sha256 } from "../../src/domain/basics.js";
import { openEnvelope, signStatement } from "../../src/signing/envelope.js";
import { checkVerdictSignature, signVerdict, VERDICT_PREDICATE } from "../../src/signing/verdict.js";
import { goodRun, TREE } from "../support/records.js";
import { KINDS, keyPair } from "./pairs.js";

const decode = (base64) => Buffer.from(base64, "base64");

/** DSSE's pre-authentication encoding, for any type. The first test holds it to the specification. */
function signedBytes({ payloadType, payload }) {
  const body = decode(payload);
  return Buffer.concat([Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} `), body]);
}

it("the tests' encoding verifies the test vector of the DSSE specification", () => {
  const coordinate = (number) => Buffer.from(number.toString(16).padStart(64, "0"), "hex").toString("base64url");
  const x = coordinate(46950820868899156662930047687818585632848591499744589407958293238635476079160n);
  const y = coordinate(5640078356564379163099075877009565129882514886557779369047442380624545832820n);
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const bytes = signedBytes({ payloadType: "http://example.com/HelloWorld", payload: "aGVsbG8gd29ybGQ=" });
  const sig = decode("A3JqsQGtVsJ2O2xqrI5IcnXip5GToJ3F+FnZ+O88SjtR6rDAajabZKciJTfUiHqJPcIAriEGAHTVeCUjW2JIZA==");
  expect(bytes.toString()).toBe("DSSEv1 29 http://example.com/HelloWorld 11 hello world");
  expect(verify("sha256", bytes, { key, dsaEncoding: "ieee-p1363" }, sig)).toBe(true);
});

describe.each(KINDS)("an envelope signed with %s", (kind) => {
  const { privateKey, publicKey } = keyPair(kind);
  const hash = kind === "P-256" ? "sha256" : null;
  const statement = { subject: [], predicateType: "urn:test", predicate: { text: "naïve ✓" } };
  const envelope = signStatement(statement, privateKey);
  const open = (differences, keys = [publicKey]) =>
    openEnvelope(JSON.stringify({ ...envelope, ...differences }), "urn:test", keys);
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64");

  it("signs that encoding of an in-toto statement", () => {
    expect(envelope.payloadType).toBe("application/vnd.in-toto+json");
    expect(envelope.signatures[0].keyid).toBe("");
    expect(verify(hash, signedBytes(envelope), publicKey, decode(envelope.signatures[0].sig))).toBe(true);
  });

  it("opens if any trusted key made any of its signatures", () => {
    const others = KINDS.map((other) => keyPair(other).publicKey);
    const signatures = [{ sig: "AAAA" }, ...envelope.signatures];
    expect(open({ signatures }, [...others, publicKey])).toEqual({
      _type: "https://in-toto.io/Statement/v1",
      ...statement,
    });
    expect([open({}, others), open({}, [])]).toEqual([null, null]);
  });

  it.each([
    ["another payload", { payload: encode({ _type: "https://in-toto.io/Statement/v1", ...statement, predicate: {} }) }],
    ["another payload type", { payloadType: "application/json" }],
    ["no signature", { signatures: [] }],
    ["17 signatures", { signatures: Array(17).fill(envelope.signatures[0]) }],
    ["another predicate type", signStatement({ ...statement, predicateType: "urn:other" }, privateKey)],
  ])("stays shut with %s", (_, differences) => {
    expect(open(differences)).toBeNull();
  });

  it("opens when saved with a BOM, or in URL-safe base64", () => {
    expect(openEnvelope(`\uFEFF${JSON.stringify(envelope)}`, "urn:test", [publicKey])).toMatchObject(statement);
    const odd = { ...statement, predicate: { text: "???>>>" } };
    const { payload, signatures } = signStatement(odd, privateKey);
    const [urlSafe, sig] = [payload, signatures[0].sig].map((text) => decode(text).toString("base64url"));
    expect(urlSafe).toMatch(/[-_]/);
    expect(open({ payload: urlSafe, signatures: [{ sig }] })).toMatchObject(odd);
  });

  it("stays shut around something that is no statement, though a trusted key signed it", () => {
    const faults = [
      ...[undefined, "other"].map((_type) => ({ _type })),
      ...[undefined, [null], [{}], [{ digest: null }]].map((subject) => ({ subject })),
      ...[undefined, null].map((predicate) => ({ predicate })),
    ];
    for (const fault of faults) expect(open(signStatement({ ...statement, ...fault }, privateKey))).toBeNull();
  });
});

describe("a verdict's signature", () => {
  const { privateKey, publicKey } = keyPair();
  const statementOf = (verdict) => JSON.parse(decode(signVerdict(verdict, "the text", privateKey).payload));
  const file = { name: "verdict.json", digest: { sha256: sha256("the text") } };

  it("names the tree, the exact text and the digest", () => {
    const verdict = goodRun().verdict();
    const { run_id, subject, attestation } = verdict;
    expect(statementOf(verdict)).toMatchObject({
      subject: [{ name: "tree", digest: { gitTree: TREE } }, file],
      predicateType: VERDICT_PREDICATE,
      predicate: {
        verdict: "PASS",
        kind: "review",
        run_id,
        merge_base: subject.merge_base,
        digest: attestation.digest,
      },
    });
    expect(statementOf(goodRun({ bound: false }).verdict())).toMatchObject({
      subject: [file],
      predicate: { merge_base: null },
    });
  });

  it("holds for those bytes alone", () => {
    const envelope = JSON.stringify(signVerdict(goodRun().verdict(), "the text", privateKey));
    const check = (text, signed = envelope) => checkVerdictSignature(signed, Buffer.from(text), [publicKey]);
    expect([check("the text"), check("the text\n"), check("the text", "{")]).toEqual([
      "valid",
      "other_verdict",
      "untrusted",
    ]);
  });
});
