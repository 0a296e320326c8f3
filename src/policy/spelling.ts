// How people spell values, alike in a file, a flag and a variable.
import { own } from "../domain/basics.js";

const BOOLEANS = { true: true, yes: true, on: true, false: false, no: false, off: false };

export const NO_COST_CAP = ["none", "off", "unlimited"];
export const GATE_NAME_RULE = 'Use up to 64 letters, digits, ".", "_" or "-", and start with a letter or digit.';

/** `data_privacy`, `Data-Privacy` and `dataPrivacy` are one word. */
function fold(text: string): string {
  return text.toLowerCase().replace(/[\s_-]/g, "");
}

export function findWord<T extends string>(text: string, words: readonly T[]): T | undefined {
  const folded = fold(text);
  return words.find((word) => fold(word) === folded);
}

export function splitNames(text: string): string[] {
  return text
    .split(/[,\n]/)
    .map((name) => name.trim())
    .filter(Boolean);
}

/** For names that never hold a space, such as those of gates, hosts and variables. */
export function splitWords(text: string): string[] {
  return text.match(/[^\s,;]+/g) ?? [];
}

export function toBoolean(text: string): boolean | undefined {
  return own(BOOLEANS, text.toLowerCase());
}

/** Decimal notation only: `Number` alone would also take "", "0x10" and "Infinity". */
export function toNumber(text: string): number | undefined {
  const value = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

export function meansNoCostCap(text: string): boolean {
  return text === "" || NO_COST_CAP.includes(text.toLowerCase()) || toNumber(text) === 0;
}
