// A folder imports only from itself and from the layers below it.
const LAYERS = [
  ["cli", "mcp", "library|index.ts"],
  ["drills"],
  ["workflow"],
  ["context", "gates", "panel", "triage", "aggregator", "proofs", "signing", "reports", "hosts"],
  ["router", "change", "policy", "store"],
  ["system"],
  ["domain"],
];

const anyOf = (folders) => `^src/(${folders.join("|")})(/|$)`;

// The one exception: this command starts the other entrance.
const MCP_COMMAND = "^src/cli/commands/mcp\\.ts$";

const layerRules = LAYERS.flatMap((layer, depth) =>
  layer.map((folder) => ({
    name: `${folder}-imports-only-deeper-layers`,
    severity: "error",
    from: { path: anyOf([folder]), pathNot: MCP_COMMAND },
    to: { path: "^src/", pathNot: anyOf([folder, ...LAYERS.slice(depth + 1).flat()]) },
  })),
);

module.exports = {
  forbidden: [
    ...layerRules,
    {
      name: "the-mcp-command-imports-only-its-server",
      severity: "error",
      from: { path: MCP_COMMAND },
      to: { path: "^src/", pathNot: anyOf(["cli", "mcp"]) },
    },
    {
      name: "every-folder-has-a-layer",
      severity: "error",
      from: {},
      to: { path: "^src/", pathNot: anyOf(LAYERS.flat()) },
    },
    {
      name: "the-core-is-pure",
      severity: "error",
      from: { path: anyOf(["aggregator", "triage", "domain"]) },
      to: { path: `${anyOf([...LAYERS[4], ...LAYERS[5]])}|^(node:)?(fs|net|https?|child_process|os|process)(/|$)` },
    },
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
