// Walks a schema and a hand-written value together, and gives the value its one tidy form.
import { isObject, own } from "../domain/basics.js";
import { schemaFaults } from "../domain/validate.js";
import { fileError, readDocument } from "./document.js";
import { findWord, splitNames, splitWords, toBoolean, toNumber } from "./spelling.js";

/** The part of JSON Schema that the two files use. */
export interface Schema {
  type?: string | readonly string[];
  enum?: readonly (string | null)[];
  pattern?: string;
  properties?: Readonly<Record<string, Schema>>;
  additionalProperties?: Schema | false;
  items?: Schema;
}

/** Ends the reading with a sentence about the value in hand. */
export type Refuse = (fault: string) => never;

/** What the schema cannot say about one place. */
export interface Rule {
  /** Rewrites a value that was written as one piece of text. */
  text?: (text: string, refuse: Refuse) => unknown;
  /** Rewrites each key of a map. */
  key?: (key: string, refuse: Refuse) => string;
  /** A list of names, in which a comma or a new line parts two items. */
  names?: true;
  /** A list in which a space parts two items as well. */
  words?: true;
}

/** By place, with `*` for any item or chosen key: `gates.*.needs`. */
export type Rules = Readonly<Record<string, Rule>>;

interface Place {
  file: string;
  rules: Rules;
  path: string[];
  pattern: string[];
}

/** The file's content, tidied and known to fit the schema. */
export function readTidy(text: string, file: string, schema: Schema, rules: Rules): unknown {
  const document = readDocument(text, file);
  if (!isObject(document)) throw fileError(file, 'the top level must be a map of "key: value" entries.');
  const { $schema: _editorHint, ...content } = document;
  const value = tidy(content, schema, { file, rules, path: [], pattern: [] });
  const faults = schemaFaults(schema, value);
  if (faults.length > 0) throw fileError(file, faults.join(" "));
  return value;
}

/** What cannot be tidied is left as it is, for the schema to name. */
function tidy(written: unknown, schema: Schema, place: Place): unknown {
  const { text: rewrite } = ruleAt(place);
  let value: unknown = isObject(written) || Array.isArray(written) ? written : String(written ?? "").trim();
  if (typeof value === "string" && rewrite) value = rewrite(value, refuser(place));

  if (schema.items) return tidyItems(value, schema.items, place);
  // A rule may have read a word such as "none" as no value.
  if (schema.type === "object" && value != null) return tidyEntries(value === "" ? {} : value, schema, place);
  return typeof value === "string" ? tidyScalar(value, schema, refuser(place)) : value;
}

function tidyItems(value: unknown, schema: Schema, place: Place): unknown[] {
  const { names, words } = ruleAt(place);
  const split = words ? splitWords : names && splitNames;
  return (value === "" ? [] : [value].flat())
    .flatMap((item) => (split && typeof item === "string" ? split(item) : [item]))
    .map((item, index) => tidy(item, schema, within(place, String(index), "*")));
}

function tidyEntries(value: unknown, schema: Schema, place: Place): Record<string, unknown> {
  const { properties = {}, additionalProperties: chosen } = schema;
  const { key: rewrite = (key: string) => key } = ruleAt(place);
  const refuse = refuser(place);
  if (!isObject(value)) {
    const keys = schema.properties ? ` Its keys are ${Object.keys(properties).join(", ")}.` : "";
    return refuse(`must be a map of "key: value" entries.${keys}`);
  }
  const spellings = new Map<string, string>();

  const entries = Object.entries(value).map(([written, item]) => {
    const trimmed = written.trim() || refuse("has a blank key.");
    const key = chosen ? rewrite(trimmed, refuse) : (findWord(trimmed, Object.keys(properties)) ?? trimmed);
    const earlier = spellings.get(key.toLowerCase());
    if (earlier !== undefined) refuse(`has both "${earlier}" and "${written}", which are one key. Keep one.`);
    spellings.set(key.toLowerCase(), written);
    const itemSchema = chosen || own(properties, key);
    return [key, itemSchema ? tidy(item, itemSchema, within(place, key, chosen ? "*" : key)) : item];
  });
  return Object.fromEntries(entries);
}

function tidyScalar(text: string, schema: Schema, refuse: Refuse): unknown {
  const types = [schema.type].flat();
  const nullable = types.includes("null") || schema.enum?.includes(null);
  if (nullable && ["", "null", "none"].includes(text.toLowerCase())) return null;
  if (schema.enum)
    return (
      findWord(
        text,
        schema.enum.filter((word) => word !== null),
      ) ?? text
    );
  if (types.includes("boolean")) {
    return toBoolean(text) ?? refuse(`must be true or false, not ${JSON.stringify(text)}.`);
  }
  if (types.includes("number") || types.includes("integer")) {
    return toNumber(text) ?? refuse(`must be a plain number, with no unit or separator, not ${JSON.stringify(text)}.`);
  }
  return text === "" && schema.pattern ? refuse("is blank. Fill it in or remove it.") : text;
}

function ruleAt({ rules, pattern }: Place): Rule {
  return own(rules, pattern.join(".")) ?? {};
}

function within(place: Place, key: string, pattern: string): Place {
  return { ...place, path: [...place.path, key], pattern: [...place.pattern, pattern] };
}

function refuser({ file, path }: Place): Refuse {
  return (fault) => {
    throw fileError(file, `${path.length === 0 ? "the top level" : `"${path.join(".")}"`} ${fault}`);
  };
}
