import { createHash, generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { findOrCreateSigningKey, findSigningKey, keyId, loadPublicKey, publicPem } from "../../src/signing/keys.js";
import { publicKey } from "../../src/workflow/verification/trust.js";
import { race } from "../store/race.js";
import { scratchFolder } from "../support/repository.js";
import { KINDS, keyPair } from "./pairs.js";

const keyFolder = (home) => join(home, ".config/adversarial-review");
const refusal = (pattern) => expect.objectContaining({ code: "usage", message: expect.stringMatching(pattern) });

describe("the user's key", () => {
  it("is made once, for the user's eyes only", () => {
    const env = { HOME: scratchFolder() };
    expect(findSigningKey(env, "/")).toBeNull();
    const key = findOrCreateSigningKey(env, "/");
    expect(key.asymmetricKeyType).toBe("ed25519");
    expect(findOrCreateSigningKey(env, "/").equals(key)).toBe(true);
    expect(statSync(keyFolder(env.HOME)).mode & 0o777).toBe(0o700);
    expect(statSync(join(keyFolder(env.HOME), "signing-key.pem")).mode & 0o777).toBe(0o600);
  });

  it("is the same for first runs that race", async () => {
    const HOME = scratchFolder();
    const ids = await race(
      4,
      `import { findOrCreateSigningKey, keyId } from "./signing/keys.js";
       console.log(keyId(findOrCreateSigningKey(${JSON.stringify({ HOME })}, "/")));`,
    );
    expect(ids).toEqual(Array(4).fill(keyId(findSigningKey({ HOME }, "/"))));
    expect(readdirSync(keyFolder(HOME))).toEqual(["signing-key.pem"]);
  });

  it.each(["XDG_CONFIG_HOME", "APPDATA"])("goes in %s, unless that is relative", (name) => {
    const [HOME, config, checkout] = [scratchFolder(), scratchFolder(), scratchFolder()];
    findOrCreateSigningKey({ HOME, [name]: config }, "/");
    expect([readdirSync(HOME), readdirSync(config)]).toEqual([[], ["adversarial-review"]]);
    findOrCreateSigningKey({ HOME, [name]: relative(".", checkout) }, process.cwd());
    expect([readdirSync(HOME), readdirSync(checkout)]).toEqual([[".config"], []]);
  });

  it("is never replaced when it is damaged", () => {
    const env = { HOME: scratchFolder() };
    const file = join(keyFolder(env.HOME), "signing-key.pem");
    findOrCreateSigningKey(env, "/");
    writeFileSync(file, "half a key");
    expect(() => findOrCreateSigningKey(env, "/")).toThrow(refusal(/signing-key.pem cannot be read/));
    expect(readFileSync(file, "utf8")).toBe("half a key");
  });

  it("says what to do when it cannot be made", () => {
    const HOME = join(scratchFolder(), "file");
    writeFileSync(HOME, "");
    expect(() => findOrCreateSigningKey({ HOME }, "/")).toThrow(refusal(/Cannot create.*Set AR_SIGNING_KEY/));
  });

  it("is not made in CI, without a home folder, or when one is given", () => {
    const HOME = scratchFolder();
    const pair = keyPair();
    for (const env of [{ HOME, CI: "true", AR_SIGNING_KEY: " " }, {}]) {
      expect(() => publicKey({ cwd: "/", env })).toThrow(refusal(/Set AR_SIGNING_KEY/));
    }
    const hash = createHash("sha256").update(pair.publicKey.export({ type: "spki", format: "der" }));
    expect(publicKey({ cwd: "/", env: { HOME, AR_SIGNING_KEY: pair.privatePem } })).toEqual({
      key_id: `sha256:${hash.digest("hex")}`,
      public_key: pair.publicPem,
    });
    expect(readdirSync(HOME)).toEqual([]);
  });
});

describe.each(KINDS)("a given %s key", (kind) => {
  const pair = keyPair(kind);

  it.each([
    ["as it is", (pem) => pem],
    ["with a BOM and CRLF", (pem) => `\uFEFF${pem.replaceAll("\n", "\r\n")}`],
    ["on one line", (pem) => pem.replaceAll("\n", " ")],
    ["quoted, with \\n spelt out", (pem) => JSON.stringify(pem)],
    ["indented", (pem) => pem.replace(/^/gm, "    ")],
  ])("is read %s, as text or from a file", (_, paste) => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "private.pem"), paste(pair.privatePem));
    writeFileSync(join(cwd, "public.pem"), paste(pair.publicPem));
    const keys = [
      ...[paste(pair.privatePem), " private.pem\n"].map((AR_SIGNING_KEY) => findSigningKey({ AR_SIGNING_KEY }, cwd)),
      ...[paste(pair.publicPem), " public.pem\n"].map((given) => loadPublicKey(given, cwd)),
    ];
    expect(keys.map(publicPem)).toEqual(Array(4).fill(pair.publicPem));
  });
});

describe("AR_SIGNING_KEY", () => {
  const pair = keyPair("P-256");
  const load = (AR_SIGNING_KEY) => findSigningKey({ AR_SIGNING_KEY }, scratchFolder());

  it("may be as `openssl ecparam -genkey` writes it", () => {
    const parameters = "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";
    expect(publicPem(load(parameters + pair.privateKey.export({ type: "sec1", format: "pem" })))).toBe(pair.publicPem);
  });

  it.each([
    ["a public key", pair.publicPem, /cannot be read/],
    [
      "an encrypted key",
      pair.privateKey.export({ type: "pkcs8", format: "pem", cipher: "aes-256-cbc", passphrase: "x" }),
      /cannot be read.*unencrypted/,
    ],
    ["another curve", keyPair("P-384").privatePem, /unsupported kind \(ec\)/],
    [
      "another algorithm",
      generateKeyPairSync("ed448").privateKey.export({ type: "pkcs8", format: "pem" }),
      /unsupported kind \(ed448\)/,
    ],
    [
      "a body with no markers",
      keyPair().privatePem.split("\n")[1],
      /^The private key in AR_SIGNING_KEY names no file that exists\. Give an [^/]*$/,
    ],
  ])("is refused when it is %s", (_, given, message) => {
    expect(() => load(given)).toThrow(refusal(message));
  });
});
