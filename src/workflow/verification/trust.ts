import type { KeyObject } from "node:crypto";
import type { Repository } from "../../change/repository.js";
import { defaultBranch } from "../../change/subject.js";
import { ReviewError } from "../../domain/errors.js";
import type { Policy } from "../../domain/policy.js";
import { findSigningKey, keyId, loadPublicKey, publicPem } from "../../signing/keys.js";
import type { Host } from "../host.js";
import { loadPolicy, ruleFilesOfBase } from "../intake/rules.js";
import type { Workspace } from "../runs/workspace.js";
import { signingKeyFor } from "../steps/conclude.js";

/** The local key, and the `trusted_keys` on the verifier's own default branch. A run has no say in whom we trust. */
export async function trustedKeys(repo: Repository | null, host: Host): Promise<KeyObject[]> {
  const local = findSigningKey(host.env, host.cwd);
  const branch = repo && (await defaultBranch(repo));
  const files = repo && branch ? await ruleFilesOfBase(repo, branch, host) : null;
  // With no fallback: the working tree's policy may be the change's own.
  const policy = files && loadPolicy({ ...files, fallback: null }, undefined, host);
  return withListed(local, policy?.values, host);
}

/** The keys whose earlier runs a review believes: its own, and those that the base branch's policy lists. */
export function keysTrustedBy({ run, policy, host }: Workspace, own: KeyObject | null): KeyObject[] {
  return withListed(own, run.policy?.origin === "base" ? policy : undefined, host);
}

function withListed(own: KeyObject | null, policy: Policy | undefined, { cwd }: Host): KeyObject[] {
  return [...(own ? [own] : []), ...(policy?.trusted_keys ?? []).map((pem) => loadPublicKey(pem, cwd))];
}

export interface PublicKey {
  key_id: string;
  /** SPKI PEM, as `verify --key`, `trusted_keys` and cosign take it. */
  public_key: string;
}

export function publicKey(host: Host): PublicKey {
  const key = signingKeyFor(host);
  if (key) return { key_id: keyId(key), public_key: publicPem(key) };
  throw new ReviewError(
    "usage",
    "There is no signing key, and none is made in CI or without a home folder. Set AR_SIGNING_KEY.",
  );
}
