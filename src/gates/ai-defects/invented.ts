// New dependencies that their registry does not have.

import pLimit from "p-limit";
import { ReviewError } from "../../domain/errors.js";
import { type Http, openHttp } from "../../system/http.js";
import type { GateScope } from "../builtin-gate.js";
import { presentFiles } from "../changed-files.js";
import { manifestEcosystem } from "../deps/lockfiles.js";
import { type Dependency, newDependencies, ownName } from "../deps/manifests.js";
import { type Registries, registryFinder } from "../deps/registries.js";
import type { ScanResult } from "../scanner/result.js";
import { type Answer, lookUp } from "./lookup.js";

const AT_ONCE = 8;

/** Leaves out the packages that this repository itself holds. */
export async function outsideDependencies(scope: GateScope): Promise<Dependency[]> {
  const added = newDependencies(presentFiles(scope.change));
  if (added.length === 0) return [];
  const manifests = await scope.after.read((await scope.after.paths()).filter(manifestEcosystem));
  const own = new Set(
    [...manifests].flatMap(([path, { text }]) =>
      ownName(path, text).map((name) => `${manifestEcosystem(path)} ${name}`),
    ),
  );
  return added.filter(({ ecosystem, name }) => !own.has(`${ecosystem} ${name}`));
}

export async function inventedDependencies(scope: GateScope, dependencies: Dependency[]): Promise<ScanResult[]> {
  const registriesOf = registryFinder(scope);
  const http = openHttp(scope.tools.env);
  const limit = pLimit(AT_ONCE);
  try {
    return (await limit.map(dependencies, async (one) => check(http, one, await registriesOf(one)))).flat();
  } finally {
    limit.clearQueue();
    await http.close();
  }
}

async function check(http: Http, dependency: Dependency, { urls, signsIn }: Registries): Promise<ScanResult[]> {
  const { ecosystem, name, version, file } = dependency;
  const answers: Answer[] = [];
  for (const url of urls) {
    answers.push(await lookUp(http, url, dependency));
    if (answers.includes("present")) return [];
  }
  const result = (rule: string, severity: ScanResult["severity"], message: string) => [
    { rule, severity, message, file, line: null, endLine: null },
  ];
  const isRefused = answers.includes("refused");
  // npm's own registry answers 404 for a private package, and only a scoped one can be private.
  const mayBeHidden = isRefused || (name.startsWith("@") && answers.includes("no-such-name"));
  if (urls.length === 0 || (signsIn && mayBeHidden)) {
    return result(
      "dependency-not-checked",
      "medium",
      `${name} was not checked: its source is private, or is no registry.`,
    );
  }
  if (isRefused) {
    const cure = "Name its credentials in the base's registry settings, or give this gate a command in the policy.";
    throw new ReviewError("blocked", `The ${ecosystem} registry refused to answer about ${name}. ${cure}`);
  }
  return answers.includes("no-such-version")
    ? result("unknown-version", "critical", `The ${ecosystem} registry has no ${name} at ${version ?? "any version"}.`)
    : result("unknown-dependency", "critical", `The ${ecosystem} registry has no package named ${name}.`);
}
