import { createHash } from "node:crypto";

/** Environment variables as a value. Only the entrances read the process's own. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function inCi(env: Environment): boolean {
  return !["", "false", "0"].includes(env.CI?.trim().toLowerCase() ?? "");
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The form that every record uses: `2026-01-31T09:05:00+00:00`. */
export function timestamp(date: Date): string {
  return `${date.toISOString().slice(0, 19)}+00:00`;
}

/** JavaScript's own order, by UTF-16 units, which no locale can change. */
export function byUnits(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

const SURROGATE = /[\ud800-\udfff]/;

/** Orders by UTF-8 bytes, which no locale can change. */
export function byBytes(a: string, b: string): number {
  // Without surrogates, JavaScript's own order is the same.
  if (SURROGATE.test(a) || SURROGATE.test(b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return byUnits(a, b);
}

export function sortedSet<T extends string>(items: Iterable<T>): T[] {
  return [...new Set(items)].sort(byBytes);
}

export function isBlank(text: string | null | undefined): boolean {
  return !text?.trim();
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The fields of a value that nothing has checked. Anything but an object has none. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return isObject(value) ? value : {};
}

/** A value that nothing has checked, if it is a string that says something. */
export function textOf(value: unknown): string | null {
  return typeof value === "string" && !isBlank(value) ? value : null;
}

/** A look-up by a name that a user chose, which may be `constructor`. */
export function own<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
