import { byBytes, sha256, sum } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import type { Hit } from "../../domain/records/gates.js";
import { named, plural } from "../../domain/text.js";
import type { BuiltinGate } from "../builtin-gate.js";
import { JAVASCRIPT } from "../changed-files.js";
import { type Budget, changedMutable, DEFAULT_THRESHOLD, mutable } from "./scope.js";
import { countMutants, type Mutant, type Stryker, type Target, testMutants } from "./stryker.js";

const ADD_COMMAND = "add `gates: { mutation: <command> }` to the policy";
const DEFAULT_TIMEOUT_S = 1800;
const MAX_SURVIVORS = 50;

/** Fails when the tests notice too few of the faults that Stryker plants in the changed files. */
export const mutationGate: BuiltinGate = {
  async run({ change, policy, after, tools }) {
    const budget = policy.mutation ?? {};
    const changed = changedMutable(change, budget);
    const foreign = changed.kept.map(({ path }) => path).filter((path) => !JAVASCRIPT.test(path));
    if (foreign.length > 0) {
      const cure = `List them under \`mutation.exclude_files\`, or ${ADD_COMMAND}.`;
      throw new ReviewError("blocked", `Stryker cannot mutate ${named(foreign)}. ${cure}`);
    }
    const everything = async () => after.read((await after.paths()).filter((path) => JAVASCRIPT.test(path)));
    const { kept, excluded } = budget.scope === "all" ? mutable([...(await everything()).values()], budget) : changed;
    const exclusions = excluded.length > 0 ? ` exclude_files left out ${named(excluded)}.` : "";
    if (kept.length === 0) return { hits: [], summary: `Nothing to mutate: no source file is in scope.${exclusions}` };

    const program = tools.find("stryker");
    if (!program) {
      const cure = `Run \`npm install --save-dev @stryker-mutator/core\`, or ${ADD_COMMAND}.`;
      throw new ReviewError("blocked", `Stryker is not installed. ${cure}`);
    }
    const deadline = performance.now() + (budget.timeout_s ?? DEFAULT_TIMEOUT_S) * 1000;
    const stryker = { program, budget, tools, deadline };
    const whole = kept
      .map(({ path, text }) => ({ path, lines: text.trimEnd().split("\n").length }))
      // The same sample on every run, which does not always favour the start of the alphabet.
      .sort((a, b) => byBytes(sha256(a.path), sha256(b.path)));
    const targets = await withinBudget(stryker, whole);
    const mutants = targets.length > 0 ? await testMutants(stryker, targets) : [];
    const [taken, all] = [linesOf(targets), linesOf(whole)];
    if (taken < all && mutants.length === 0) {
      throw new ReviewError("blocked", "The budget leaves no mutant to test. Raise `sample_pct` or `max_mutants`.");
    }
    const { hits, summary } = judge(mutants, budget);
    const cut = taken < all ? ` The budget cut the scope to ${taken} of ${all} lines.` : "";
    return { hits, summary: `${summary} Scope: ${named(targets.map(({ path }) => path))}.${cut}${exclusions}` };
  },
};

const linesOf = (targets: Target[]): number => sum(targets.map((one) => one.lastLine ?? one.lines));

async function withinBudget(stryker: Stryker, whole: Target[]): Promise<Target[]> {
  const { sample_pct = 100, max_mutants } = stryker.budget;
  let targets = firstLines(whole, Math.ceil((linesOf(whole) * sample_pct) / 100));
  while (max_mutants !== undefined && targets.length > 0) {
    const count = await countMutants(stryker, targets);
    if (count <= max_mutants) break;
    targets = firstLines(whole, Math.floor((linesOf(targets) * max_mutants) / count));
  }
  return targets;
}

function firstLines(whole: Target[], count: number): Target[] {
  const targets: Target[] = [];
  let left = count;
  for (const target of whole) {
    if (left > 0) targets.push(left < target.lines ? { ...target, lastLine: left } : target);
    left -= target.lines;
  }
  return targets;
}

function judge(mutants: Mutant[], { threshold = DEFAULT_THRESHOLD }: Budget): { hits: Hit[]; summary: string } {
  if (mutants.length === 0) return { hits: [], summary: "Stryker found nothing to mutate." };
  const caught = mutants.filter(({ status }) => status === "Killed" || status === "Timeout").length;
  const survivors = mutants.filter(({ status }) => status === "Survived" || status === "NoCoverage");
  const tested = caught + survivors.length;
  if (tested === 0)
    throw new ReviewError("blocked", "Every mutant was ignored or broke the run. Check Stryker's settings.");
  const score = (100 * caught) / tested;
  const untested = mutants.length > tested ? ` ${mutants.length - tested} more were ignored or invalid.` : "";
  const summary = `Mutation score ${Math.floor(score * 10) / 10}% (${caught} of ${plural(tested, "mutant")} caught; threshold ${threshold}%).${untested}`;
  const low: Hit = {
    id: "mutation-score",
    rule: "mutation-score",
    severity: "critical",
    title: "The tests catch too few mutants",
    file: survivors[0]?.file ?? "",
    line: null,
    evidence: summary,
  };
  return { hits: [...(score < threshold ? [low] : []), ...survivors.slice(0, MAX_SURVIVORS).map(toHit)], summary };
}

function toHit({ file, mutatorName, replacement = "", location: { start } }: Mutant): Hit {
  return {
    id: `mutant-${sha256([file, start.line, start.column, mutatorName, replacement].join("\0")).slice(0, 8)}`,
    rule: "surviving-mutant",
    severity: "info",
    title: `No test noticed a mutant (${mutatorName})`,
    file,
    line: start.line,
    evidence: `Column ${start.column}`,
  };
}
