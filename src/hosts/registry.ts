import type { Environment } from "../domain/basics.js";
import type { Branches, CodeHost, Pipeline } from "./code-host.js";
import { github } from "./github/host.js";
import { gitlab } from "./gitlab/host.js";

/** The first is the default. */
export const CODE_HOSTS: readonly [CodeHost, ...CodeHost[]] = [github, gitlab];

/** The CI job that this process runs in, if it is one of a known host's. */
export function findPipeline(env: Environment): { codeHost: CodeHost; pipeline: Pipeline } | null {
  for (const codeHost of CODE_HOSTS) {
    const pipeline = codeHost.readPipeline(env);
    if (pipeline) return { codeHost, pipeline };
  }
  return null;
}

/** What any host's variables say of branches, even in a container that was handed those variables alone. */
export function findBranches(env: Environment): Branches {
  const said = CODE_HOSTS.map((codeHost) => codeHost.readBranches?.(env));
  const first = (key: keyof Branches) => said.map((branches) => branches?.[key]?.trim()).find(Boolean);
  return { source: first("source"), target: first("target"), targetTip: first("targetTip") };
}

export function tokenFor({ tokenVariables }: CodeHost, env: Environment): string | null {
  return tokenVariables.map((name) => env[name]?.trim()).find(Boolean) ?? null;
}

/** Whether a variable's name, in any case, is that of a token of any host. */
export function isCodeHostToken(variable: string): boolean {
  const name = variable.toUpperCase();
  return CODE_HOSTS.some(
    ({ tokenVariables, otherTokens }) =>
      tokenVariables.some((own) => own.toUpperCase() === name) || otherTokens.some((pattern) => pattern.test(name)),
  );
}
