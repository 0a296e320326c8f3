// From the text of a YAML or JSON file to plain data, refusing whatever the syntax would lose in silence.
import { getNodeValue, type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { isScalar, parseDocument, visit } from "yaml";
import { messageOf, ReviewError } from "../domain/errors.js";
import { withoutBom } from "../domain/text.js";

const MAX_KIB = 256;
// Text copied from a web page has no-break spaces here. Inside a value they may be meant.
const SPACES_OF_SYNTAX = /^[ \u00A0]+|(?<=[:-])\u00A0/gm;
const QUOTE_IT = "Put the value in quotes.";

type Refuse = (offset: number, fault: string) => never;

export function fileError(file: string, fault: string): ReviewError {
  return new ReviewError("policy", `${file}: ${fault}`);
}

/** YAML scalars other than null stay text, so that `unit: true` is a command and `1.10` keeps its zero. */
export function readDocument(text: string, file: string): unknown {
  if (Buffer.byteLength(text) > MAX_KIB * 1024) {
    throw fileError(file, `the file is over the limit of ${MAX_KIB} KiB. Shorten it.`);
  }
  if (text.includes("\0")) throw fileError(file, "the file is not UTF-8 text. Save it as UTF-8.");
  const source = withoutBom(text)
    .replace(/\r\n?/g, "\n")
    .replace(SPACES_OF_SYNTAX, (spaces) => " ".repeat(spaces.length));
  const refuse: Refuse = (offset, fault) => {
    throw fileError(file, `line ${source.slice(0, offset).split("\n").length}: ${fault}`);
  };
  let value: unknown;
  try {
    value = /\.json$/i.test(file) ? readJson(source, refuse) : readYaml(source, refuse);
  } catch (error) {
    if (error instanceof ReviewError) throw error;
    throw fileError(file, `the file has too many levels or aliases (${messageOf(error)}). Write it out plainly.`);
  }
  if (value === null) throw fileError(file, "the file is empty. Delete it, or write {} to take every default.");
  return value;
}

function readYaml(source: string, refuse: Refuse): unknown {
  const document = parseDocument(source, {
    schema: "failsafe",
    customTags: ["null"],
    stringKeys: true,
    prettyErrors: false,
    // The library's own check takes quadratic time and does not name the key.
    uniqueKeys: false,
  });
  const anchors = new Map<string, unknown>();
  const [error] = document.errors;
  if (error?.code === "MULTIPLE_DOCS") refuse(error.pos[0], 'a second document starts here. Remove the "---".');
  if (error) refuse(error.pos[0], `${error.message}. Check the indentation, and quote values that hold punctuation.`);
  visit(document, {
    Value(_, node) {
      // YAML would read `! grep TODO` as `grep TODO`, which turns the gate upside down.
      if (node.tag) refuse(node.range?.[0] ?? 0, `YAML drops a leading "!". ${QUOTE_IT}`);
      if (node.anchor) anchors.set(node.anchor, node);
    },
    Alias(_, { source: name, range }, ancestors) {
      const target = anchors.get(name);
      if (target && !ancestors.some((node) => node === target)) return;
      refuse(range?.[0] ?? 0, `YAML reads a leading "*" as an alias, and this one leads nowhere. ${QUOTE_IT}`);
    },
  });
  visit(document, {
    Map(_, { items }) {
      const keys = items.map(({ key }) => key).filter(isScalar);
      refuseRepeats(
        keys.map(({ value, range }) => ({ value, offset: range?.[0] ?? 0 })),
        refuse,
      );
    },
  });
  return document.toJS();
}

function readJson(source: string, refuse: Refuse): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    refuse(error.offset, `this is not valid JSON (${fault.toLowerCase()}).`);
  }
  const check = ({ type, children = [] }: JsonNode): void => {
    const keys = type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
    refuseRepeats(keys, refuse);
    children.forEach(check);
  };
  if (!tree) return null;
  check(tree);
  return getNodeValue(tree);
}

function refuseRepeats(keys: readonly { value?: unknown; offset: number }[], refuse: Refuse): void {
  const seen = new Set<unknown>();
  for (const { value, offset } of keys) {
    if (seen.has(value)) refuse(offset, `the key ${JSON.stringify(value)} is there twice. Keep one.`);
    seen.add(value);
  }
}
