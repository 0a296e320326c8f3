// Every name that a program or a policy written for this version may rely on.
import { readFileSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { buildProgram } from "../../src/cli/program.js";
import { policySchema } from "../../src/domain/policy.js";
import * as library from "../../src/index.js";
import { TOOLS } from "../../src/mcp/server.js";
import { FORMATS } from "../../src/reports/formats.js";

const withChoices = (name, { argChoices = [] }) => [name, ...argChoices.map((choice) => `${name}=${choice}`)];

function commandsIn(command, path = "command") {
  return [
    path,
    ...command.options.flatMap((option) => withChoices(`${path} ${option.long ?? option.short}`, option)),
    ...command.registeredArguments.flatMap((argument, at) => withChoices(`${path} $${at + 1}`, argument)),
    ...command.commands.flatMap((inner) => commandsIn(inner, `${path} ${inner.name()}`)),
  ];
}

function keysIn({ properties = {} }, path) {
  return [path, ...Object.entries(properties).flatMap(([key, schema]) => keysIn(schema, `${path}.${key}`))];
}

/** A function lists its options when it is given one that it lacks. */
async function optionsOf(call) {
  const { message } = await (async () => call({ unheardOf: true }))().catch((error) => error);
  return /takes (.*)\.$/.exec(message)[1].split(", ");
}

async function exportsIn(value, path) {
  if (value === library.ReviewError) return [path];
  if (typeof value === "function") return [path, ...(await optionsOf(value)).map((name) => `${path}(${name})`)];
  return (await Promise.all(Object.keys(value).map((key) => exportsIn(value[key], `${path}.${key}`)))).flat();
}

function typeExports() {
  const source = readFileSync(new URL("../../src/index.ts", import.meta.url), "utf8");
  const lists = [...source.matchAll(/^export (?:type )?\{([^}]*)\}/gm)];
  return lists.flatMap(([, names]) => names.match(/\b[A-Z]\w*/g));
}

export async function surface() {
  return [
    ...Object.keys(manifest.bin).map((name) => `program ${name}`),
    ...commandsIn(buildProgram(true)),
    ...Object.keys(FORMATS).map((name) => `format ${name}`),
    ...(await exportsIn(library, "library")),
    ...typeExports().map((name) => `type ${name}`),
    ...keysIn(policySchema, "policy"),
    ...TOOLS.flatMap(({ listing }) => keysIn(listing.inputSchema, `tool ${listing.name}`)),
  ];
}
