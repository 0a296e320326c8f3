import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { gateEnvironment } from "../../src/gates/environment.js";
import { chooseSigner, chooseVerifier } from "../../src/signing/outside-tools.js";
import { RunStore } from "../../src/store/run-store.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { signOutside, verifyOutside } from "../../src/workflow/verification/outside-signature.js";
import { hostIn } from "../format1/support.js";
import { goodRun, NOW } from "../support/records.js";
import { scratchFolder } from "../support/repository.js";
import { keyPair } from "./pairs.js";

/** A "signature" that is a copy of the message binds the bytes just as well. */
const COPYING = { AR_SIGNER_CMD: "cp {msg} {sig}", AR_VERIFIER_CMD: "cmp {sig}" };
const IDENTITY = { AR_COSIGN_IDENTITY: "dana@shop.invalid", AR_COSIGN_ISSUER: "https://issuer.invalid" };

function reviewed(prepare = () => {}) {
  const draft = goodRun();
  prepare(draft);
  const { run_dir } = conclude(draft.store(), keyPair().privateKey);
  const host = (env) => hostIn(scratchFolder(), env);
  const file = (name) => join(run_dir, name);
  return {
    file,
    sign: (env = COPYING) => signOutside({ run: run_dir }, host(env)),
    verify: (env = COPYING) => verifyOutside({ run: run_dir }, host(env)),
    edit: (name, from, to) => writeFileSync(file(name), readFileSync(file(name), "utf8").replace(from, to)),
    listing: () => [...new RunStore(run_dir).files.keys()].sort(),
  };
}

const refusal = (exit_code, words) => ({ ok: false, exit_code, message: expect.stringContaining(words) });

