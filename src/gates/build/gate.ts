import { ReviewError } from "../../domain/errors.js";
import { named } from "../../domain/text.js";
import type { BuiltinGate } from "../builtin-gate.js";
import { changedVersions } from "../changed-files.js";
import { CHECKERS } from "./checkers.js";
import { parseFiles } from "./parse.js";

/** The build of a repository that has no build step. */
export const buildGate: BuiltinGate = {
  async run(scope) {
    const { hits, summary, unread } = await parseFiles(changedVersions(scope.change), CHECKERS, scope);
    if (hits.length > 0 || unread.length === 0) return { hits, summary };
    throw new ReviewError(
      "blocked",
      `No build was detected, and the syntax check cannot read ${named(unread.map(({ path }) => path))}. ` +
        "Add `gates: { build: <command> }` to the policy, or pass `--gate build=CMD`.",
    );
  },
};
