// Text, code and long lists, as every page shows them.
import { clipped } from "../../domain/text.js";
import { type Content, html, type Markup } from "./markup.js";
import { fold, list } from "./page.js";

const MOST_ROWS_UNFOLDED = 25;
const ROWS_BEFORE_FOLDS = 10;
const ROWS_IN_A_FOLD = 200;

export const mono = (text: string | null | undefined): Content => text && html`<code>${text}</code>`;

export const muted = (content: Content): Content => content && html`<div class="muted">${content}</div>`;

export const prose = (text: string | null | undefined): Content => text && html`<div class="prose">${text}</div>`;

/** A browser drops a line break that comes straight after `<pre>`, so the text's own first one is kept. */
export const listing = (text: string): Content => text.trim() !== "" && html`<pre>\n${text.trimEnd()}</pre>`;

/** `test_quality` and `NOT_APPLICABLE`, as words. */
export const words = (name: string): string => name.replaceAll("_", " ");

export const moment = (timestamp: string): string => timestamp.replace(/^([\d-]+)T([\d:]+)\+00:00$/, "$1 $2 UTC");

/** One of the program's sentences, in which backticks set off a command. */
export function sentence(text: string): Content {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? mono(part) : part));
}

export function sentences(all: readonly string[]): Content {
  return inStretches(
    all,
    (text) => clipped(text, 32),
    (some) => list(some.map(sentence)),
  );
}

/** Of many items the first are shown and the rest folded in stretches, so that the page stays short and drops none. */
export function inStretches<T>(items: readonly T[], name: (item: T) => string, show: (some: T[]) => Content): Content {
  if (items.length <= MOST_ROWS_UNFOLDED) return show([...items]);
  const folds = Array.from({ length: Math.ceil(items.length / ROWS_IN_A_FOLD) }, (_, at): Markup => {
    const start = Math.max(at * ROWS_IN_A_FOLD, ROWS_BEFORE_FOLDS);
    const some = items.slice(start, (at + 1) * ROWS_IN_A_FOLD);
    const names = some.map(name);
    const span = html`<span class="muted">${names[0]} to ${names.at(-1)}</span>`;
    return fold(html`${start + 1}–${start + some.length} of ${items.length}: ${span}`, show(some));
  });
  return [show(items.slice(0, ROWS_BEFORE_FOLDS)), folds];
}