describe("signing and verifying", () => {
  it("signs the bytes of verdict.json and adds only attestation.sig", async () => {
    const run = reviewed();
    const [before, verdict] = [run.listing(), readFileSync(run.file("verdict.json"))];
    expect(await run.verify()).toMatchObject(refusal(2, "no attestation.sig"));
    expect(await run.sign()).toMatchObject({ ok: true, exit_code: 0, tool: "AR_SIGNER_CMD" });
    expect(run.listing()).toEqual([...before, "attestation.sig"].sort());
    expect(readFileSync(run.file("attestation.sig"))).toEqual(verdict);
    expect(await run.verify()).toMatchObject({ ok: true, exit_code: 0, message: expect.stringContaining("PASS") });
    expect(await run.verify({})).toMatchObject(refusal(3, "No verifier"));
    expect(await run.verify({ AR_VERIFIER_CMD: "absent-verifier {sig}" })).toMatchObject(refusal(3, "be started"));
    expect(await run.verify({ AR_VERIFIER_CMD: "true" })).toMatchObject(refusal(3, "{sig}"));
  });

  it("exits 1 for a signed FAIL, and refuses it once it is edited to PASS", async () => {
    const run = reviewed((draft) => draft.gate("unit", { status: "FAIL" }));
    expect(await run.sign()).toMatchObject({ ok: true, exit_code: 1, message: expect.stringContaining("FAIL") });
    expect(await run.verify()).toMatchObject({ exit_code: 0, message: expect.stringMatching(/FAIL.*not a PASS/) });
    run.edit("verdict.json", '"verdict": "FAIL"', '"verdict": "PASS"');
    rmSync(run.file("verdict.dsse.json"));
    expect(await run.verify()).toMatchObject(refusal(1, "not intact"));
    expect(await run.sign()).toMatchObject(refusal(1, "not intact"));
  });

  it("refuses an edit that only a signature can show", async () => {
    const run = reviewed();
    await run.sign();
    run.edit("verdict.json", "{", '{"note": "approved",');
    expect(await run.sign()).toMatchObject(refusal(1, "not the one that was signed"));
    // With our own envelope spoilt, the outside signature still shows it.
    run.edit("verdict.dsse.json", "payloadType", "type");
    expect(await run.verify()).toMatchObject(refusal(1, "not valid"));
  });

  it("refuses a drifted run, and one with no verdict", async () => {
    const run = reviewed();
    await run.sign();
    writeFileSync(run.file("extra.txt"), "later");
    for (const step of [run.sign, run.verify]) expect(await step()).toMatchObject(refusal(1, "extra.txt was added"));
    rmSync(run.file("verdict.json"));
    for (const step of [run.sign, run.verify]) expect(await step()).toMatchObject(refusal(2, "no verdict"));
  });

  it("does not sign a PASS whose accepted risk has expired since", async () => {
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(NOW);
    const run = reviewed((draft) => draft.suppress(draft.raise("security").id, { expires: "2030-07-01" }));
    expect(await run.sign()).toMatchObject({ ok: true, exit_code: 0 });
    vi.setSystemTime("2030-07-02T00:00:00Z");
    expect(await run.sign()).toMatchObject(refusal(2, "would be FAIL today"));
  });

  it("does not sign a format 1 run", async () => {
    const run = reviewed();
    for (const name of ["seal.json", "verdict.dsse.json"]) rmSync(run.file(name));
    writeFileSync(run.file("run.json"), JSON.stringify({ run_id: "run-20260101-000000", risk: "NORMAL" }));
    expect(await run.sign()).toMatchObject(refusal(2, "format 1"));
  });

  it("leaves the run alone when the signer is absent, fails or is silent", async () => {
    const run = reviewed();
    const before = run.listing();
    const password = ["correct", "horse", "battery"].join("-");
    for (const [AR_SIGNER_CMD, words] of [
      [" ", "No signer"],
      ["absent-signer", "could not be started"],
      ["sign 'open", "quotation"],
      ["true", "no signature"],
      ["echo {sig}", "no signature"],
      [`sh -c 'echo half > "$0"; touch "$1.tmp"; echo "bad $COSIGN_PASSWORD" >&2; exit 4' {sig}`, "exited 4 (bad"],
    ]) {
      const result = await run.sign({ AR_SIGNER_CMD, COSIGN_PASSWORD: password });
      expect(result).toMatchObject(refusal(3, words));
      expect(result.message).not.toContain(password);
      expect(run.listing()).toEqual(before);
    }
  });

  it("keeps a printed binary signature byte for byte, also through a later failure", async () => {
    const run = reviewed();
    await run.sign({ AR_SIGNER_CMD: String.raw`sh -c 'printf "\377\000\376"'` });
    await run.sign({ AR_SIGNER_CMD: "false" });
    expect([...readFileSync(run.file("attestation.sig"))]).toEqual([255, 0, 254]);
  });

  it("runs a cosign on the PATH only when asked, and verifies keyless against identity and issuer", async () => {
    const run = reviewed();
    const bin = scratchFolder();
    const log = join(bin, "cosign.log");
    const standIn = '#!/bin/sh\necho "$@" >> "$0.log"\nif [ "$1" = sign-blob ]; then echo bundle > "$4"; fi\n';
    writeFileSync(join(bin, "cosign"), standIn, { mode: 0o755 });
    const PATH = [bin, process.env.PATH].join(delimiter);
    expect(await run.sign({ PATH })).toMatchObject(refusal(3, "No signer"));
    expect(existsSync(log)).toBe(false);

    expect(await run.sign({ PATH, ...IDENTITY })).toMatchObject({ ok: true, tool: "cosign" });
    for (const [name, value] of Object.entries(IDENTITY))
      expect(await run.verify({ PATH, [name]: value })).toMatchObject(refusal(3, "both"));
    expect(await run.verify({ PATH, ...IDENTITY })).toMatchObject({ ok: true, tool: "cosign" });
    expect(readFileSync(log, "utf8").replace(/\S+ar-signature-\w+\//g, "")).toBe(
      "sign-blob --yes --bundle attestation.sig verdict.json\n" +
        "verify-blob --certificate-identity dana@shop.invalid --certificate-oidc-issuer https://issuer.invalid --bundle attestation.sig verdict.json\n",
    );
  });
});

describe("choosing a program", () => {
  const KEY = "outside.test.ts";
  const OIDC = { SIGSTORE_ID_TOKEN: "t" };
  const commandOf = (choose, env) => choose(env, import.meta.dirname).command({ msg: "M", sig: "S" });

  it.each([
    [{ AR_SIGNER_CMD: "mine", AR_COSIGN_KEY: KEY }, "mine M"],
    [
      { AR_COSIGN_KEY: "awskms:///alias/a", AR_MINISIGN_KEY: KEY, ...IDENTITY },
      "cosign sign-blob --yes --key awskms:///alias/a --use-signing-config=false --tlog-upload=false --bundle S M",
    ],
    [{ AR_MINISIGN_KEY: ` ${KEY}\n`, ...OIDC }, `minisign -S -s ${KEY} -m M -x S`],
    [OIDC, "cosign sign-blob --yes --bundle S M"],
    [{ ACTIONS_ID_TOKEN_REQUEST_URL: "u", ACTIONS_ID_TOKEN_REQUEST_TOKEN: "t" }, "cosign sign-blob --yes --bundle S M"],
  ])("with %j signs by %s", (env, line) => {
    expect(commandOf(chooseSigner, env).join(" ")).toBe(line);
  });

  it("splits a custom command into words and expands nothing", () => {
    const AR_VERIFIER_CMD = `"my tool" --sig={sig} '' "" $HOME ; *`;
    const words = ["my tool", "--sig=S", "", "", "$HOME", ";", "*", "M"];
    expect(commandOf(chooseVerifier, { AR_VERIFIER_CMD })).toEqual(words);
  });

  it.each([
    ["AR_COSIGN_KEY", chooseSigner],
    ["AR_MINISIGN_KEY", chooseSigner],
    ["AR_COSIGN_PUBKEY", chooseVerifier],
    ["AR_MINISIGN_PUBKEY", chooseVerifier],
  ])("refuses a %s that names no file, and withholds it from gates", (name, choose) => {
    const { problem } = choose({ [name]: "pasted text", ...OIDC }, import.meta.dirname);
    expect(problem).toBe(`${name} names no file that exists. Set it to the path of the key.`);
    const env = { [name]: "some/path", ...IDENTITY, ...COPYING };
    expect(gateEnvironment({ env, isCodeHostToken: () => false }, [name])).toEqual({});
  });
});
