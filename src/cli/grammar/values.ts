// Parsers for flags that take a number or one of a few words.
import { InvalidArgumentError, Option } from "commander";
import { findWord, toNumber } from "../../policy/spelling.js";

export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    const count = toNumber(text.trim()) ?? 0;
    if (Number.isInteger(count) && count >= 1 && count <= most) return count;
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

export function amountInDollars(text: string): number {
  const usd = toNumber(text.trim()) ?? 0;
  if (usd > 0) return usd;
  throw new InvalidArgumentError("Give a number above 0, such as 5 or 0.50.");
}

/** An empty value, as from an unset shell variable, must not read as 0. */
export function wholeNumber(text: string): number {
  if (/^\s*-?\d+\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number.");
}

export function wordOf(words: readonly string[]): (text: string) => string {
  return (text) => {
    const word = findWord(text, words);
    if (word) return word;
    throw new InvalidArgumentError(`Give one of ${words.join(", ")}.`);
  };
}

export function oneOf(flags: string, description: string, words: readonly string[]): Option {
  return new Option(flags, description).choices(words).argParser(wordOf(words));
}
