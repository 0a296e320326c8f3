// Finds the policy and the capabilities that a run is judged by.
import { readdirSync } from "node:fs";
import { openTree } from "../../change/objects.js";
import type { Repository } from "../../change/repository.js";
import { inCi } from "../../domain/basics.js";
import type { CapabilityOverrides, Policy } from "../../domain/policy.js";
import type { PolicyOrigin } from "../../domain/records/run.js";
import { CAPABILITY_FILES, formsAmong, POLICY_FILES, pickOne } from "../../domain/rule-files.js";
import { mergeCapabilities, parseCapabilities } from "../../policy/capabilities.js";
import { fileError } from "../../policy/document.js";
import { parsePolicy } from "../../policy/parse.js";
import { readUserFile } from "../files.js";
import type { Host } from "../host.js";

export interface PolicyFile {
  file: string;
  text: string;
  origin: PolicyOrigin;
  values: Policy;
}

/** Where a run's rules may come from, in order. */
export interface RuleFiles {
  /** By name. One that cannot be read has no text. */
  base: ReadonlyMap<string, { text: string }>;
  /** The folder to fall back on when the base has no such file, if a fall-back is allowed. */
  fallback: { dir: string; origin: PolicyOrigin } | null;
}

/** The tip of the base branch, so that a change never sets its own rules. */
export async function ruleFilesOfBase(repo: Repository, baseCommit: string, { env }: Host): Promise<RuleFiles> {
  const tree = openTree(repo, baseCommit);
  const names = formsAmong([...POLICY_FILES, ...CAPABILITY_FILES], await tree.paths());
  const files = await tree.read(names);
  return {
    base: new Map(names.map((name) => [name, files.get(name) ?? { text: "" }])),
    fallback: inCi(env) ? null : { dir: repo.root, origin: "working_tree" },
  };
}

export function ruleFilesOfFolder({ cwd }: Host): RuleFiles {
  return { base: new Map(), fallback: { dir: cwd, origin: "folder" } };
}

export function loadPolicy(files: RuleFiles, flag: string | undefined, { cwd }: Host): PolicyFile | null {
  const found = flag
    ? { file: flag, text: readUserFile(cwd, flag, "--policy"), origin: "flag" as const }
    : find(POLICY_FILES, files);
  return found && { ...found, values: parsePolicy(found.text, labelOf(found)) };
}

export function loadCapabilities(files: RuleFiles, { cwd, env }: Host): CapabilityOverrides {
  const own = find(CAPABILITY_FILES, files);
  const extra = env.AR_CAP_OVERRIDES?.trim();
  return mergeCapabilities(
    own ? parseCapabilities(own.text, labelOf(own)) : {},
    extra ? parseCapabilities(readUserFile(cwd, extra, "AR_CAP_OVERRIDES"), extra) : {},
  );
}

function find(forms: readonly string[], { base, fallback }: RuleFiles): Omit<PolicyFile, "values"> | null {
  const onBase = pickOne(forms, base.keys());
  if (onBase) {
    const found = { file: onBase, text: base.get(onBase)?.text ?? "", origin: "base" as const };
    if (found.text !== "") return found;
    // Going on without it would judge the change by the defaults, which may be weaker.
    const fault = "the file is empty, is not UTF-8 text, or is a link to a file that this repository does not hold.";
    throw fileError(labelOf(found), `${fault} Commit its text there as UTF-8, or delete it.`);
  }
  const file = fallback && pickOne(forms, readdirSync(fallback.dir));
  return file ? { file, text: readUserFile(fallback.dir, file, "its name"), origin: fallback.origin } : null;
}

/** Someone who has just mended their own copy needs to know that it is not the one being read. */
function labelOf({ file, origin }: Pick<PolicyFile, "file" | "origin">): string {
  return origin === "base" ? `${file} (on the base branch)` : file;
}
