// The shorthands that a policy may use, place by place.
import { createPublicKey } from "node:crypto";
import { messageOf } from "../domain/errors.js";
import { GATE_NAME } from "../domain/policy.js";
import { TIERS } from "../domain/tiers.js";
import { findWord, GATE_NAME_RULE, meansNoCostCap, toBoolean } from "./spelling.js";
import type { Refuse, Rule, Rules } from "./tidy.js";

function gateName(text: string, refuse: Refuse): string {
  return GATE_NAME.test(text) ? text.toLowerCase() : refuse(`has the gate name "${text}". ${GATE_NAME_RULE}`);
}

function variableName(text: string, refuse: Refuse): string {
  return /^[^\s=$]+$/.test(text) ? text : refuse('must be the bare name of a variable, with no "$" and no value.');
}

const BRACES = /\{[^{}]*\}/g;

const SEVERAL_GLOBS = 'may be one glob or several. Write a list: ["a/**", "b/**"].';

/** Read as one glob, `a/**, b/**` would match nothing and nobody would notice. */
function loneGlob(text: string, refuse: Refuse): string {
  return /^-|[\s,;]/.test(text.replace(BRACES, "x")) ? refuse(SEVERAL_GLOBS) : text;
}

/** Beside a name, `**` crosses no folders. The matcher makes one exception, for a whole glob such as `**.sql`. */
const JOINED_STARS = /^(?!\*\*(?:\.\w+)+$).*(?:[^/{,(|]\*\*|\*\*[^/},)|])/;

/** Forms that mean something to other tools, and here would match less than their writer thinks. */
const MISLEADING_GLOBS: [form: RegExp, fault: string][] = [
  [/\*(?:;|,\s)|\n/, SEVERAL_GLOBS],
  [/^[“„‘]/, "is in curly quotes, which are read as part of it. Write straight ones."],
  [/^!(?!\()/, 'starts with "!", which makes no exception here. Name only the paths that are meant.'],
  [/\\(?:[\p{L}\p{N}_*]|$)/u, 'has a backslash between folders. Write "/".'],
  [JOINED_STARS, 'has "**" joined to a name. Part them with "/", as in "db/**" or "**/*.sql", or write one "*".'],
];

/** Paths have no leading or trailing slash, so `/db/` would match none of them. */
function glob(written: string, refuse: Refuse): string {
  const text = written.replace(BRACES, (choices) => choices.replace(/(?<=[{,]) +|(?<! ) +(?=[,}])/g, ""));
  for (const [form, fault] of MISLEADING_GLOBS) if (form.test(text)) refuse(fault);
  return text.replace(/\/(?=$|\}$|,[^{}]*\}$)/g, "/**").replace(/^\.?\//, "");
}

function publicKey(text: string, refuse: Refuse): string {
  if (text.includes("PRIVATE KEY")) refuse("is a private key. Remove it, and treat it as leaked if it was committed.");
  const body = text.replace(/\\[rn]|\s/g, "").replace(/^-----BEGINPUBLICKEY-----|-----ENDPUBLICKEY-----$/g, "");
  try {
    const key = createPublicKey({ key: Buffer.from(body, "base64"), format: "der", type: "spki" });
    // The decoder stops after one key, so a second one would be lost.
    const whole = key.export({ format: "der", type: "spki" }).toString("base64") === body;
    if (whole) return key.export({ format: "pem", type: "spki" }).toString();
  } catch {
    // OpenSSL's reason would not help anyone.
  }
  return refuse('is not one public key. Paste what "adversarial-review key" prints, one key to an item.');
}

/** `proofs: off` is short for `proofs: { enabled: off }`. */
function proofsSwitch(text: string, refuse: Refuse): unknown {
  if (text === "") return {};
  const enabled = toBoolean(text);
  return enabled === undefined ? refuse('must be on, off or a map. A command goes under "run".') : { enabled };
}

function pattern(text: string, refuse: Refuse): string {
  try {
    if (!new RegExp(text).test("")) return text;
  } catch (error) {
    refuse(`is not a regular expression (${messageOf(error)}). Correct it.`);
  }
  return refuse("would match any output. Make it narrower, or remove it.");
}

/** A path in the repository, in which only these placeholders may stand. */
function pathWith(placeholders: string[]): Rule["text"] {
  return (text, refuse) => {
    const path = text.replaceAll("\\", "/");
    if (/^(?:[/~]|\w:)|(?:^|\/)\.\.(?:\/|$)/.test(path)) refuse("must be a path inside the repository, from its top.");
    if (/[*$]/.test(path))
      refuse(`must name one file, with no "*" or variable. It may hold ${placeholders.join(", ")}.`);
    return path.replace(BRACES, (written) => {
      const known = findWord(written, placeholders);
      return known ?? refuse(`has ${written}, which stands for nothing. It may hold ${placeholders.join(", ")}.`);
    });
  };
}

const lowerCase: Rule = { text: (text) => text.toLowerCase() };

function ruleTitle(text: string, refuse: Refuse): string {
  return text.length <= 60 && !/[\r\n]/.test(text) ? text : refuse("must be one line of at most 60 characters.");
}

const listAt = (place: string, list: Rule, item: Rule = {}): Rules => ({ [place]: list, [`${place}.*`]: item });
const namesAt = (place: string) => listAt(place, { names: true });
const wordsAt = (place: string, item?: Rule) => listAt(place, { words: true }, item);
const globsAt = (place: string) => listAt(place, { text: loneGlob }, { text: glob });

export const POLICY_RULES: Rules = Object.assign(
  {
    max_cost_usd: { text: (text) => (meansNoCostCap(text) ? null : text) },
    gates: { key: gateName },
    "gates.*": { text: (run) => ({ run }) },
    not_applicable: { key: gateName },
    agents: { key: (name) => name.toLowerCase() },
    "instructions.*": { text: (text) => ({ text }) },
    proofs: { text: proofsSwitch },
    "proofs.test_file": { text: pathWith(["{dir}", "{name}", "{ext}"]) },
    "proofs.junit": { text: pathWith(["{name}"]) },
    "proofs.failed_pattern": { text: pattern },
    "proofs.passed_pattern": { text: pattern },
    trajectory: { text: (file) => (file === "" ? {} : { file }) },
    "trajectory.rules.*.id": lowerCase,
    "trajectory.rules.*.title": { text: ruleTitle },
    "trajectory.allow.*.id": lowerCase,
    "evidence.journeys_sha256": lowerCase,
    // Their items are left as written: a log's paths may be absolute, and Stryker has globs of its own.
    "trajectory.protected_paths": { text: loneGlob },
    "trajectory.hidden_paths": { text: loneGlob },
    "mutation.exclude_tests": { text: loneGlob },
    "trusted_keys.*": { text: publicKey },
  } satisfies Rules,
  ...["dev_providers", "allow_families", "families.*", "agents.*"].map(namesAt),
  ...TIERS.map((tier) => wordsAt(`required_gates.${tier}`, { text: gateName })),
  ...["callback", "tunnel", "content"].map((kind) => wordsAt(`change_indicators.${kind}_hosts`)),
  wordsAt("trajectory.allow.*.covers", lowerCase),
  wordsAt("gates.*.needs", { text: gateName }),
  wordsAt("gates.*.env", { text: variableName }),
  ...[
    "exclude",
    "change_indicators.report_only_paths",
    "instructions.*.paths",
    "mutation.exclude_files",
    "proofs.paths",
    ...TIERS.map((tier) => `risk_paths.${tier}`),
  ].map(globsAt),
);
