import pLimit from "p-limit";
import { sha256 } from "../../domain/basics.js";
import type { ChangedFile } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import { folderOf } from "../../domain/paths.js";
import type { Hit } from "../../domain/records/gates.js";
import { oneLine, plural } from "../../domain/text.js";
import type { GateScope } from "../builtin-gate.js";
import { type Advisory, audit } from "./auditors.js";
import { auditorFor, lockfileKind, OSV_INSTALL } from "./lockfiles.js";
import { newDependencies, pythonName } from "./manifests.js";

const AT_ONCE = 4;

export async function compareLockfiles(
  scope: GateScope,
  files: ChangedFile[],
): Promise<{ hits: Hit[]; summary: string }> {
  const lockfiles = files.filter(({ path }) => lockfileKind(path));
  const unlocked = await unlockedDependencies(
    scope,
    files.filter(({ path }) => !lockfileKind(path)),
  );
  const brought = (await pLimit(AT_ONCE).map(lockfiles, (file) => broughtIn(scope, file))).flat();
  const sentences = [
    lockfiles.length === 0
      ? "The change edits no lockfile."
      : `Audited ${plural(lockfiles.length, "changed lockfile")}. Advisories that the change brings in: ${brought.length}.`,
    ...(brought.length > 0 ? ["Move to versions that have the fix."] : []),
    ...(unlocked.length > 0
      ? [`New dependencies in no lockfile, and so not audited: ${unlocked.length}. Lock them and commit the lockfile.`]
      : []),
  ];
  return { hits: [...brought, ...unlocked], summary: sentences.join(" ") };
}

async function broughtIn(scope: GateScope, { path, before, after, content }: ChangedFile): Promise<Hit[]> {
  if (!after || content !== "text") throw new ReviewError("blocked", `${path} is not text. Save it as UTF-8.`);
  const auditorOf = (lockfile: string) => {
    const kind = lockfileKind(lockfile);
    return kind ? auditorFor(kind, scope.tools) : null;
  };
  const auditor = auditorOf(path);
  if (!auditor)
    throw new ReviewError("blocked", `Nothing installed can audit ${path}. Install osv-scanner: ${OSV_INSTALL}.`);
  const found = await audit(auditor, scope, after);
  if (found.length === 0) return [];

  // A move to another package manager brings in nothing that the lockfile it replaces already held.
  const replaced = scope.change.files.filter((one) => !one.after && folderOf(one.path) === folderOf(path));
  const earlier = [before, ...replaced.map((one) => one.before)].flatMap((version) => {
    const serves = version && auditorOf(version.path);
    return serves ? audit(serves, scope, version) : [];
  });
  const key = (advisory: Advisory) => `${advisory.id} in ${advisory.package}`;
  const known = new Set((await Promise.all(earlier)).flat().map(key));
  const fresh = new Map(found.filter((one) => !known.has(key(one))).map((one) => [key(one), one]));
  return [...fresh].map(([what, { id, title, severity }]) => ({
    id: `deps-${sha256(`${path}\0${what}`).slice(0, 10)}`,
    rule: oneLine(id),
    severity,
    effect: "FAIL",
    title: oneLine(`${what}: ${title}`),
    file: path,
    line: null,
    evidence: `${auditor} reports it after the change and not before.`,
  }));
}

/** Scanners read lockfiles, so a dependency that is in none would pass unseen. */
async function unlockedDependencies({ after }: GateScope, manifests: ChangedFile[]): Promise<Hit[]> {
  const added = newDependencies(manifests);
  if (added.length === 0) return [];
  const lockfiles = await after.read((await after.paths()).filter(lockfileKind));
  const locks = [...lockfiles].map(([path, { text }]) => ({
    ecosystem: lockfileKind(path)?.ecosystem,
    folder: folderOf(path),
    words: new Set(pythonName(text).split(/[^\w-]+/)),
  }));
  return added
    .filter(({ ecosystem, name, file }) => {
      const parts = pythonName(name).split(/[@/]/).filter(Boolean);
      const holds = ({ words }: { words: Set<string> }) => parts.every((part) => words.has(part));
      return !locks.some((lock) => lock.ecosystem === ecosystem && file.startsWith(lock.folder) && holds(lock));
    })
    .map(({ name, file }) => ({
      id: `deps-${sha256(`${file}\0${name}`).slice(0, 10)}`,
      rule: "not-locked",
      severity: "high",
      title: oneLine(`${name} is in no lockfile`),
      file,
      line: null,
      evidence: "No lockfile in this folder or above it names the package, so its advisories are unknown.",
    }));
}
