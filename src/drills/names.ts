// Names as people type them.
import { ReviewError } from "../domain/errors.js";
import { didYouMean } from "../domain/suggest.js";

/** The name that was meant, whatever its letter case. */
export function findName(typed: string, names: readonly string[]): string | undefined {
  if (names.includes(typed)) return typed;
  const alike = names.filter((name) => name.toLowerCase() === typed.toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}

/** The items that go by one of the typed names. With none typed, all of them. */
export function pickNamed<T>(
  items: readonly T[],
  namesOf: (item: T) => string[],
  typed: readonly string[],
  { noun, cure }: { noun: string; cure: string },
): T[] {
  const known = [...new Set(items.flatMap(namesOf))];
  const wanted = typed.map((text) => {
    const name = findName(text.trim(), known);
    if (name !== undefined) return name;
    throw new ReviewError("usage", `There is no ${noun} ${JSON.stringify(text)}.${didYouMean(text, known)} ${cure}`);
  });
  return items.filter((item) => typed.length === 0 || namesOf(item).some((name) => wanted.includes(name)));
}
