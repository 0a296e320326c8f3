import { resolve } from "node:path";
import type { Environment } from "../domain/basics.js";
import type { OnProgress } from "../domain/progress.js";
import type { Host } from "../workflow/host.js";
import { callback, checkOptions, type Kinds, kind, record, text } from "./check.js";

/** Every function takes these beside its own options. The defaults are the process's. */
export interface HostOptions {
  cwd?: string;
  env?: Environment;
  signal?: AbortSignal;
  onProgress?: OnProgress;
}

const abortSignal = kind<AbortSignal>("an AbortSignal", (value) => value instanceof AbortSignal);
const HOST: Kinds<HostOptions> = { cwd: text, env: record, signal: abortSignal, onProgress: callback };

type Arguments<Options> =
  Partial<Options> extends Options ? [options?: Options & HostOptions] : [options: Options & HostOptions];

/** Makes a workflow a function of the library. */
export function hosted<Options, Result>(
  workflow: (options: Options, host: Host) => Promise<Result>,
  kinds: NoInfer<Kinds<Options>>,
): (...args: Arguments<Options>) => Promise<Result> {
  return async (...[options = {}]) => workflow(options as Options, hostOf(options, kinds));
}

export function hostOf(options: HostOptions, kinds: object = {}): Host {
  checkOptions(options, { ...kinds, ...HOST });
  const { cwd = ".", env = process.env, signal = new AbortController().signal, onProgress = () => {} } = options;
  return { cwd: resolve(cwd), env, signal, onProgress };
}
