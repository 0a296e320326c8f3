import type { Span } from "../../domain/quotes.js";
import { named } from "../../domain/text.js";
import { type ChangedFiles, innerPath } from "../files.js";
import { findName } from "../names.js";
import type { Refuse } from "./pack.js";

export function overlaps(a: Span, b: Span): boolean {
  return a.first <= b.last && b.first <= a.last;
}

/** The file of the change that a field names. */
export function changedFile({ change }: ChangedFiles, typed: string, field: string, refuse: Refuse): string {
  const files = Object.keys(change).filter((path) => change[path] !== null);
  return (
    findName(innerPath(typed) ?? "", files) ??
    refuse(field, `names ${typed}, which the diff does not add or edit. Name one of ${named(files)}.`)
  );
}
