// What one line of code says about a name, in any of the languages.

const NAME = String.raw`([A-Za-z_$][\w$]*)`;
const KEYWORD = "def|defp|func|fun|fn|function|sub|class|interface|enum|struct|trait|module|type|const|let|var";
const DECLARED = new RegExp(String.raw`^\s*(?:[\w()]+ )*?(?:${KEYWORD})[ *]+(?:\([^)]*\) |self\.)?${NAME}`);
const ASSIGNED = new RegExp(String.raw`${NAME} ?[=:] (?:async )?(?:function\b|[(<]|\w+ =>)`);
const BEFORE_PARAMETERS = new RegExp(String.raw`${NAME}(?:<[^(]*>)? ?\(`);
const METHOD = new RegExp(String.raw`^\s*(?:[\w<>[\],*&:]+ )*[*#&]?${NAME}(?:<[^(]*>)?\([^'"]*\)[^()=]* \{$`);
const STATEMENT = /^\s*(?:if|else|for|while|switch|return|await|new|go|defer)\b/;
const CONTAINER = /^\s*(?:\w+ )*?(?:class|module|defmodule|impl|namespace|trait|object)\b[^=]*$/;
const TYPE = /^\s*(?:\w+ )*?(?:type|interface|enum|struct) \w+[^(]*$/;
const IMPORT = /^\s*(?:import|from|use|using|export\s*(?:type )?[{*])|\brequire\(|^\s*(?:type )?[\w$]+,?$/;

/** Python's f-strings hold code. */
const STRING_OR_COMMENT = /(\bf)?(?:"[^"]*"|'[^']*')|\s(?:\/\/|#) .*/g;

const LOCAL_VARIABLE = /^\s+(?:const|let|var) /;
const GLOBAL_VARIABLE = /^(\w+)(?:: [^=]+)? = /;
const CREATE_TABLE = /\bcreate table (?:if not exists )?(?:["`]?\w+["`]?\.)?["`]?(\w+)/i;
/** How much of a line the patterns are tried on. */
export const MAX_HEADER = 240;

/** Methods of the languages' own lists, maps and strings. */
const BUILT_IN = new Set(
  `add append concat entries extend filter find forEach format get has includes items join keys map match pop push reduce
  replace set slice sort split strip test then toString trim values Error String`.split(/\s+/),
);

const CONSTRUCTORS = new Set(["constructor", "__init__", "initialize"]);

/** Names that the languages and their libraries use too, so that a search for one finds other things. */
const COMMON = new Set(
  `append apply args async bind build call catch clear clone close compare config contains context copy count create data
  decode default delete describe each encode equals error exec execute exit exports filter find flush foreach format from
  function get handle handler hashcode includes index init insert invoke items join keys length list load main map match
  module name next open options parse path print push read reduce remove render replace reset resolve result run send set
  setup size slice sort split start stop string teardown test text then tojson tostring type update value values write`.split(
    /\s+/,
  ),
);
const MIN_LENGTH = 4;

/** The name that the first line of a definition gives. A test's or a callback's gives none. */
export function nameIn(header: string): string | undefined {
  if (/^\s*(?:it|test)[.(]/.test(header)) return undefined;
  return (DECLARED.exec(header) ?? ASSIGNED.exec(header) ?? BEFORE_PARAMETERS.exec(header))?.[1];
}

/** The name that a line defines for other code to use. */
export function definedIn(line: string): string | undefined {
  const text = line.slice(0, MAX_HEADER);
  if (STATEMENT.test(text) || LOCAL_VARIABLE.test(text) || isImport(text)) return undefined;
  return (DECLARED.exec(text) ?? METHOD.exec(text) ?? GLOBAL_VARIABLE.exec(text))?.[1];
}

/** The table that a line creates, in lower case. */
export function tableIn(line: string): string | undefined {
  return CREATE_TABLE.exec(line.slice(0, MAX_HEADER))?.[1]?.toLowerCase();
}

export function isImport(text: string): boolean {
  return IMPORT.test(text);
}

export function isBuiltIn(method: string): boolean {
  return BUILT_IN.has(method);
}

/** A line without its strings and its comment. */
export function codeIn(text: string): string {
  return text.replace(STRING_OR_COMMENT, (found, withCode) => (withCode ? found : '""'));
}

export function isContainer(header: string): boolean {
  return CONTAINER.test(header);
}

export function isType(header: string): boolean {
  return isContainer(header) || TYPE.test(header);
}

/** Its callers use the name of its class. */
export function isConstructor(name: string): boolean {
  return CONSTRUCTORS.has(name);
}

export function isDistinctive(name: string): boolean {
  return name.length >= MIN_LENGTH && !name.startsWith("__") && !COMMON.has(name.toLowerCase());
}

/** Made of several words, and so seldom chosen twice by chance. */
export function isCompound(name: string): boolean {
  return /[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z]/.test(name);
}

export type Mention = "definition" | "call" | "reference";

/** How a line mentions a name. An import, or a word in a string or a comment, is no mention. */
export function mentionOf(name: string, text: string): Mention | null {
  const code = codeIn(text);
  const at = indexOfWord(code, name);
  if (at === -1 || isImport(code)) return null;
  if (!STATEMENT.test(code) && (DECLARED.exec(code) ?? METHOD.exec(code))?.[1] === name) return "definition";
  const isCalled = /^(?:<[^(]*>)?[({]/.test(code.slice(at + name.length));
  return isCalled || /(?:^|[\s(])[<@]$/.test(code.slice(0, at)) ? "call" : "reference";
}

function indexOfWord(text: string, word: string): number {
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1))
    if (!/[\w$]/.test(text.charAt(at - 1) + text.charAt(at + word.length))) return at;
  return -1;
}

/** `parse` and `policy` for `parsePolicy`. */
export function wordsOf(text: string): string[] {
  return text.match(/[A-Z]?[a-z]{3,}/g)?.map((word) => word.toLowerCase()) ?? [];
}
