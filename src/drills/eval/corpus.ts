// A corpus is a folder of pairs: a change with one labelled defect, and the same change without it.
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import type { FromSchema } from "json-schema-to-ts";
import { byBytes, fieldsOf, own, sortedSet } from "../../domain/basics.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { choice, integer, list, map, nonBlank, nullableString, object, string } from "../../domain/schema.js";
import { toLines } from "../../domain/text.js";
import { ROLES } from "../../domain/tiers.js";
import { schemaFaults } from "../../domain/validate.js";
import { fileError, readDocument } from "../../policy/document.js";
import { readTidy } from "../../policy/tidy.js";
import { readUserFile } from "../../workflow/files.js";
import { treeFault } from "../files.js";
import { LINE_RANGE } from "../spans.js";
import type { Case, Source } from "./cases.js";

export const SPLITS = ["tuning", "held_out"] as const;
export type Split = (typeof SPLITS)[number];

const pairSchema = object({
  language: nonBlank,
  role: choice(ROLES),
  split: choice(SPLITS),
  labelled_by: nonBlank,
  message: nonBlank,
  base: map(string),
  defective: map(nullableString),
  sound: map(nullableString),
  defect: object({ file: nonBlank, lines: { ...list(integer), minItems: 2, maxItems: 2 }, why: nonBlank }),
});
type Pair = FromSchema<typeof pairSchema> & { id: string };

export function loadPairs(dir: string): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const name of pairFilesIn(dir)) {
    const [id, file] = [parse(name).name, join(dir, name)];
    if (pairs.has(id)) throw fileError(file, `another file gives the id "${id}". Rename one.`);
    pairs.set(id, { id, ...parsePair(readUserFile(dir, file, "--corpus"), file) });
  }
  return [...pairs.values()];
}

export function corpusSource(dir: string, name: string, split?: Split): Source {
  const pairs = loadPairs(dir).filter((pair) => !split || pair.split === split);
  if (pairs.length === 0) {
    const what = split ? `no pair with "split: ${split}"` : "no .yaml file";
    throw new ReviewError("usage", `${dir} holds ${what}. references/eval.md shows how to write a pair.`);
  }
  const labellers = sortedSet(pairs.map(({ labelled_by }) => labelled_by));
  return {
    kind: "corpus",
    name: split ? `${name} (${split})` : name,
    notes: [`Labelled by: ${labellers.join(", ")}.`],
    cases: pairs.flatMap(twinsOf),
  };
}

function pairFilesIn(dir: string): string[] {
  try {
    return readdirSync(dir)
      .filter((name) => /^[^.].*\.ya?ml$/i.test(name))
      .sort(byBytes);
  } catch (cause) {
    const message = `Cannot read the corpus ${dir} (${messageOf(cause)}). Give --corpus a folder of .yaml files.`;
    throw new ReviewError("usage", message, { cause });
  }
}

function parsePair(text: string, file: string): Omit<Pair, "id"> {
  // Tidying trims text, which would move the labelled lines. The files are therefore taken as they were written.
  const tidied = fieldsOf(readTidy(text, file, pairSchema, { "defect.lines": LINE_RANGE }));
  const written = Object.entries(fieldsOf(readDocument(text, file)))
    .map(([key, files]) => [key.trim().toLowerCase(), files ?? {}] as const)
    .filter(([key]) => ["base", "defective", "sound"].includes(key));
  const pair = { ...tidied, ...Object.fromEntries(written) } as Omit<Pair, "id">;
  const fault = schemaFaults(pairSchema, pair)[0] ?? filesFault(pair) ?? defectFault(pair);
  if (fault) throw fileError(file, fault);
  return pair;
}

function filesFault(pair: Omit<Pair, "id">): string | null {
  for (const field of ["base", "defective", "sound"] as const) {
    const fault = treeFault({ base: pair.base, change: pair[field] });
    if (fault) return `"${field}" cannot be used: ${fault}`;
  }
  const idle = (["defective", "sound"] as const).find((field) =>
    Object.entries(pair[field]).every(([path, text]) => text === (own(pair.base, path) ?? null)),
  );
  return idle ? `"${idle}" changes nothing. Give it a file that differs from "base".` : null;
}

function defectFault({ base, defective, sound, defect }: Omit<Pair, "id">): string | null {
  const text = own(defective, defect.file);
  if (!text) return `"defect.file" is ${defect.file}, which is not a file of "defective".`;
  const [from = 0, to = 0] = defect.lines;
  const { length } = toLines(text);
  if (from < 1 || from > to || to > length)
    return `"defect.lines" must be [from, to], in order, within 1 to ${length}.`;
  const isSame = text === own({ ...base, ...sound }, defect.file);
  return isSame ? `"sound" leaves ${defect.file} as it is in "defective". Take the defect out of it.` : null;
}

function twinsOf({ id, role, message, base, defect, ...changes }: Pair): Case[] {
  const [from = 0, to = 0] = defect.lines;
  return (["defective", "sound"] as const).map((truth) => ({
    id: `${id}/${truth}`,
    group: id,
    truth,
    labels: truth === "sound" ? [] : [{ file: defect.file, side: "new", lines: [from, to], why: defect.why, role }],
    fixture: { name: `${id}/${truth}`, base, change: changes[truth], message },
  }));
}
