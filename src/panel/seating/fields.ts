import { textOf } from "../../domain/basics.js";

/** Part of a catalog. Servers differ in what they list, so a missing or odd field reads as unknown. */
export type Row = Record<string, unknown>;

export function trimmedOf(value: unknown): string | null {
  return textOf(value)?.trim() ?? null;
}

/** A list of keywords. In a listing that a person saved, it may be one string, in any letter case. */
export function keywordsOf(value: unknown): string[] | null {
  const items = Array.isArray(value) ? value : trimmedOf(value)?.split(/[\s,]/);
  return items?.flatMap((item) => trimmedOf(item)?.toLowerCase() ?? []) ?? null;
}

/** Prices come as decimal strings. */
export function numberOf(value: unknown): number | null {
  const number = typeof value === "number" ? value : Number(trimmedOf(value) ?? Number.NaN);
  return Number.isFinite(number) ? number : null;
}

export function countOf(value: unknown): number | null {
  const number = numberOf(value);
  return number !== null && number >= 1 ? Math.floor(number) : null;
}
