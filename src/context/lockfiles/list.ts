// A lockfile's change as a list of packages. Every value that changed is in the list, or is counted in its last line.
import { groupBy } from "../../domain/groups.js";
import type { LockfileName } from "../../domain/scope.js";
import { withoutBom } from "../../domain/text.js";
import { compare, type Pair } from "./compare.js";
import { byPosition, describe, factsOf, missingFrom, show } from "./facts.js";
import { type Format, type Lock, type Package, unlessEmpty } from "./format.js";
import { FORMATS } from "./formats.js";
import { refuse } from "./syntax.js";

/** The lines of the list, or why the file has to be read as text. */
type Listing = { lines: string[] } | { whyNot: string };

/** Each side, in characters. Parsing more would take longer than it saves. */
const MAX_LENGTH = 4 * 1024 * 1024;

/** Parsers disagree on whether these end a line. */
const ODD_CHARACTER = /(?![\t\n])[\p{Cc}\p{Zl}\p{Zp}]/u;

/** A side on which the file does not exist is undefined. */
export function listPackages(name: LockfileName, before: string | undefined, after: string | undefined): Listing {
  const format = FORMATS[name];
  try {
    const lines = listChanges(format, read(format, before), read(format, after));
    return lines.length > 0 ? { lines } : { whyNot: "no package or setting changed" };
  } catch (error) {
    return { whyNot: error instanceof RangeError ? "it is too large to list" : "it does not parse as one" };
  }
}

function read(format: Format, saved: string | undefined): Lock {
  if (saved === undefined) return { packages: [], rest: {}, comments: [] };
  if (saved.length > MAX_LENGTH) throw new RangeError("too long");
  const text = withoutBom(saved).replaceAll("\r\n", "\n");
  if (ODD_CHARACTER.test(text)) refuse("a control character");
  return format.read(text);
}

interface Entry extends Package {
  id: string;
}

/** Many entries can share one large part, so the work is counted, in characters. */
function meter(): (text: string) => string {
  let left = MAX_LENGTH * 8;
  return (text) => {
    left -= text.length;
    if (left < 0) throw new RangeError("too much work");
    return text;
  };
}

function listChanges(format: Format, before: Lock, after: Lock): string[] {
  const counted = meter();
  const entriesOf = ({ packages }: Lock): Entry[] =>
    packages.map((pack) => ({ ...pack, id: counted(JSON.stringify([pack.version, pack.fields, pack.implied])) }));
  const oldEntries = entriesOf(before);
  const known = new Map(oldEntries.toReversed().map((entry) => [releaseOf(entry), entry]));
  const [old, current] = [groupBy(oldEntries, labelOf), groupBy(entriesOf(after), labelOf)];
  const changes = [...new Set([...current.keys(), ...old.keys()])].flatMap((label) =>
    pairUp(old.get(label) ?? [], current.get(label) ?? [], known).map((pair) => {
      counted(pair.was?.id ?? "");
      return { label, ...compare(pair, format) };
    }),
  );
  const lines = [
    ...changes.flatMap(({ label, words }) => (words.length > 0 ? [`${label}: ${words.join("; ")}`] : [])),
    ...otherChanges(before.rest, after.rest),
    ...otherChanges({ comment: unlessEmpty(before.comments) }, { comment: unlessEmpty(after.comments) }),
  ];
  const unshown = groupBy(
    changes.flatMap((change) => change.unshown),
    ({ path }) => fieldOf(path),
  );
  const counts = [...unshown].map(([field, { length }]) => `${show(field)} (${length})`);
  return counts.length > 0 ? [...lines, `Routine values that also changed, not shown: ${counts.join(", ")}`] : lines;
}

const fieldOf = (path: string): string => path.replace(/\..*/s, "");

const releaseOf = ({ name, version }: Package): string => JSON.stringify([name, version]);

const labelOf = ({ name, table }: Package): string => (table ? `${show(name)} (${show(table)})` : show(name));

function otherChanges(before: unknown, after: unknown): string[] {
  const [old, current] = [factsOf(before, byPosition), factsOf(after, byPosition)];
  return describe(missingFrom(old, current), missingFrom(current, old)).map((change) => `Also, ${change}`);
}

/** A version that the file had before is always held against that entry, wherever it now stands. */
function pairUp(before: Entry[], after: Entry[], known: Map<string, Entry>): Pair<Entry>[] {
  const gone = groupBy(missingFrom(after, before).reverse(), ({ version }) => version);
  const pairs = missingFrom(before, after).map((is): Pair<Entry> => {
    const was = gone.get(is.version)?.pop();
    return was ? { was, is } : { was: known.get(releaseOf(is)), is, isCopy: known.has(releaseOf(is)) };
  });
  const replaced = [...gone.values()].flat();
  const completed = pairs.map(({ was, ...pair }) => ({ was: was ?? replaced.pop(), ...pair }));
  return [...completed, ...replaced.map((was) => ({ was }))];
}
