import { byBytes } from "../domain/basics.js";
import { folderOf, foldersAbove, globMatcher, isSecretFile } from "../domain/paths.js";
import type { Policy } from "../domain/policy.js";
import { named, oneLine, toLines } from "../domain/text.js";
import type { Redact } from "../system/secrets/redact.js";
import type { TreeReader } from "./code-view.js";

const GUIDANCE_FILES = ["REVIEW.md", "AGENTS.md", "CLAUDE.md"];

/** In characters. Guidance goes with every request, so a long file would crowd out the change. */
const MAX_DOCUMENT = 12_000;
const MAX_IN_ALL = 24_000;
const MAX_DOCUMENTS = 30;

interface GuidanceSource {
  tree: TreeReader;
  isWithheld(path: string): boolean;
  redact: Redact;
}

/**
 * The policy's instructions that concern these paths, then the guidance files above them, redacted. `tree` is the tip
 * of the base branch, so that a change cannot instruct its own reviewers.
 */
export async function collectGuidance(
  policy: Policy,
  changedPaths: readonly string[],
  tree: TreeReader,
  redact: Redact,
): Promise<string> {
  const isExcluded = globMatcher(policy.exclude ?? []);
  const base = { tree, redact, isWithheld: (path: string) => isExcluded(path) || isSecretFile(path) };
  const instructions = (policy.instructions ?? [])
    .filter(({ paths = [] }) => paths.length === 0 || changedPaths.some(globMatcher(paths)))
    .map(({ paths, text }) => (paths?.length ? `For ${paths.join(", ")}: ${text}` : text));
  const documents = await listDocuments(await findDocuments(changedPaths, base), base);
  const text = [...instructions, ...documents].filter((part) => part !== "").join("\n\n");
  return text && redact(text);
}

/** From the root down. */
async function findDocuments(changedPaths: readonly string[], { tree, isWithheld }: GuidanceSource): Promise<string[]> {
  const above = changedPaths.filter((path) => !isWithheld(path)).flatMap(foldersAbove);
  const folders = new Set(["", ...above.map((folder) => `${folder}/`)]);
  const blobs = await tree.blobs();
  const depth = (folder: string): number => folder.split("/").length;
  return [...folders]
    .sort((a, b) => depth(a) - depth(b) || byBytes(a, b))
    .flatMap((folder) => GUIDANCE_FILES.map((name) => folder + name))
    .filter((path) => blobs.has(path) && !isWithheld(path));
}

async function listDocuments(paths: string[], base: GuidanceSource): Promise<string[]> {
  const listed = new Set<string>();
  const unread = paths.slice(MAX_DOCUMENTS);
  const parts: string[] = [];
  let room = MAX_IN_ALL;
  for (const { path, text } of await readDocuments(paths.slice(0, MAX_DOCUMENTS), base)) {
    const folder = folderOf(path);
    // CLAUDE.md is often a link to AGENTS.md, or a copy of it.
    if (text === "" || listed.has(folder + text)) continue;
    listed.add(folder + text);
    const shown = upToLineEnd(text, Math.min(room, MAX_DOCUMENT));
    room -= shown.length;
    const heading = folder && `For the files in ${oneLine(folder)}:\n`;
    if (shown)
      parts.push(`${heading}${shown}${shown === text ? "" : `\n[The rest of ${oneLine(path)} is not shown.]`}`);
    else unread.push(path);
  }
  return unread.length > 0 ? [...parts, `[No room for ${named(unread.map(oneLine), 5)}.]`] : parts;
}

/** Each is redacted whole, since a cut could leave half a secret. */
async function readDocuments(paths: string[], { tree, isWithheld, redact }: GuidanceSource) {
  const [blobs, files] = await Promise.all([tree.blobs(), tree.read(paths)]);
  // A link gives the blob of its target.
  const leadsToWithheld = (path: string, blob: string): boolean =>
    blob !== blobs.get(path) && [...blobs].some(([target, id]) => id === blob && isWithheld(target));
  return Promise.all(
    [...files.values()]
      .filter(({ path, blob }) => !leadsToWithheld(path, blob))
      .map(async ({ path, text }) => ({ path, text: toLines((await redact(text)).trim()).join("\n") })),
  );
}

function upToLineEnd(text: string, most: number): string {
  return text.length <= most ? text : text.slice(0, Math.max(text.lastIndexOf("\n", most), 0));
}
