// Renders a comment so that it fits every host, whatever is in it.
import { clipped, named } from "../../domain/text.js";
import { type Block, line } from "../document.js";
import { renderMarkdown } from "../markdown.js";

export interface CommentDocument {
  /** Always shown. It has a handful of blocks, so that clipping each one bounds it. */
  lead: Block[];
  folds: Fold[];
  link: string | null;
}

export interface Fold {
  title: string;
  /** An entry is shown whole or left out. */
  entries: Block[][];
}

/** GitHub's limit is 65,536, and may count bytes. The rest is room for the folds' tags, the count and the markers. */
const MOST_BYTES = 60_000;
const MOST_IN_LEAD = 400;
const MOST_IN_FOLD = 1500;
const MOST_IN_LINK = 1000;

export function renderComment({ lead, folds, link }: CommentDocument): string {
  const top = render(lead, folds.length > 0 ? MOST_IN_LEAD : MOST_IN_FOLD) + renderLink(link);
  const fitted = fit(folds, MOST_BYTES - Buffer.byteLength(top));
  const leftOut = fitted
    .filter(({ shown, total }) => shown.length < total)
    .map(({ title, shown, total }) => `${total - shown.length} of ${total} under ${title}`);
  const count = line(`Left out to fit: ${named(leftOut)}. The run's verdict.md has them all.`);
  const details = fitted
    .filter(({ shown }) => shown.length > 0)
    .map(
      ({ title, shown, total }) => `<details><summary>${title} (${total})</summary>\n\n${joined(shown)}\n</details>\n`,
    );
  return [top, ...(leftOut.length > 0 ? [renderMarkdown([count])] : []), ...details].join("\n").trimEnd();
}

/** Short folds are served first, so that a flood of findings cannot push out a caveat. */
function fit(folds: Fold[], bytes: number): { title: string; shown: string[]; total: number }[] {
  const fitted = folds.map(({ title, entries }) => ({
    title: title.replace(/[^\w ]/g, ""),
    entries,
    total: entries.length,
    shown: [] as string[],
  }));
  let room = bytes;
  for (const { entries, shown } of fitted.toSorted((a, b) => a.total - b.total)) {
    for (const entry of entries) {
      const text = render(entry, MOST_IN_FOLD);
      const size = Buffer.byteLength(text) + 1;
      if (size > room) continue;
      shown.push(text);
      room -= size;
    }
  }
  return fitted;
}

function render(blocks: Block[], most: number): string {
  return renderMarkdown(blocks.map((block) => ({ ...block, text: clipped(block.text, most) })));
}

/** Entries that are single items make one list. */
function joined(entries: string[]): string {
  return entries.join(entries.every((entry) => entry.startsWith("- ")) ? "" : "\n");
}

function renderLink(link: string | null): string {
  if (link === null || link.length > MOST_IN_LINK) return "";
  return `\n[Open the run](<${link.replace(/[<>\\\s]/g, encodeURIComponent)}>)\n`;
}
