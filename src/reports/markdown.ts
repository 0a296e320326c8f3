import { oneLine, toLines } from "../domain/text.js";
import type { Block } from "./document.js";
import { inert, inertTitle } from "./inert.js";

/** Nothing inside a code span is markup, so one is kept. */
const CODE_SPAN = /(?<!`)`[^`]+`(?!`)/;
/** With `www.`: as a link, an address would swallow the backslash or backtick after it, and let HTML through. */
const MARKUP = /[\\`*_[\]<>&|~#!$]|%(?=[\w"])|(?<=www)\./;
/** Inside a mention, an address, or a reference such as `#1`, `!1`, `GH-1` or `a/b/pull/1`. */
const REFERENCE = /(?<=@)(?=\S)|(?<=:)(?=\/\/)|(?<=[#!]|GH-|\/(?:issues|pull|discussions)\/)(?=\d)/;
const TOKENS = new RegExp(`(${CODE_SPAN.source})|${MARKUP.source}`, "gi");
const REFERENCES = new RegExp(`(${CODE_SPAN.source})|${REFERENCE.source}`, "gi");
const WORD_JOINER = "\u2060";

export function renderMarkdown(blocks: readonly Block[]): string {
  const parts = blocks.map(
    (block, at) => (block.kind === "item" && blocks[at - 1]?.kind === "item" ? "" : "\n") + render(block),
  );
  return `${parts.join("\n").trimStart()}\n`;
}

function render({ kind, text }: Block): string {
  switch (kind) {
    case "title":
      return `# ${escaped(inertTitle(oneLine(text)))}`;
    case "heading":
      return `## ${inline(text)}`;
    case "entry":
      return `**${inline(text)}**`;
    case "item":
      return `- ${inline(text)}`;
    case "line":
      return inline(text);
    case "code":
      // With a bar in front, no line can close the fence or pass for one of ours.
      return ["```text", ...toLines(text.trimEnd()).map((line) => `│ ${inert(line)}`), "```"].join("\n");
  }
}

function inline(text: string): string {
  return escaped(inert(oneLine(text)));
}

/** Text that stays text. Hosts look for references after they have read the escapes, so a word joiner parts those. */
function escaped(line: string): string {
  return line
    .replace(REFERENCES, (_, span) => span ?? WORD_JOINER)
    .replace(TOKENS, (markup, span) => span ?? `\\${markup}`)
    .replaceAll(WORD_JOINER, "&#8288;")
    .replace(/^(\d*)([-+=./):])/, "$1\\$2");
}
