// The dependencies that a project declares. Those from a workspace, a path, a URL or git are left out.

import { posix } from "node:path";
import validRange from "semver/ranges/valid.js";
import { parse as parseToml } from "smol-toml";
import { fieldsOf, isObject, textOf } from "../../domain/basics.js";
import type { ChangedFile } from "../../domain/change.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { distinct } from "../../domain/groups.js";
import { withoutBom } from "../../domain/text.js";
import { newIfRenamedIn } from "../changed-files.js";
import { type Ecosystem, manifestEcosystem } from "./lockfiles.js";

export interface Dependency {
  ecosystem: Ecosystem;
  name: string;
  /** A range or a tag for npm, a range for crates, else one version. Null when any will do. */
  version: string | null;
  file: string;
}

type Declared = [name: string, version: string | null];

/** The value at a path of keys, or undefined. */
export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => fieldsOf(inner)[key], value);
}

const entries = (table: unknown): [string, unknown][] => Object.entries(fieldsOf(table));
const values = (table: unknown): unknown[] => entries(table).map(([, value]) => value);

export function pythonName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

/** What these manifests declare and did not declare before. */
export function newDependencies(files: ChangedFile[]): Dependency[] {
  return files.flatMap((file) => {
    const { path, before, after } = newIfRenamedIn(file, (old) => manifestEcosystem(old.path));
    const ecosystem = manifestEcosystem(path);
    if (!ecosystem || !after) return [];
    const known = new Set(attempt(() => declared(ecosystem, path, before?.text ?? "")).map(String));
    try {
      const added = declared(ecosystem, path, after.text).filter((one) => !known.has(String(one)));
      return distinct(added).map(([name, version]) => ({ ecosystem, name, version, file: path }));
    } catch (error) {
      throw new ReviewError("blocked", `${path} does not parse (${messageOf(error).split("\n")[0]}). Correct it.`);
    }
  });
}

/** The name under which this manifest's own package is known. */
export function ownName(path: string, text: string): string[] {
  return attempt(() => {
    if (path.endsWith(".json")) return [textOf(at(JSON.parse(withoutBom(text)), "name")) ?? []].flat();
    const toml = parseToml(withoutBom(text));
    const names = [at(toml, "project", "name"), at(toml, "tool", "poetry", "name")];
    return names.flatMap((name) => textOf(name) ?? []).map(pythonName);
  });
}

/** A file that does not parse declares nothing. */
function attempt<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function declared(ecosystem: Ecosystem, path: string, content: string): Declared[] {
  const text = withoutBom(content);
  if (ecosystem === "npm") return fromPackageJson(JSON.parse(text));
  if (ecosystem === "crates.io") return fromCargo(parseToml(text));
  if (ecosystem === "Go") return fromGoMod(text);
  return posix.extname(path) === ".toml" ? fromPyproject(parseToml(text)) : text.split("\n").flatMap(fromRequirement);
}

function requireString(dependency: string, value: unknown): string {
  if (typeof value === "string") return value;
  throw new Error(`the entry for ${dependency} needs a string`);
}

function fromPackageJson(manifest: unknown): Declared[] {
  return ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"]
    .flatMap((table) => entries(at(manifest, table)))
    .flatMap(([key, value]): Declared[] => {
      const spec = requireString(key, value).trim();
      const [name = key, version = ""] = /^npm:(@?[^@]+)(?:@(.*))?$/.exec(spec)?.slice(1) ?? [key, spec];
      const isTag = /^\w[\w.-]*$/.test(version) && !/\.(?:tgz|tar|gz)$/.test(version);
      return isTag || validRange(version, { loose: true }) ? [[name, version || null]] : [];
    });
}

function fromCargo(manifest: unknown): Declared[] {
  const patched = new Set(entries(at(manifest, "patch", "crates-io")).map(([name]) => name));
  return [manifest, at(manifest, "workspace"), ...values(at(manifest, "target"))]
    .flatMap((part) =>
      ["dependencies", "dev-dependencies", "build-dependencies"].flatMap((table) => entries(at(part, table))),
    )
    .filter(
      ([key, spec]) =>
        !patched.has(key) && !["path", "git", "workspace", "registry"].some((source) => at(spec, source)),
    )
    .map(([key, spec]) => [
      requireString(key, at(spec, "package") ?? key),
      requireString(key, isObject(spec) ? (spec.version ?? "*") : spec),
    ]);
}

function fromGoMod(text: string): Declared[] {
  const required: Declared[] = [];
  const replaced = new Set<string>();
  let block: string | null = null;
  for (const line of text.split("\n")) {
    const words = (line.split("//")[0] ?? "").replaceAll('"', "").replace("(", " (").trim().split(/\s+/);
    const directive: string[] = block ? [block, ...words] : words;
    const [verb = "", name = "", version] = directive;
    if (name === "(") block = verb;
    else if (name === ")") block = null;
    else if (verb === "replace") replaced.add(name);
    else if (verb === "require" && version) required.push([name, version]);
  }
  return required.filter(([name]) => !replaced.has(name));
}

function fromPyproject(manifest: unknown): Declared[] {
  const poetry = at(manifest, "tool", "poetry");
  const poetryEntries = [poetry, ...values(at(poetry, "group"))].flatMap((part) => entries(at(part, "dependencies")));
  const hasSource = (spec: unknown) => ["path", "git", "url", "workspace"].some((source) => at(spec, source));
  const elsewhere = [...poetryEntries, ...entries(at(manifest, "tool", "uv", "sources"))]
    .filter(([, spec]) => [spec].flat().some(hasSource))
    .map(([name]) => pythonName(name));
  const requirements = [
    at(manifest, "project", "dependencies"),
    at(manifest, "build-system", "requires"),
    ...values(at(manifest, "project", "optional-dependencies")),
    ...values(at(manifest, "dependency-groups")),
    ...poetryEntries.map(([name, spec]) => (/^\d[\w.]*$/.test(textOf(spec) ?? "") ? `${name}==${spec}` : name)),
  ].flat();
  return requirements
    .flatMap((line) => (typeof line === "string" ? fromRequirement(line) : []))
    .filter(([name]) => name !== "python" && !elsewhere.includes(name));
}

function fromRequirement(line: string): Declared[] {
  const [, name, rest = ""] = /^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(.*)/.exec(line.trim()) ?? [];
  if (!name || /\.(?:whl|zip|tar\.gz)$/.test(name) || !/^(?:$|[=<>!~;#(\\]|--)/.test(rest)) return [];
  return [[pythonName(name), /^\(?==\s*([\w.!+-]+)(?![\w.!+*-])/.exec(rest)?.[1] ?? null]];
}
