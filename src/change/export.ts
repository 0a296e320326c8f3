// A tree as files, made from objects alone: no filter, hook or attribute of the repository has a say.
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { sum } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { foldersAbove, isSecretFile } from "../domain/paths.js";
import { missingBlob, readBlobs } from "./blobs.js";
import { git } from "./git.js";
import { MAX_FILE_BYTES, mebibytes } from "./limits.js";
import { SYMLINK_MODE, type TreeEntry } from "./raw-diff.js";
import { checkedRef } from "./refs.js";
import type { Repository } from "./repository.js";

export interface Exported {
  /** Every folder that was made. The top is `.`. */
  folders: ReadonlySet<string>;
  /** The paths of files and links. */
  files: ReadonlySet<string>;
  bytes: number;
}

const MAX_TREE_BYTES = 1024 * 1024 * 1024;
const MAX_LINK_BYTES = 4095;

/**
 * Writes `tree`, with `added` laid over it, to a new folder that any user can read. It leaves out secret files,
 * submodules, files too large to read and links that point out of the tree.
 */
export async function exportTree(
  repo: Repository,
  tree: string,
  added: Record<string, string>,
  target: string,
): Promise<Exported> {
  const entries = (await listBlobs(repo, tree)).filter(
    ({ path, size }) =>
      isPlainPath(path) && !isSecretFile(path) && size <= MAX_FILE_BYTES && !Object.hasOwn(added, path),
  );
  const sizes = [...entries.map(({ size }) => size), ...Object.values(added).map((text) => Buffer.byteLength(text))];
  const bytes = sum(sizes);
  if (bytes > MAX_TREE_BYTES) {
    const fact = `The tree holds ${mebibytes(bytes)}, and at most ${mebibytes(MAX_TREE_BYTES)} is copied.`;
    throw new ReviewError("blocked", `${fact} Store large files with Git LFS.`);
  }
  const paths = [...entries.map(({ path }) => path), ...Object.keys(added)];
  const folders = new Set([".", ...paths.flatMap(foldersAbove)]);
  // With every folder made first and no link among them, no write can be led astray.
  const misplaced = paths.find((path) => !isPlainPath(path) || folders.has(path));
  if (misplaced !== undefined) {
    const cure = "Name a file inside the tree, with only folders above it.";
    throw new ReviewError("usage", `No file can be written at ${JSON.stringify(misplaced)}. ${cure}`);
  }
  for (const folder of folders) writeFolder(join(target, folder));
  for (const [path, text] of Object.entries(added)) writeReadable(join(target, path), text);
  await writeBlobs(repo, entries, target);
  return { folders, files: new Set(paths), bytes };
}

/** Relative, and with no step that leads up or into a git folder. Git stores whatever names it is given. */
export function isPlainPath(path: string): boolean {
  return !path.includes("\0") && path.split("/").every((step) => !["", ".", "..", ".git"].includes(step.toLowerCase()));
}

/** The mode is set apart, since the umask cuts the one that a file is made with. */
export function writeReadable(file: string, content: string | Buffer, mode = 0o644): void {
  writeFileSync(file, content, { flag: "wx" });
  chmodSync(file, mode);
}

export function writeFolder(folder: string): void {
  mkdirSync(folder);
  chmodSync(folder, 0o755);
}

async function listBlobs(repo: Repository, tree: string): Promise<(TreeEntry & { size: number })[]> {
  const listing = await git(repo, ["ls-tree", "-r", "-z", "--long", "--full-tree", checkedRef(tree)]);
  const rows = listing.toString().matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)\0/g);
  return [...rows].flatMap(([, mode = "", type, blob = "", size, path = ""]) => {
    if (type !== "blob") return [];
    if (size === "BAD") throw missingBlob(blob);
    return { path, mode, blob, size: Number(size) };
  });
}

async function writeBlobs(repo: Repository, entries: TreeEntry[], target: string): Promise<void> {
  const failures: unknown[] = [];
  const due = entries.values();
  await readBlobs(
    repo,
    entries.map(({ blob }) => blob),
    ({ id, bytes }) => {
      const entry = due.next().value;
      // A reader of git's output must not throw.
      try {
        if (entry?.blob !== id || !bytes) throw missingBlob(entry?.blob ?? id);
        writeEntry(entry, bytes, target);
      } catch (error) {
        failures.push(error);
      }
    },
  );
  if (failures.length > 0) throw failures[0];
}

function writeEntry({ path, mode }: TreeEntry, bytes: Buffer, target: string): void {
  const file = join(target, path);
  if (mode !== SYMLINK_MODE) writeReadable(file, bytes, mode.endsWith("755") ? 0o755 : 0o644);
  else if (bytes.length <= MAX_LINK_BYTES && staysInside(path, bytes.toString())) symlinkSync(bytes, file);
}

/** A `..` after a name is not accepted: that name may be a link, and the way up would then start elsewhere. */
function staysInside(link: string, destination: string): boolean {
  const [, descent = ""] = /^(?:\.\.?(?:\/+|$))*(.*)$/s.exec(destination) ?? [];
  if (!/^[^/\0][^\0]*$/.test(destination) || descent.split("/").includes("..")) return false;
  return posix.join(posix.dirname(link), destination).split("/")[0] !== "..";
}
