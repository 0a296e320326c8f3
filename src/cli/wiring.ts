import type { Command } from "commander";
import type { Invocation } from "./invocation.js";

/** A command: it prints its result and returns the exit code. */
export type Handler<Options = Record<string, never>> = (invocation: Invocation, options: Options) => Promise<number>;

/** A command's code is loaded only when it runs, so that `--help` and `--version` start at once. */
export function lazily<Options>(load: () => Promise<Handler<Options>>): (this: Command) => Promise<void> {
  return async function action() {
    const [handler, { invoke }] = await Promise.all([load(), import("./invocation.js")]);
    const options = optionsOf(this) as Options;
    process.exitCode = await invoke(this.optsWithGlobals(), (invocation) => handler(invocation, options));
  };
}

/** The flags and the arguments, by name. A run may be given as either, but not as both. */
function optionsOf(command: Command): object {
  const options = { ...command.opts() };
  for (const [at, argument] of command.registeredArguments.entries()) {
    const [name, value] = [argument.name(), command.processedArgs[at]];
    if (value !== undefined && name in options) command.error(`error: give the ${name} or --${name}, not both`);
    options[name] ??= value;
  }
  return options;
}
