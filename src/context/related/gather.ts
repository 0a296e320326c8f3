import type { Repository } from "../../change/repository.js";
import { byTurn, groupBy } from "../../domain/groups.js";
import type { CodeView } from "../code-view.js";
import type { ChangedSource, Source } from "../sources.js";
import { withinBudget } from "./budget.js";
import { type Candidate, enclosingFunction, isConfirmed, testTitles, useOf } from "./candidates.js";
import { changedDefinitions } from "./definitions.js";
import { Page } from "./page.js";
import { findProviders } from "./providers.js";
import type { Related } from "./related.js";
import { findMentions, findTestFiles, isOwnCode } from "./surroundings.js";
import { isTest } from "./tests.js";
import { usedDefinitions } from "./used.js";
import { rankUses, type Use, worthSearching } from "./uses.js";

/** The budget is spent long before this many files have had their turn. */
const MAX_FILES_SERVED = 100;
const MAX_FILES_READ = 24;
const MAX_PROVIDERS_READ = 12;
const CALLERS_PER_NAME = 3;
const TESTS_PER_NAME = 1;

/** The unchanged code that helps most to judge a change. The same trees and policy give the same excerpts. */
export async function gatherRelated(code: CodeView, repo: Repository, tree: string): Promise<Related[]> {
  const sources = code.changed;
  const served = filesToServe(sources);
  if (served.length === 0) return [];
  // An added file is shown whole, and whatever calls it is new too.
  const edited = served.filter(({ before }) => before.length > 0);
  const [testFiles, { definitions, uses }, providers] = await Promise.all([
    findTestFiles(code, edited),
    findUses(code, repo, tree, edited),
    findProviders(code, repo, tree, served),
  ]);

  const pages = new Map(sources.map((source) => [source.path, new Page(source)]));
  const queues = uses.flatMap((ofOne) => shortlists(ofOne, pages));

  // A test file that changed is in the diff, and one that uses a changed name has better to show than its titles.
  const tested = new Set(queues.flat().flatMap(({ path, definition }) => (isTest(path) ? [definition.source] : [])));
  const untested = [...testFiles].filter(([source, path]) => !tested.has(source) && !pages.has(path));
  const wanted = new Set([...byTurn(queues).map(({ path }) => path), ...untested.map(([, path]) => path)]);
  const providing = new Set(byTurn(providers).map(({ path }) => path));
  const unread = (paths: Set<string>, most: number) => [...paths].filter((path) => !pages.has(path)).slice(0, most);
  const toRead = new Set([...unread(wanted, MAX_FILES_READ), ...unread(providing, MAX_PROVIDERS_READ)]);
  for (const source of await code.openWhole([...toRead])) pages.set(source.path, new Page(source));

  const from = (path: string, cut: (page: Page) => Candidate | Candidate[]): Candidate | Candidate[] => {
    const page = pages.get(path);
    return page ? cut(page) : [];
  };
  return withinBudget([
    ...definitions.flatMap((one) => from(one.source.path, (page) => enclosingFunction(page, one))),
    ...providers.flatMap((ofOne) => usedDefinitions(ofOne, pages)),
    ...queues.flatMap((uses) =>
      uses.flatMap((use, repeat) => from(use.path, (page) => (isConfirmed(page, use) ? useOf(page, use, repeat) : []))),
    ),
    ...untested.flatMap(([source, path]) => from(path, (page) => testTitles(page, source, definitions))),
  ]);
}

async function findUses(code: CodeView, repo: Repository, tree: string, edited: readonly Source[]) {
  const definitions = await changedDefinitions(edited, repo.env);
  const named = worthSearching(definitions);
  return { definitions, uses: rankUses(named, await findMentions(code, repo, tree, named)) };
}

/** The product's files come before its tests. */
function filesToServe(sources: readonly ChangedSource[]): Source[] {
  return sources
    .filter(({ path, hunks }) => hunks.length > 0 && isOwnCode(path))
    .sort((a, b) => Number(isTest(a.path)) - Number(isTest(b.path)))
    .slice(0, MAX_FILES_SERVED);
}

/** The callers and the tests to show of one definition, from as many files as can be. */
function shortlists(uses: readonly Use[], pages: ReadonlyMap<string, Page>): Use[][] {
  const unlisted = uses.filter(({ path, line }) => !pages.get(path)?.isListed(line));
  const spread = byTurn([...groupBy(unlisted, ({ path }) => path).values()]);
  return [
    spread.filter(({ path }) => !isTest(path)).slice(0, CALLERS_PER_NAME),
    spread.filter(({ path }) => isTest(path)).slice(0, TESTS_PER_NAME),
  ];
}
