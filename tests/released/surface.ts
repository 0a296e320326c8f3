// Every name that a program or a policy written for this version may rely on.
import { buildProgram } from "../../src/cli/program.js";
import { policySchema } from "../../src/domain/policy.js";
import * as library from "../../src/index.js";
import { TOOLS } from "../../src/mcp/server.js";

function commandsIn(command, path = "command") {
  const flags = command.options.map(({ long, short }) => `${path} ${long ?? short}`);
  return [path, ...flags, ...command.commands.flatMap((inner) => commandsIn(inner, `${path} ${inner.name()}`))];
}

function keysIn({ properties = {} }, path) {
  return [path, ...Object.entries(properties).flatMap(([key, schema]) => keysIn(schema, `${path}.${key}`))];
}

const exportsIn = (value, path) =>
  typeof value === "function" ? [path] : Object.keys(value).flatMap((key) => exportsIn(value[key], `${path}.${key}`));

export function surface() {
  return [
    ...commandsIn(buildProgram(true)),
    ...exportsIn(library, "library"),
    ...keysIn(policySchema, "policy"),
    ...TOOLS.flatMap(({ listing }) => keysIn(listing.inputSchema, `tool ${listing.name}`)),
  ];
}
