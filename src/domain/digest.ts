import { byBytes, sha256 } from "./basics.js";

export interface Attestation {
  algorithm: string;
  inputs: number;
  digest: string;
  files: Record<string, string>;
}

/** The digest is the SHA-256 of a manifest: `HASH  PATH` lines, ordered by path, with no final newline. */
export function attest(hashes: ReadonlyMap<string, string>, algorithm = "sha256-files-v2"): Attestation {
  const entries = [...hashes].sort(([a], [b]) => byBytes(a, b));
  const manifest = entries.map(([path, hash]) => `${hash}  ${path}`).join("\n");
  return { algorithm, inputs: entries.length, digest: sha256(manifest), files: Object.fromEntries(entries) };
}

export interface Drift {
  change: "added" | "removed" | "modified";
  path: string;
}

export function findDrift(attested: Readonly<Record<string, string>>, now: ReadonlyMap<string, string>): Drift[] {
  const before = new Map(Object.entries(attested));
  return [...new Set([...before.keys(), ...now.keys()])].sort(byBytes).flatMap((path): Drift[] => {
    if (!before.has(path)) return [{ change: "added", path }];
    if (!now.has(path)) return [{ change: "removed", path }];
    return before.get(path) === now.get(path) ? [] : [{ change: "modified", path }];
  });
}

export function describeDrift({ change, path }: Drift): string {
  return `${path} was ${change}`;
}
