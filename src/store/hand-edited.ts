import { fieldsOf, isObject } from "../domain/basics.js";
import { isTooDeep, repeatedKey } from "../domain/json.js";

const name = (text: string): string => text.trim().toLowerCase();
const names = (text: string): string[] => text.split(",").map(name).filter(Boolean);
/** A space parts only what looks like two of our ids: in a run of format 1, an id may hold one. */
const ids = (text: string): string[] => text.split(/;|(?<=-\d{1,9})\s+(?=\w+-\d)/).flatMap(names);
const truth = (text: string): unknown => (["true", "false"].includes(name(text)) ? name(text) === "true" : text);

/** How the text under each key is read, when a person typed it. */
const TIDY = new Map<string, (text: string) => unknown>([
  ["classification", (text) => name(text).replace(/[ -]/g, "_")],
  ["severity", (text) => name(text) || null],
  ["finding_id", name],
  ["finding_ids", ids],
  ["fixed", truth],
  ["gates_rerun", names],
  ["expires", (text) => text.trim()],
]);

/** Why it is not clear what the person meant, or null. `value` is what `json` parses to. */
export function handEditedFault(json: string, value: unknown): string | null {
  if (isTooDeep(value)) return "it has too many levels. Write it out plainly.";
  const repeated = repeatedKey(json, name);
  return repeated === undefined ? null : `it gives ${JSON.stringify(repeated)} twice. Keep one.`;
}

/** Forgives letter case, stray spaces and a list written as one string in a validation or suppression record. */
export function tidyHandEdited(value: unknown, depth = 0): unknown {
  if (depth > 2) return value;
  if (Array.isArray(value)) return value.map((item) => tidyHandEdited(item, depth + 1));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [name(key), tidyField(name(key), field, depth)]),
  );
}

/** A list with one entry for each finding, from one that lacks its brackets or names several in an entry. */
export function listSuppressions(tidied: unknown): unknown[] {
  return [tidied].flat().flatMap((entry) => {
    const named = isObject(entry) && typeof entry.finding_id === "string" ? ids(entry.finding_id) : [];
    return named.length > 1 ? named.map((finding_id) => ({ ...fieldsOf(entry), finding_id })) : [entry];
  });
}

function tidyField(key: string, field: unknown, depth: number): unknown {
  const tidy = TIDY.get(key);
  if (!tidy) return tidyHandEdited(field, depth + 1);
  if (typeof field === "string") return tidy(field);
  return Array.isArray(field) ? field.flatMap((item) => (typeof item === "string" ? tidy(item) : [item])) : field;
}
