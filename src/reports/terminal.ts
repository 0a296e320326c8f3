import { oneLine, toLines } from "../domain/text.js";
import type { Block, Tone } from "./document.js";
import { inert, inertTitle } from "./inert.js";

const COLOURS: Record<Tone, number> = { good: 32, bad: 31, warning: 33, plain: 39 };

/** One line that cannot act on a terminal, or on a CI runner that takes commands from its log. */
export function logLine(text: string): string {
  return safeStart(inert(oneLine(text)));
}

const safeStart = (line: string): string => line.replace(/^::/, ": :");

export function renderTerminal(blocks: readonly Block[], { colour }: { colour: boolean }): string {
  const bold = (text: string, tone: Tone): string => (colour ? `\x1b[1;${COLOURS[tone]}m${text}\x1b[0m` : text);
  const render = (block: Block): string => {
    switch (block.kind) {
      case "title":
        // Scripts match the two spaces after the verdict.
        return bold(safeStart(inertTitle(block.text.trim().split("  ").map(oneLine).join("  "))), block.tone);
      case "heading":
        return `\n${bold(logLine(block.text), "plain")}`;
      case "entry":
        return `  ${bold(logLine(block.text), block.tone)}`;
      case "item":
        return `  - ${logLine(block.text)}`;
      case "line":
        return logLine(block.text);
      case "code":
        return toLines(block.text.trimEnd())
          .map((line) => `    │ ${inert(line)}`)
          .join("\n");
    }
  };
  return `${blocks.map(render).join("\n")}\n`;
}
