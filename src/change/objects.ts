import type { FileVersion } from "../domain/change.js";
import type { TreeFiles } from "../domain/tree.js";
import { missingBlob, readBlobs } from "./blobs.js";
import { byteKind, isText } from "./content.js";
import { git } from "./git.js";
import { SUBMODULE_MODE, SYMLINK_MODE, type TreeEntry } from "./raw-diff.js";
import { checkedRef, isObjectId, requireObject } from "./refs.js";
import type { Repository } from "./repository.js";

const MAX_PATH_LENGTH = 4096;

export interface Tree extends TreeFiles {
  /** The object id at every path. A submodule's is its commit. */
  blobs(): Promise<ReadonlyMap<string, string>>;
  /** The regular files at these exact paths, through links that stay in the tree. Any other string is left out. */
  read(paths: string[]): Promise<Map<string, FileVersion>>;
}

interface Listing {
  blobs: Map<string, string>;
  regular: Map<string, TreeEntry>;
  links: Set<string>;
}

/** A review asks of its base, its merge base and its subject, from many places. A scan of each commit moves on. */
const TREES_KEPT = 4;
const listings = new WeakMap<Repository, Map<string, Promise<Listing>>>();

/** A tree to ask many things of. It is listed once, and only if somebody asks. */
export function openTree(repo: Repository, treeish: string): Tree {
  let listing: Promise<Listing> | undefined;
  const list = () => {
    listing ??= isObjectId(treeish) ? sharedListing(repo, treeish) : listTree(repo, treeish);
    return listing;
  };
  return {
    blobs: async () => (await list()).blobs,
    paths: async () => [...(await list()).blobs.keys()],
    read: async (paths) => (paths.length === 0 ? new Map() : readEntries(repo, treeish, await list(), paths)),
  };
}

function sharedListing(repo: Repository, id: string): Promise<Listing> {
  const kept = listings.get(repo) ?? new Map<string, Promise<Listing>>();
  const listing = kept.get(id) ?? listTree(repo, id);
  listings.set(repo, new Map([...kept.set(id, listing)].slice(-TREES_KEPT)));
  return listing;
}

async function readEntries(
  repo: Repository,
  treeish: string,
  { regular, links }: Listing,
  paths: string[],
): Promise<Map<string, FileVersion>> {
  const files = new Map<string, FileVersion>();
  // Git is asked by id where it can be, so that it never has to interpret the caller's string.
  const requests = [...new Set(paths)].flatMap((path) => {
    const name = regular.get(path)?.blob ?? (leadsThroughLink(path, links) ? `${treeish}:${path}` : null);
    return name ? { path, name } : [];
  });
  const blobs = new Map<string, { id: string; bytes: Buffer | null }>();
  await readBlobs(repo, [...new Set(requests.map(({ name }) => name))], (blob) => blobs.set(blob.name, blob));

  for (const { path, name } of requests) {
    const blob = blobs.get(name);
    if (!blob && regular.has(path)) throw missingBlob(name);
    const entry = blob && (regular.get(path) ?? [...regular.values()].find((target) => target.blob === blob.id));
    if (entry) files.set(path, { ...entry, path, text: textIn(entry, blob.bytes) });
  }
  return files;
}

function textIn(entry: TreeEntry, bytes: Buffer | null): string {
  return bytes && isText(entry, byteKind(bytes)) ? bytes.toString() : "";
}

function leadsThroughLink(path: string, links: Set<string>): boolean {
  if (path.length > MAX_PATH_LENGTH || /\p{Cc}/u.test(path)) return false;
  const steps = path.split("/");
  return steps.some((_, at) => links.has(steps.slice(0, at + 1).join("/")));
}

async function listTree(repo: Repository, treeish: string): Promise<Listing> {
  const listing = await git(repo, ["ls-tree", "-r", "-z", "--full-tree", checkedRef(treeish)]).catch(async (error) => {
    // An unknown ref has a better message than git's, but only a failure is worth the extra process.
    await requireObject(repo, treeish, "tree");
    throw error;
  });
  const rows = listing.toString().matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
  const entries = Array.from(rows, ([, mode = "", blob = "", path = ""]) => ({ path, mode, blob }));
  const regular = entries.filter(({ mode }) => mode !== SYMLINK_MODE && mode !== SUBMODULE_MODE);
  return {
    blobs: new Map(entries.map(({ path, blob }) => [path, blob])),
    regular: new Map(regular.map((entry) => [entry.path, entry])),
    links: new Set(entries.filter(({ mode }) => mode === SYMLINK_MODE).map(({ path }) => path)),
  };
}
