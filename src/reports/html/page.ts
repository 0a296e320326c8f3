// A page that needs nothing but itself, and the small parts that pages are made of.
import type { Tone } from "../document.js";
import { type Content, html, type Markup } from "./markup.js";
import { STYLE } from "./style.js";

/** A second guard, behind escaping: the browser runs no script and fetches nothing. */
const POLICY = html`default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;

const MARKS: Record<Tone, string | null> = { good: "✓", bad: "✕", warning: "!", plain: null };

interface Page {
  title: string;
  /** It holds the page's one `h1`. */
  body: Content;
  /** Rules that only this page needs. */
  style?: Markup;
}

export function page({ title, body, style }: Page): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}${style}</style>
</head>
<body><main>${body}</main></body>
</html>
`.toString();
}

export function section(id: string, heading: string, body: Content): Markup {
  return html`<section id="${id}"><h2>${heading}</h2>${body}</section>\n`;
}

export type Section = [id: string, heading: string, body: Content];

/** The sections that have a body, under a row of links if there are several. */
export function sections(all: readonly Section[]): Content {
  const shown = all.filter(([, , body]) => body);
  const links = shown.map(([id, heading]) => html`<a href="#${id}">${heading}</a>`);
  return [shown.length > 1 && html`<nav aria-label="Sections">${links}</nav>`, shown.map((one) => section(...one))];
}

/** The sign of a tone, for those who cannot tell its colour. */
export function mark(tone: Tone): Content {
  return MARKS[tone] && html`<span aria-hidden="true">${MARKS[tone]}&nbsp;</span>`;
}

export function badge(text: string, tone: Tone = "plain"): Markup {
  return html`<span class="badge ${tone}">${mark(tone)}${text}</span>`;
}

export function notice(body: Content, tone: Tone = "plain"): Markup {
  return html`<div class="notice ${tone}">${body}</div>`;
}

export function fold(summary: Content, body: Content, { open = false } = {}): Markup {
  return html`<details${open && html` open`}><summary>${summary}</summary>${body}</details>`;
}

export function list(items: readonly Content[]): Content {
  return items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

/** Labels with their values. One that has no value is left out. */
export function facts(pairs: readonly (readonly [string, Content])[]): Markup {
  const given = pairs.filter(([, value]) => html`${value}`.toString() !== "");
  return html`<dl class="facts">${given.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** Headline numbers, side by side. */
export function figures(items: readonly { label: string; value: Content; note?: Content }[]): Markup {
  const tiles = items.map(
    ({ label, value, note }) =>
      html`<div><dt>${label}</dt><dd class="value">${value}</dd>${note && html`<dd class="muted">${note}</dd>`}</div>`,
  );
  return html`<dl class="figures">${tiles}</dl>`;
}

type Column = string | { number: string };

/** Columns that are aligned to the right. */
export const numeric = (...headings: string[]): Column[] => headings.map((number) => ({ number }));

/** On a phone each row becomes a block, headed by its first cell. `label` names the table to a screen reader. */
export function table(label: string, columns: readonly Column[], rows: readonly (readonly Content[])[]): Content {
  const heads = columns.map((column) =>
    typeof column === "string" ? { name: column, align: null } : { name: column.number, align: html` class="number"` },
  );
  const row = (cells: readonly Content[]): Markup =>
    html`<tr>${heads.map(({ name, align }, at) => html`<td data-label="${name}"${align}>${cells[at]}</td>`)}</tr>\n`;
  const head = heads.map(({ name, align }) => html`<th scope="col"${align}>${name}</th>`);
  return (
    rows.length > 0 &&
    html`<div class="scroll"><table aria-label="${label}"><thead><tr>${head}</tr></thead><tbody>${rows.map(row)}</tbody></table></div>`
  );
}
