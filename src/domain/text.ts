/** Controls, separators and whatever is drawn as nothing, but for tab, newline and the marks that words and emoji need. */
const INVISIBLE = /(?![\t\n]|\u200C|\u200D|\uFE0E|\uFE0F)[\p{Cc}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out the characters that would act on a terminal or deceive a reader. Line breaks stay. */
export function visible(text: string): string {
  return text.toWellFormed().replace(INVISIBLE, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

export function oneLine(text: string): string {
  return visible(text.replace(/\s+/g, " ").trim());
}

/** Text from git keeps its byte-order mark, as a change may add or remove one. Most parsers refuse it. */
export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, "");
}

/** A file's lines as git counts them, made visible. */
export function toLines(text: string): string[] {
  const lines = visible(withoutBom(text).replaceAll("\r\n", "\n")).split("\n");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A list for a sentence: the first few, and how many more there are. */
export function named(items: readonly string[], most = 10): string {
  const rest = items.length - most;
  return items.slice(0, most).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** At most `most` UTF-16 units, with an ellipsis where it was cut. */
export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).replace(/\p{Surrogate}$/u, "")}…` : text;
}
