import { distance } from "fastest-levenshtein";
import { sortedSet } from "./basics.js";
import { ReviewError } from "./errors.js";
import { HIDDEN_BASES, HOSTS, LABS, TUNERS } from "./lineage-table.js";
import { didYouMean } from "./suggest.js";

/** The policy's `families`: lineage to add, by model id or publisher prefix. */
export type FamilyAliases = Readonly<Record<string, readonly string[]>>;

function namesOf(kind: "prefixes" | "stems" | "words"): [name: string, family: string][] {
  return Object.entries(LABS).flatMap(([family, lab]) =>
    (lab[kind] ?? []).map((name): [string, string] => [name, family]),
  );
}

const PUBLISHERS = new Map([
  ...[...Object.keys(LABS), ...TUNERS].map((family) => [family, family] as const),
  ...namesOf("prefixes"),
]);
const STEMS = new Map(namesOf("stems"));
const WORDS = new Map(namesOf("words"));
const KNOWN_NAMES = new Map([...PUBLISHERS, ...STEMS, ...WORDS]);

const FILE_PATH = /^(?:[\\/]|\.{1,2}[\\/]|~\/|[a-z]:[\\/])|\.gguf$/;
const BEDROCK_VENDOR = /^(?:(?:[a-z]{2}|apac|global|us-gov)\.)?([a-z0-9]+)\.(?=[a-z])/;
const SNAPSHOT = /[-@](?:\d{8}|\d{4}-\d\d-\d\d|\d\d-\d{4}|\d\d-\d\d|\d{4}|00\d)$/;

/** The publisher's family, then that of every base the id shows. Empty when the lineage is unknown. */
export function familiesOf(model: string, aliases: FamilyAliases = {}): string[] {
  const text = tidy(model);
  const ids = FILE_PATH.test(text) ? [splitPath(text)] : splitText(text);
  const declared = declaredFamilies(text, aliases);
  const families = [
    ...ids.flatMap(publishersOf),
    ...aliasedBy(aliases, (key) => hasPrefix(text, key)),
    ...ids.flatMap(basesOf),
    ...declared,
  ];
  const isBaseKnown = families.some((family) => !TUNERS.includes(family)) || declared.length > 0;
  return isBaseKnown ? [...new Set(families)] : [];
}

/** The part of a model's lineage that the policy gives. */
export function declaredFamilies(model: string, aliases: FamilyAliases = {}): string[] {
  const id = tidy(model);
  return aliasedBy(aliases, (key) => id === key || id.startsWith(`${key}:`) || hasPrefix(id, key));
}

/** Whether the id stands under a prefix that is neither a lab nor a host. */
export function hasOutsidePublisher(model: string): boolean {
  const prefix = splitId(tidy(model)).prefixes.at(-1);
  return prefix !== undefined && !HOSTS.includes(prefix) && (!PUBLISHERS.has(prefix) || TUNERS.includes(prefix));
}

/** What people declare (families, prefixes, product names, model ids) as a sorted set of families. */
export function parseFamilies(names: readonly string[], aliases: FamilyAliases = {}): string[] {
  const typed = names.flatMap((name) => name.split(",")).filter((name) => name.trim() !== "");
  if (names.length > 0 && typed.length === 0) {
    throw new ReviewError("usage", 'The list of model families is blank. Name one, such as "anthropic".');
  }
  const added = aliasedBy(aliases, () => true);
  return sortedSet(
    typed.flatMap(withListedNames).flatMap((name) => {
      const key = tidy(name);
      const family = KNOWN_NAMES.get(key) ?? added.find((other) => other === key);
      const families = [...(family === undefined ? [] : [family]), ...familiesOf(key, aliases)];
      if (families.length > 0) return families;
      const suggestion =
        didYouMean(key, [...KNOWN_NAMES.keys(), ...added]) ||
        ' Try a family such as "anthropic", or a product such as "claude".';
      throw new ReviewError(
        "usage",
        `${JSON.stringify(name.trim())} is not a known model family.${suggestion}` +
          ' The "families" key of the policy can add one.',
      );
    }),
  );
}

/** Read as a model's name, `claude/codex` or `anthropic opnai` would lose a family, which could then be seated. */
function withListedNames(text: string): string[] {
  const words = tidy(text).split(/[\s;/]+/);
  // Parts of models' names lie close to publishers' by chance: `beta` to `meta`, and `coder` to `cohere`.
  const isTypo = (word: string) => word.length > 4 && word !== "coder" && PUBLISHERS.has(mistypedFamily(word) ?? "");
  return words.length > 1 && words.every((word) => KNOWN_NAMES.has(word) || isTypo(word)) ? [text, ...words] : [text];
}

