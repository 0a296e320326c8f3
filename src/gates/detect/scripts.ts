// What package.json scripts and Makefile targets have in common: names, and recipes that call each other.

import { fieldsOf } from "../../domain/basics.js";
import { readJsonc } from "../jsonc.js";
import type { Detectable } from "./stack.js";

/** Each script's text, by name. */
export type Scripts = ReadonlyMap<string, string>;

/** In order of preference, with `:` standing for `-` and `_` too. */
const NAMES: Record<Detectable, string[]> = {
  build: ["build", "compile"],
  unit: ["test", "test:unit", "test:ci", "test:run", "tests", "unit"],
  lint: ["lint", "lint:check", "check:lint"],
  format: ["format:check", "check:format", "fmt:check", "check:fmt", "prettier:check", "format", "fmt"],
  typecheck: ["typecheck", "type:check", "check:types", "test:types"],
  integration: ["test:integration", "integration:test", "integration:tests", "integration"],
  e2e: ["test:e2e", "e2e", "e2e:test", "e2e:tests"],
};

const REWRITES =
  /\s--(?:fix|write|apply|update-?snapshots?)(?![\w-]|[= ](?:false|none))|\b(?:prettier|gofmt|goimports)\b[^&|;\n]*\s-w\b|\b(?:jest|vitest)\b[^&|;\n]*\s(?:-u|--update)\b|\bgo (?:fmt|mod tidy)\b/i;
const WAITS =
  /\s--(?:watch(?:All)?|ui)(?![\w-]|[= ]false)|\b(?:nodemon|(?:vitest|cargo) watch|cypress open)\b|\b(?:tsc|mocha|rollup|webpack)\b[^&|;\n]*\s-w\b/;
const DOWNLOADS =
  /\b(?:npx (?:-y|--yes)|(?:pnpm|yarn) dlx|uvx|pipx run|(?:go|cargo|pip3?|playwright) install|go run \S+@|curl|wget)\b/;
const ONLY_CHECKS =
  /\s--(?:check|list-different|dry-run|diff)\b|\s-[ld]\b|\b(?:biome (?:ci|format|check)|dprint check)\b/;
/** In many Makefiles, `build` only makes the folder of that name. */
const DOES_NOTHING = /^\s*(?:(?:(?:echo|mkdir)\b[^&|;\n]*|exit \d+|true|:)[\s&;]*)?(?:exit \d+\s*)?$/;

/** The script that serves as this gate. One that rewrites files, waits, fetches a tool or does nothing never does. */
export function scriptFor(gate: Detectable, scripts: Scripts, more: string[] = []): string | undefined {
  return namesFor(gate, scripts, more).find((name) => {
    const text = fullText(name, scripts);
    const mayRewrite = /^(?:format|fmt)$/.test(name) && !ONLY_CHECKS.test(text);
    return !mayRewrite && ![REWRITES, WAITS, DOWNLOADS, DOES_NOTHING].some((pattern) => pattern.test(text));
  });
}

export function namesFor(gate: Detectable, scripts: Scripts, more: string[] = []): string[] {
  const names = [...scripts.keys()];
  return [...NAMES[gate], ...more].flatMap((wanted) => names.filter((name) => name.replace(/[-_]/g, ":") === wanted));
}

export function fullText(name: string, scripts: Scripts): string {
  return reachedFrom([name], scripts)
    .map((reached) => scripts.get(reached))
    .join("\n");
}

/** The line of a script that names others: a call to a runner, or a target's prerequisites. */
const CALL = /(?:\b(?:npm|pnpm|yarn|bun|run-[sp]|npm-run-all|make)\b|\$[({]MAKE[)}]|^needs:)([^&|;\n]*)/gm;

/** These scripts, their `pre` and `post` hooks, and all that they call. */
export function reachedFrom(names: string[], scripts: Scripts): string[] {
  const reached = new Set(names.filter((name) => scripts.has(name)));
  for (const name of reached) {
    const words = [...(scripts.get(name) ?? "").matchAll(CALL)].flatMap(([, rest = ""]) => rest.split(/[\s"']+/));
    for (const word of [`pre${name}`, `post${name}`, ...words.map((one) => one.replace(/^:/, ""))]) {
      for (const called of matching(word, scripts)) reached.add(called);
    }
  }
  return [...reached];
}

/** Script runners take `lint:*` for every script that starts so. */
function matching(word: string, scripts: Scripts): string[] {
  if (!/:\*+$/.test(word)) return scripts.has(word) ? [word] : [];
  return [...scripts.keys()].filter((name) => name.startsWith(word.slice(0, word.indexOf("*"))));
}

export function packageScripts(text: string): Scripts {
  const { scripts } = readJsonc(text);
  const entries = Object.entries(fieldsOf(scripts));
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}

export function makeTargets(text: string): Scripts {
  const targets = new Map<string, string>();
  let current: string[] = [];
  for (const line of text.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const [, names, needs = ""] = /^([\w./-][\w./ -]*)::?(?![:=])([^#]*)/.exec(line) ?? [];
    if (names) current = names.trim().split(/ +/);
    else if (!line.startsWith("\t")) continue;
    const step = names ? needs.trim() && `needs: ${needs}` : line.replace(/^[\s@]+/, "");
    for (const name of current) targets.set(name, `${targets.get(name) ?? ""}${step}\n`);
  }
  return targets;
}
