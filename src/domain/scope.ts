// Which files of a change the reviewers must read. The context and the aggregator both ask here.
import { sha256 } from "./basics.js";
import { type Change, type ChangedFile, EXECUTABLE_MODE } from "./change.js";
import { globMatcher, isSecretFile } from "./paths.js";
import type { Policy } from "./policy.js";
import type { ChangeRecord, FileRecord } from "./records/run.js";
import { TIERS, type Tier } from "./tiers.js";

/** The named rules by which a file's contents may go unread. */
export type OmissionRule = "policy" | "secret_file" | "binary" | "submodule";

export function omissionRules(policy: Policy): (file: FileRecord) => OmissionRule | null {
  const isExcluded = globMatcher(policy.exclude ?? []);
  return (file) => {
    const { path, old_path, content } = file;
    // A file moved into an excluded folder has also left a place that is reviewed.
    if (isExcluded(path) && isExcluded(old_path ?? path)) return "policy";
    if (isSecretFile(path)) return isWithheldProgram(file) ? null : "secret_file";
    return content === "binary" || content === "submodule" ? content : null;
  };
}

/** A file that moves in from a place that nobody reviews is new to the reviewers. */
export function movesIntoReview(policy: Policy): (file: FileRecord) => boolean {
  const isExcluded = globMatcher(policy.exclude ?? []);
  return ({ old_path }) => old_path !== null && (isExcluded(old_path) || isSecretFile(old_path));
}

const LOCKFILE_NAMES = [
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "Cargo.lock",
  "poetry.lock",
  "uv.lock",
  "Pipfile.lock",
  "go.sum",
  "go.work.sum",
  "Gemfile.lock",
  "composer.lock",
] as const;
export type LockfileName = (typeof LOCKFILE_NAMES)[number];

/** Set for a plain file that has a lockfile's name on both sides. Only such a file may be read as a list of packages. */
export function lockfileName({ path, old_path, old_mode, new_mode }: FileRecord): LockfileName | null {
  const isPlain = [old_mode, new_mode].every((mode) => mode === null || mode === "100644");
  const isNamed = (name: string): boolean => [path, old_path ?? path].every((one) => `/${one}`.endsWith(`/${name}`));
  return (isPlain && LOCKFILE_NAMES.find(isNamed)) || null;
}

/** No seat can be shown it, so it blocks unless a named rule leaves it out. */
export function isUnreadable(file: FileRecord): boolean {
  return file.content === "opaque" || isWithheldProgram(file);
}

/** Its name forbids sending it, and its mode says that it is code. */
function isWithheldProgram({ path, new_mode }: FileRecord): boolean {
  return new_mode === EXECUTABLE_MODE && isSecretFile(path);
}

export function toFileRecord({ path, status, content, before, after, hunks }: ChangedFile): FileRecord {
  return {
    path,
    old_path: before && before.path !== path ? before.path : null,
    status,
    content,
    old_mode: before?.mode ?? null,
    new_mode: after?.mode ?? null,
    old_blob: before?.blob ?? null,
    new_blob: after?.blob ?? null,
    hunks,
  };
}

/** Equal for two diffs exactly when they take the same file from and to the same bytes and modes. */
export function diffIdentity(file: FileRecord): string {
  return sha256(JSON.stringify([file.old_path, file.path, file.old_mode, file.new_mode, file.old_blob, file.new_blob]));
}

export function changedPaths(change: Change | undefined): string[] {
  return change?.files.flatMap(({ path, before }) => [path, before?.path ?? path]) ?? [];
}

/** The highest tier whose `risk_paths` hold one of these paths. */
export function tierOfPaths({ risk_paths = {} }: Policy, paths: readonly string[]): Tier | undefined {
  // `src/auth` is meant as the folder; read strictly, it would guard nothing.
  const withContents = (glob: string): string[] => (glob.endsWith("*") ? [glob] : [glob, `${glob}/**`]);
  return TIERS.findLast((tier) => paths.some(globMatcher((risk_paths[tier] ?? []).flatMap(withContents))));
}

export function toChangeRecord({ subject, commits, files, request }: Change): ChangeRecord {
  return { subject, commits: commits.map(({ id }) => id), files: files.map(toFileRecord), ...(request && { request }) };
}
