import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { type Environment, sha256 } from "../domain/basics.js";
import { messageOf, ReviewError } from "../domain/errors.js";
import { readText } from "../system/files.js";

/** Where the signing key comes from when `AR_SIGNING_KEY` is not set. */
export function localKeyFile(env: Environment): string | null {
  const folders = [env.XDG_CONFIG_HOME, env.APPDATA, env.HOME && join(env.HOME, ".config")];
  // A relative folder would lie in the checkout, where the change could supply the key or commit ours.
  const config = folders.find((folder) => folder && isAbsolute(folder));
  return config ? join(config, "adversarial-review", "signing-key.pem") : null;
}

/** The key that this user already has, if any. */
export function findSigningKey(env: Environment, cwd: string): KeyObject | null {
  const given = env.AR_SIGNING_KEY?.trim();
  if (given) return loadKey(createPrivateKey, given, cwd, "The private key in AR_SIGNING_KEY");
  const file = localKeyFile(env);
  return file && existsSync(file) ? loadKey(createPrivateKey, file, cwd, `The signing key ${file}`) : null;
}

/** Creates the user's key unless there is one. Null when the environment names no home folder. */
export function findOrCreateSigningKey(env: Environment, cwd: string): KeyObject | null {
  const existing = findSigningKey(env, cwd);
  const file = localKeyFile(env);
  if (existing || !file) return existing;
  const draft = `${file}.${randomUUID()}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
    writeFileSync(draft, pem, { mode: 0o600, flush: true });
    // A link appears whole and never replaces a file, so first runs that race all end up with one key.
    linkSync(draft, file);
  } catch (cause) {
    if (!existsSync(file)) {
      const cure = "Set AR_SIGNING_KEY, or XDG_CONFIG_HOME to a folder that you can write to.";
      throw new ReviewError("usage", `Cannot create the signing key ${file} (${messageOf(cause)}). ${cure}`, { cause });
    }
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
  return findSigningKey(env, cwd);
}

export function loadPublicKey(pemOrPath: string, cwd: string): KeyObject {
  return loadKey(createPublicKey, pemOrPath.trim(), cwd, "The public key");
}

function loadKey(parse: (pem: string) => KeyObject, pemOrPath: string, cwd: string, subject: string): KeyObject {
  const cure = "Give an unencrypted Ed25519 or P-256 key, as PEM text or the path of a PEM file.";
  let key: KeyObject;
  try {
    key = parse(tidyPem(pemOrPath.includes("-----BEGIN") ? pemOrPath : readText(resolve(cwd, pemOrPath))));
  } catch (error) {
    // Only the code is shown: the message of a failed read would repeat a mistyped key as a path.
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    throw new ReviewError("usage", `${subject} ${missing ? "names no file that exists" : "cannot be read"}. ${cure}`);
  }
  if (key.asymmetricKeyType === "ed25519" || key.asymmetricKeyDetails?.namedCurve === "prime256v1") return key;
  throw new ReviewError("usage", `${subject} is of an unsupported kind (${key.asymmetricKeyType}). ${cure}`);
}

/** CI settings pages and editors indent a PEM, join its lines or spell them `\n`. */
function tidyPem(text: string): string {
  const [, label, body = ""] = /-----BEGIN ([A-Z ]*KEY)-----([^-]*)-----END/.exec(text) ?? [];
  return `-----BEGIN ${label}-----\n${body.replace(/\\[rn]|\s/g, "")}\n-----END ${label}-----\n`;
}

const publicHalf = (key: KeyObject): KeyObject => (key.type === "public" ? key : createPublicKey(key));

export function publicPem(key: KeyObject): string {
  return publicHalf(key).export({ type: "spki", format: "pem" }).toString();
}

export function keyId(key: KeyObject): string {
  return `sha256:${sha256(publicHalf(key).export({ type: "spki", format: "der" }))}`;
}
