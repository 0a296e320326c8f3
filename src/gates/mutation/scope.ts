import type { Change, FileVersion } from "../../domain/change.js";
import { globMatcher } from "../../domain/paths.js";
import type { Policy } from "../../domain/policy.js";
import { changedVersions, isSource } from "../changed-files.js";

export type Budget = NonNullable<Policy["mutation"]>;

/** Stryker's own mark for a low score. */
export const DEFAULT_THRESHOLD = 60;

const NOT_PRODUCT =
  /(?:^|\/)(?:_*tests?_*|specs?|e2e|_*mocks_*|_*fixtures?_*|testdata|node_modules|vendor)\/|(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$|[._](?:test|spec|conf|config|d)\.\w+$/;

/** The source that tests ought to cover, apart from what the budget excludes. */
export function mutable(files: FileVersion[], { exclude_files = [] }: Budget) {
  const isExcluded = globMatcher(exclude_files);
  const sources = files.filter((file) => isSource(file) && !NOT_PRODUCT.test(file.path));
  return {
    kept: sources.filter(({ path }) => !isExcluded(path)),
    excluded: sources.filter(({ path }) => isExcluded(path)).map(({ path }) => path),
  };
}

export function changedMutable(change: Change, budget: Budget): ReturnType<typeof mutable> {
  return mutable(changedVersions(change), budget);
}
