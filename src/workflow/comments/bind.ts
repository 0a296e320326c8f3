// From an id in the run that was shown to the same finding or hit in this one.
import { isDeepStrictEqual } from "node:util";
import { openTree } from "../../change/objects.js";
import { CodeView } from "../../context/code-view.js";
import { ReviewError } from "../../domain/errors.js";
import type { RunRecords } from "../../domain/layout.js";
import type { Hit } from "../../domain/records/gates.js";
import type { ChangeRecord } from "../../domain/records/run.js";
import { hitsIn, type Target } from "../../triage/decisions.js";
import type { Bound } from "../intake/matter.js";
import { type Briefed, standingsIn, standingsOf } from "../runs/workspace.js";

/** `unknown`: the run that was shown had no such id. `gone`: this run does not have what it meant. */
export function findAgain(briefed: Briefed, shown: RunRecords, id: string): Target | "unknown" | "gone" {
  const then = standingsIn(shown).find(({ dossier }) => dossier.finding.id === id);
  if (then) {
    const standing = standingsOf(briefed).find(({ dossier }) => isDeepStrictEqual(dossier.origin, then.dossier.origin));
    return standing ? { id: standing.dossier.finding.id, standing } : "gone";
  }
  const hitIn = ({ gates }: RunRecords): Hit | undefined => hitsIn(gates).find((hit) => hit.id.toLowerCase() === id);
  const [before, now] = [hitIn(shown), hitIn(briefed.store.records)];
  if (!before) return "unknown";
  const isSame = now && (["rule", "severity", "file", "evidence"] as const).every((key) => now[key] === before[key]);
  return isSame ? { id: now.id, standing: null } : "gone";
}

/** Of a finding's file and the files that some evidence names, those that are not as they were in the run shown. */
export async function editedSince(
  { code, policy, redact }: Briefed,
  bound: Bound,
  { change }: RunRecords,
  file: string,
  evidence: string,
): Promise<string[]> {
  if (change?.subject.tree === bound.change.subject.tree) return [];
  const blobs = change && (await blobsOf(bound, change));
  if (!blobs) return [file];
  // The evidence may name a file that has been deleted since, so names are looked up in both trees.
  const then = new CodeView([], { blobs: async () => blobs, read: async () => new Map() }, policy, redact);
  const now = await code.cite([file, ...(await then.mentionedIn(evidence)), ...(await code.mentionedIn(evidence))]);
  return now.filter((cited) => cited.blob !== (blobs.get(cited.file) ?? null)).map((cited) => cited.file);
}

/** Built from the merge base, since a test merge or a rewritten commit is not in a later clone. Null if that is not either. */
async function blobsOf({ repo }: Bound, { subject, files }: ChangeRecord): Promise<Map<string, string> | null> {
  try {
    const blobs = new Map(await openTree(repo, subject.merge_base).blobs());
    for (const { path, old_path } of files) blobs.delete(old_path ?? path);
    for (const { path, new_blob } of files) if (new_blob) blobs.set(path, new_blob);
    return blobs;
  } catch (error) {
    if (error instanceof ReviewError) return null;
    throw error;
  }
}
