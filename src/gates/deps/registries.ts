// Where packages come from. Settings are read from the environment, the user's home and the base: never the change.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { parse as parseIni } from "ini";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { Environment } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import { globMatcher } from "../../domain/paths.js";
import { withoutBom } from "../../domain/text.js";
import { readText } from "../../system/files.js";
import type { GateScope } from "../builtin-gate.js";
import { inFoldersAbove } from "../changed-files.js";
import type { Ecosystem } from "./lockfiles.js";
import { at, type Dependency } from "./manifests.js";

export interface Registries {
  /** Any of them may have the package. Empty when none can be asked about it. */
  urls: string[];
  /** The project signs in there. Gates get no tokens, so a private package looks like a missing one. */
  signsIn: boolean;
}

interface Sources {
  env: Environment;
  /** The base's files of that name, from the dependency's folder up to the root, and then the user's own. */
  read<T>(parse: (text: string) => T, name: string, ...inHome: string[]): Promise<T[]>;
}

/** Files of the base are read once, however many dependencies ask. */
export function registryFinder({ base, tools: { env } }: Pick<GateScope, "base" | "tools">) {
  const reads = new Map<string, Promise<string[]>>();
  const readBase = async (paths: string[]) => {
    const files = await base.read(paths);
    return paths.flatMap((path) => files.get(path)?.text ?? []);
  };
  return ({ ecosystem, name, file }: Omit<Dependency, "version">): Promise<Registries> => {
    async function read<T>(parse: (text: string) => T, setting: string, ...inHome: string[]): Promise<T[]> {
      const paths = inFoldersAbove(file, setting);
      const inBase = reads.get(String(paths)) ?? readBase(paths);
      reads.set(String(paths), inBase);
      const own = inHome.map((path) => (path.startsWith("/") ? path : join(env.HOME ?? "/", path))).filter(existsSync);
      const texts = [...(await inBase).map(withoutBom), ...own.map(readText)];
      try {
        return texts.map((text) => parse(text));
      } catch {
        // The parser's own message quotes the file, which may hold a token.
        const cause = `The registry is not known: ${setting}, in the base or in your home folder, does not parse.`;
        throw new ReviewError("blocked", `${cause} Correct it.`);
      }
    }
    return FINDERS[ecosystem](name, { env, read }, posix.basename(file));
  };
}

const words = (value: unknown): string[] => (typeof value === "string" ? value.split(/\s+/).filter(Boolean) : []);
const first = (...choices: unknown[]): string[] => choices.flatMap(words).slice(0, 1);

const FINDERS: Record<Ecosystem, (name: string, sources: Sources, manifest: string) => Promise<Registries>> = {
  async npm(name, { env, read }) {
    const variable = (key: string) =>
      Object.entries(env).find(([one]) => one.toLowerCase() === `npm_config_${key}`)?.[1];
    const npm = await read(parseIni, ".npmrc", variable("userconfig") ?? ".npmrc");
    const yarn = await read((text) => parseYaml(text, { logLevel: "error" }), ".yarnrc.yml", ".yarnrc.yml");
    const scope = /^@([^/]+)\//.exec(name)?.[1];
    const urls = first(
      variable(`@${scope}:registry`),
      ...npm.map((settings) => scope && settings[`@${scope}:registry`]),
      ...yarn.map((settings) => scope && at(settings, "npmScopes", scope, "npmRegistryServer")),
      variable("registry"),
      ...npm.map((settings) => settings.registry),
      ...yarn.map((settings) => at(settings, "npmRegistryServer")),
      "https://registry.npmjs.org",
    ).map((url) => url.replace(/\$\{(\w+)\}/g, (_, key) => env[key] ?? ""));
    const host = /\/\/[^/]+/.exec(urls[0] ?? "")?.[0];
    const keys = npm.flatMap((settings) => Object.keys(settings));
    const signsIn = keys.some((key) => key.startsWith(`${host}/`) || key.startsWith("_auth"));
    const yarnTexts = await read(String, ".yarnrc.yml", ".yarnrc.yml");
    return { urls, signsIn: signsIn || yarnTexts.some((text) => text.includes("npmAuth")) };
  },

  async PyPI(_, { env, read }, manifest) {
    const pipFiles = [env.PIP_CONFIG_FILE ?? [], ".config/pip/pip.conf", ".pip/pip.conf", "/etc/pip.conf"].flat();
    const pip = await read((text) => parseIni(text).global, "pip.conf", ...pipFiles);
    const tools = await read((text) => parseToml(text).tool, "pyproject.toml");
    const requirements = (await read(String, manifest)).join("\n");
    const option = (pattern: RegExp) => [...requirements.matchAll(pattern)].map(([, url]) => url);
    const main = first(
      ...option(/^(?:-i|--index-url)[ =]+(\S+)/gm),
      ...[env.PIP_INDEX_URL, env.UV_DEFAULT_INDEX, env.UV_INDEX_URL],
      ...pip.map((settings) => at(settings, "index-url")),
      "https://pypi.org/simple",
    );
    const extra = [
      ...tools
        .flatMap((tool) => [at(tool, "uv", "index"), at(tool, "poetry", "source")].flat())
        .map((one) => at(one, "url")),
      ...option(/^--extra-index-url[ =]+(\S+)/gm),
      ...[env.PIP_EXTRA_INDEX_URL, env.UV_EXTRA_INDEX_URL],
      ...pip.map((settings) => at(settings, "extra-index-url")),
    ].flatMap(words);
    const urls = [...extra, ...main];
    return { urls, signsIn: urls.some((url) => /\/\/[^/]*@/.test(url)) };
  },

  async "crates.io"(_, { env, read }) {
    const settings = await read(parseToml, ".cargo/config.toml", join(env.CARGO_HOME ?? ".cargo", "config.toml"));
    const setting = (...keys: string[]) => first(...settings.map((one) => at(one, ...keys)))[0];
    const mirror = setting("source", "crates-io", "replace-with");
    const index = mirror
      ? (setting("source", mirror, "registry") ?? setting("registries", mirror, "index"))
      : "sparse+https://index.crates.io";
    // A git index or a folder of vendored crates answers no request.
    return { urls: index?.startsWith("sparse+") ? [index.slice("sparse+".length)] : [], signsIn: false };
  },

  async Go(name, { env, read }) {
    const saved = await read(parseIni, "go.env", env.GOENV ?? ".config/go/env", "Library/Application Support/go/env");
    const setting = (key: string) => first(env[key], ...saved.map((settings) => settings[key]))[0];
    const prefixes = (setting("GONOPROXY") ?? setting("GOPRIVATE") ?? "").split(",").filter(Boolean);
    if (globMatcher(prefixes.flatMap((prefix) => [prefix, `${prefix}/**`]))(name)) return { urls: [], signsIn: false };
    const urls = (setting("GOPROXY") ?? "https://proxy.golang.org").split(/[,|]/).filter((url) => /^https?:/.test(url));
    return { urls, signsIn: urls.some((url) => /\/\/[^/]*@/.test(url)) };
  },
};
