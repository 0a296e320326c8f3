import { distance } from "fastest-levenshtein";

/** Anything shorter is a part of too many names. */
const SHORTEST_PART = 3;

/** The end of an error message about a mistyped name: ` Did you mean "risk"?` Empty if no name is like it. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const text = typed.toLowerCase();
  const [nearest] = known
    .map((name) => ({ name, slips: distance(text, name.toLowerCase()) }))
    .filter(({ name, slips }) => slips <= Math.ceil(text.length / 3) || holdsOther(text, name.toLowerCase()))
    .sort((a, b) => a.slips - b.slips);
  return nearest ? ` Did you mean "${nearest.name}"?` : "";
}

function holdsOther(a: string, b: string): boolean {
  return Math.min(a.length, b.length) >= SHORTEST_PART && (a.includes(b) || b.includes(a));
}
