// Which files may define what a change's added lines use. Their redacted text has the last word.
import { posix } from "node:path";
import { type Language, languageOf } from "../../change/functions.js";
import type { Repository } from "../../change/repository.js";
import type { SearchMatch } from "../../change/search.js";
import { byTurn, groupBy } from "../../domain/groups.js";
import type { CodeView } from "../code-view.js";
import type { Source } from "../sources.js";
import { Modules } from "./imports.js";
import { definedIn, isCompound, tableIn } from "./names.js";
import { type Need, needsOf } from "./needs.js";
import { findPhrases, isOwnCode } from "./surroundings.js";
import { isTest } from "./tests.js";

export interface Provider {
  /** The changed file whose added lines have the needs. */
  user: Source;
  path: string;
  needs: Need[];
}

const MAX_NEEDS_PER_FILE = 100;
const MAX_NEEDS_SEARCHED = 40;
const MAX_PROVIDERS_PER_FILE = 8;
/** A name that is defined more often than this says nothing of which is meant. */
const MAX_DEFINITIONS = 50;

/** Where the files of a folder see each other without an import. */
const FOLDER_IS_SCOPE = new Set<Language | undefined>(["golang", "java", "kotlin", "csharp"]);

/** What stands before the name of a function or a type where it is defined. */
const OPENERS: Partial<Record<Language, { call: string[]; name: string[] }>> = {
  golang: { call: ["func ", ") "], name: ["type ", "var ", "const "] },
  javascript: { call: ["function ", "async ", "  "], name: ["class ", "interface "] },
  python: { call: ["def "], name: ["class "] },
};
const OTHER_OPENERS = { call: [" "], name: ["class ", "struct ", "interface "] };

/** For each changed file, its likely providers, the best first. */
export async function findProviders(
  code: CodeView,
  repo: Repository,
  tree: string,
  users: readonly Source[],
): Promise<Provider[][]> {
  const wants = users.map((user) => ({ user, needs: needsOf(user).slice(0, MAX_NEEDS_PER_FILE) }));
  const queues = wants.map(({ user, needs }) => (isTest(user.path) ? [] : needs.map((need) => ({ user, need }))));
  const searched = byTurn(queues).slice(0, MAX_NEEDS_SEARCHED);
  const phrases = searched.flatMap(({ user, need }) => phrasesFor(need, user));
  const hasTables = searched.some(({ need }) => need.kind === "table");
  const matches = await findPhrases(code, repo, tree, { phrases, near: searched.map(({ user }) => user), hasTables });
  const found = groupBy(
    matches.filter(({ path }) => !isTest(path)),
    ({ text }) => tableIn(text) ?? definedIn(text) ?? "",
  );
  const modules = new Modules([...(await code.paths()).keys()].filter((path) => isOwnCode(path) && code.mayShow(path)));

  return wants.map(({ user, needs }) => {
    if (needs.length === 0) return [];
    const imported = modules.importedBy(user);
    const isInScope = scopeOf(user, imported);
    const homes = needs.flatMap((need) =>
      homesOf(need, user, found.get(need.name) ?? [], isInScope).map((path) => ({ path, need })),
    );
    const byHome = groupBy(homes, ({ path }) => path);
    return [...new Set([...byHome.keys(), user.path, ...imported])].slice(0, MAX_PROVIDERS_PER_FILE).map((path) => {
      const seesAll = path === user.path || imported.includes(path);
      return { user, path, needs: seesAll ? needs : (byHome.get(path) ?? []).map(({ need }) => need) };
    });
  });
}

function phrasesFor({ name, kind }: Need, { path }: Source): string[] {
  if (kind === "table") return ["CREATE TABLE", "create table"];
  const language = languageOf(path);
  const openers = (language && OPENERS[language]) ?? OTHER_OPENERS;
  return kind === "name"
    ? openers.name.map((opener) => opener + name)
    : openers.call.map((opener) => `${opener}${name}(`);
}

/** A Go file imports a folder. */
function scopeOf({ path: user, after }: Source, imported: readonly string[]): (path: string) => boolean {
  const language = languageOf(user);
  const packages = language === "golang" ? after.filter((text) => /^(?:import |\t)(?:\w+ )?"[^"]*"$/.test(text)) : [];
  return (path) =>
    path === user ||
    imported.includes(path) ||
    (FOLDER_IS_SCOPE.has(language) && posix.dirname(path) === posix.dirname(user)) ||
    packages.some((text) => text.endsWith(`/${posix.dirname(path)}"`));
}

/** The one file in scope that defines it, or else the only one anywhere. Of a table, the last: it may be remade. */
function homesOf(
  { name, kind }: Need,
  user: Source,
  matches: readonly SearchMatch[],
  isInScope: (path: string) => boolean,
): string[] {
  if (matches.length > MAX_DEFINITIONS) return [];
  const isTable = kind === "table";
  const fitting = matches.filter(({ path, text }) =>
    tableIn(text) ? isTable : !isTable && languageOf(path) === languageOf(user.path),
  );
  const paths = [...new Set(fitting.map(({ path }) => path))];
  if (isTable) return paths.slice(-1);
  const near = paths.filter(isInScope);
  if (near.length > 0) return near.length === 1 ? near : [];
  // A method needs no import. A bare word without one is more likely the language's own.
  return paths.length === 1 && (kind === "member call" || isCompound(name)) ? paths : [];
}
