import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../change/repository.js";
import { userName } from "../../change/repository.js";
import { ReviewError } from "../../domain/errors.js";
import { POLICY_FILES } from "../../domain/rule-files.js";
import { TIER_RULES } from "../../domain/tiers.js";
import { draftPolicy, type PolicyDraft } from "../../policy/draft.js";
import { parsePolicy } from "../../policy/parse.js";
import { resolveSettings } from "../../policy/settings.js";
import type { Host } from "../host.js";
import { requireRepository } from "../intake/intake.js";
import { type Survey, survey } from "./survey.js";

export interface SetupOptions {
  /** The families that write this code, or `none`. */
  devProviders?: string;
  /** Each is `NAME=COMMAND`. */
  gates?: string[];
  /** Each is `NAME=REASON`. */
  notApplicable?: string[];
  /** Who says that they do not apply. The default is git's `user.name`. */
  by?: string;
  /** Replaces a policy that is already there. */
  force?: boolean;
  /** Puts a question to a person. Without it, whatever the options leave open stays open. */
  ask?(question: string): Promise<string>;
}

export interface SetupResult {
  file: string;
  text: string;
  /** What will block a review until somebody sees to it. */
  open: string[];
}

export async function setup(options: SetupOptions, host: Host): Promise<SetupResult> {
  const repo = await requireRepository(host);
  const name = chooseFile(repo, options.force ?? false);
  const found = await survey(repo, "HEAD", host);
  const ask = async (question: string): Promise<string> => (await options.ask?.(question))?.trim() ?? "";

  const given = await readAnswers(options, ask);
  const excused = new Map((options.notApplicable ?? []).map(splitExcuse));
  const gates = new Map([...detectedCommands(found).filter(([gate]) => !excused.has(gate)), ...given.gates]);
  const open: string[] = [];
  for (const [gate, gap] of gapsIn(found)) {
    if (given.gates.has(gate) || excused.has(gate)) continue;
    const command = await ask(`${gap}\nA command for the ${gate} gate (Enter for none): `);
    const reason = command ? "" : await ask(`If ${gate} cannot apply here, say why (Enter to leave it open): `);
    if (command) gates.set(gate, command);
    else if (reason) excused.set(gate, reason);
    else open.push(`${gate}: ${gap}`);
  }
  const by = excused.size > 0 ? await excuser(repo, options, ask) : "";
  const draft: PolicyDraft = {
    authors: given.authors,
    gates: Object.fromEntries(gates),
    excused: Object.fromEntries([...excused].map(([gate, reason]) => [gate, { by, reason }])),
    hints: open,
  };
  const text = draftPolicy(draft);
  // Nothing is written that a review would refuse.
  parsePolicy(text, name);
  const file = join(repo.root, name);
  writeFileSync(file, text);
  const installs = Object.entries(found.gates).flatMap(([gate, { missing }]) =>
    missing && !excused.has(gate) && !given.gates.has(gate) ? [`${gate}: ${missing}`] : [],
  );
  const authors = given.authors
    ? []
    : ["authors: Unless a commit names its agent, a review will ask for --dev-providers."];
  return { file, text, open: [...authors, ...installs, ...open] };
}

function chooseFile({ root }: Repository, force: boolean): string {
  const existing = POLICY_FILES.find((name) => existsSync(join(root, name)));
  if (existing?.endsWith(".json"))
    throw new ReviewError("usage", `${existing} already exists. Edit it, or remove it first.`);
  if (existing && !force)
    throw new ReviewError("usage", `${existing} already exists. Edit it, or pass --force to replace it.`);
  return existing ?? ".adversarial-review.yml";
}

async function readAnswers(
  options: SetupOptions,
  ask: (question: string) => Promise<string>,
): Promise<{ authors: string[] | null; gates: Map<string, string> }> {
  const devProviders =
    options.devProviders ?? (await ask("Which model families write this code? (such as anthropic,openai, or none): "));
  const settings = resolveSettings({
    flags: { devProviders, gates: options.gates },
    env: {},
    policy: {},
    changedPaths: [],
  });
  const families = settings.dev_providers.value;
  return {
    authors: families?.length === 0 ? ["none"] : families,
    gates: new Map(Object.entries(settings.gates).map(([gate, { value }]) => [gate, value.run])),
  };
}

/** The others are left to detection, which requires them only where they can run or the tier asks for them. */
function detectedCommands({ gates }: Survey): [string, string][] {
  return Object.entries(gates)
    .filter(([gate, { missing }]) => gate !== "e2e" && (missing === null || TIER_RULES.NORMAL.floor.includes(gate)))
    .map(([gate, { run }]) => [gate, run]);
}

/** The gates that nothing here can serve, each with why. */
function gapsIn({ gates, scanners }: Survey): Map<string, string> {
  const gaps = new Map<string, string>();
  if (!gates.unit) gaps.set("unit", "No command that runs the tests was found.");
  for (const { gate, kind, found, install } of scanners) {
    if (!found) gaps.set(gate, `${gaps.get(gate) ?? ""} No scanner for ${kind} is installed. ${install}`.trim());
  }
  return gaps.set("mutation", "Reviews above NORMAL also need mutation testing: Stryker, or a command of your own.");
}

function splitExcuse(typed: string): [string, string] {
  const [, gate, reason] = /^([^=]+)=\s*(\S.*)$/s.exec(typed) ?? [];
  if (gate && reason) return [gate.trim().toLowerCase(), reason.trim()];
  throw new ReviewError("usage", `--not-applicable takes NAME=REASON, not "${typed}".`);
}

async function excuser(
  repo: Repository,
  { by }: SetupOptions,
  ask: (question: string) => Promise<string>,
): Promise<string> {
  const name = (by ?? (await userName(repo)) ?? (await ask("Your name, to record who says so: "))).trim();
  if (name) return name;
  throw new ReviewError("usage", "Only a named person can say that a gate does not apply. Pass --by NAME.");
}