/** The known name that this one is probably a typo of. As a new family, a typo would make a model look independent. */
export function mistypedFamily(name: string): string | undefined {
  const key = tidy(name);
  if (KNOWN_NAMES.has(key) || familiesOf(key).length > 0) return undefined;
  // Short names lie close to many honest ones, so they are allowed fewer slips.
  const slips = (known: string): number => (known.length > 5 && known[0] === key[0] ? 2 : Number(known.length > 3));
  return [...KNOWN_NAMES.keys()].find((known) => distance(key, known) <= slips(known));
}

export function sharesFamily(a: readonly string[], b: readonly string[]): boolean {
  return a.some((family) => b.includes(family));
}

/** Whether the name in a reply is one that a router may give to the model that was asked. */
export function isSameModel(reviewer: { model: string; canonical_slug: string | null }, served: string): boolean {
  const untagged = (id: string): string => tidy(id).replace(/:latest$/, "");
  const answered = untagged(served);
  const asked = [reviewer.model, reviewer.canonical_slug ?? reviewer.model].map(untagged);
  return [answered, answered.replace(SNAPSHOT, "")].some(
    (name) => name !== "" && asked.some((id) => id === name || id.endsWith(`/${name}`)),
  );
}

interface ModelId {
  prefixes: string[];
  name: string;
}

function tidy(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/^~(?!\/)/, "")
    .replace(/\/$/, "");
}

/** Folders are named by whoever runs the server, so only the file's name is evidence. */
function splitPath(path: string): ModelId {
  return { prefixes: [], name: path.split(/[\\/]/).at(-1) ?? "" };
}

/** Free text may hold ids and publishers' names among its words. A plain id is text of one word. */
function splitText(text: string): ModelId[] {
  const words = text.split(/[\s,;+()[\]<>"']+/).filter((word) => word !== "");
  const isId = (word: string): boolean => word.includes("/") || BEDROCK_VENDOR.test(word);
  const rest = words.filter((word) => !isId(word)).join("-");
  return [
    ...words.filter((word) => PUBLISHERS.has(word)).map((word) => ({ prefixes: [word], name: "" })),
    ...words.filter(isId).map(splitId),
    ...(rest === "" ? [] : [{ prefixes: [], name: rest }]),
  ];
}

function splitId(id: string): ModelId {
  const prefixes = tidy(id).split("/");
  const name = prefixes.pop() ?? "";
  const [dotted = "", vendor = ""] = BEDROCK_VENDOR.exec(name) ?? [];
  if (PUBLISHERS.has(vendor)) return { prefixes: [...prefixes, vendor], name: name.slice(dotted.length) };
  return { prefixes, name };
}

function publishersOf(id: ModelId): string[] {
  // Proxies put `openai/` before any backend that speaks its protocol. A model of its own shows itself by its name.
  const isProtocol = (prefix: string, index: number): boolean =>
    prefix === "openai" && (index < id.prefixes.length - 1 || stemsIn(id.name).length > 0);
  return id.prefixes.flatMap((prefix, index) => (isProtocol(prefix, index) ? [] : (PUBLISHERS.get(prefix) ?? [])));
}

function basesOf({ prefixes, name }: ModelId): string[] {
  const isUnclaimed = prefixes.every((prefix) => HOSTS.includes(prefix));
  // A version may be joined to the word, and some words end in a digit.
  const firstWord = [/^[a-z]+/, /^[a-z]+\d+/].map((pattern) => pattern.exec(name)?.[0] ?? "");
  return [
    ...(isUnclaimed ? firstWord.flatMap((word) => WORDS.get(word) ?? []) : []),
    ...stemsIn(name),
    ...HIDDEN_BASES.filter(([pattern]) => pattern.test(name)).flatMap(([, bases]) => bases),
  ];
}

function stemsIn(name: string): string[] {
  return name
    .replaceAll(/llama[-_.]?cpp/g, "")
    .split(/[^a-z]+/)
    .flatMap((word) => STEMS.get(word) ?? []);
}

function hasPrefix(id: string, prefix: string): boolean {
  return `/${id}`.includes(`/${prefix}/`);
}

function aliasedBy(aliases: FamilyAliases, matches: (key: string) => boolean): string[] {
  return Object.entries(aliases)
    .flatMap(([key, names]) => (matches(tidy(key)) ? names.map(tidy) : []))
    .flatMap((name) => {
      const shown = KNOWN_NAMES.get(name) ?? familiesOf(name);
      return shown.length > 0 ? shown : name;
    });
}
