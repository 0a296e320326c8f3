// Comments on lines, sent as one review so that people are notified once.
import { fieldsOf, textOf } from "../../domain/basics.js";
import { CHECK_NAME, isStatus, type LineComment } from "../code-host.js";
import { commitOf, itemsOf, unexpected } from "../fields.js";
import type { Client } from "./client.js";

/** Each is a notification, and GitHub allows 80 new comments a minute. */
const MOST_SENT_SINGLY = 20;

interface Anchor {
  path: string;
  side: "LEFT" | "RIGHT";
  line: number;
}

export async function addLineComments(
  client: Client,
  number: number,
  commit: string,
  comments: readonly LineComment[],
): Promise<LineComment[]> {
  if (comments.length === 0) return [];
  const pull = `${client.repo}/pulls/${number}`;
  const patches = await readPatches(client, pull, commit);
  const anchored = comments.flatMap((comment) => {
    const anchor = anchorOf(comment, patches);
    return anchor ? [{ comment, fields: { ...anchor, body: comment.body } }] : [];
  });
  if (anchored.length === 0) return [...comments];

  const unplaced = new Set(comments);
  // Without an event the review would stay a draft, and this event needs a body.
  const review = { commit_id: commit, event: "COMMENT", body: `Findings of ${CHECK_NAME} on the lines below.` };
  if (await isTaken(client, `${pull}/reviews`, { ...review, comments: anchored.map(({ fields }) => fields) })) {
    for (const { comment } of anchored) unplaced.delete(comment);
  } else {
    // One bad comment fails the whole review, and GitHub does not say which.
    for (const { comment, fields } of anchored.slice(0, MOST_SENT_SINGLY)) {
      if (await isTaken(client, `${pull}/comments`, { ...fields, commit_id: commit })) unplaced.delete(comment);
    }
  }
  return [...unplaced];
}

/** By path, for the diff up to `commit`. GitHub gives no patch for a binary or large file, and takes no comment there. */
async function readPatches({ rest, repo }: Client, pull: string, commit: string): Promise<Map<unknown, string>> {
  const { head, base } = fieldsOf(await rest.get(pull));
  const baseCommit = commitOf(fieldsOf(base).sha) ?? unexpected("the pull request");
  // The request's own list is for its newest commit. The first page of a comparison holds all the files that it gives.
  const files =
    fieldsOf(head).sha === commit
      ? await rest.list(`${pull}/files`)
      : fieldsOf(await rest.get(`${repo}/compare/${baseCommit}...${commit}`, { per_page: 1 })).files;
  return new Map(itemsOf(files).map(({ filename, patch }) => [filename, textOf(patch) ?? ""]));
}

function anchorOf({ newPath, oldLine, newLine }: LineComment, patches: Map<unknown, string>): Anchor | null {
  const line = newLine ?? oldLine;
  if (line === null) return null;
  const side = newLine === null ? "LEFT" : "RIGHT";
  const ranges = side === "LEFT" ? /(?:^|\n)@@ -(\d+)(?:,(\d+))?/g : /(?:^|\n)@@ \S+ \+(\d+)(?:,(\d+))?/g;
  for (const [, start, count = 1] of patches.get(newPath)?.matchAll(ranges) ?? []) {
    // Both sides of a renamed file go by its new name.
    if (line >= Number(start) && line < Number(start) + Number(count)) return { path: newPath, side, line };
  }
  return null;
}

async function isTaken({ rest }: Client, path: string, body: object): Promise<boolean> {
  try {
    await rest.send("POST", path, body);
    return true;
  } catch (error) {
    // After a forced push no line will do, and people should be told why.
    if (isStatus(error, 422) && !/not part of the pull request/i.test(error.message)) return false;
    throw error;
  }
}
