import { isCodeHostToken } from "../../src/hosts/registry.js";
import { createRedactor } from "../../src/system/secrets/redact.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";

export function gateHost({ env = {}, ...overrides } = {}) {
  const all = { ...cleanEnvironment(), ...env };
  const { signal } = new AbortController();
  const drift = async () => [];
  return {
    cwd: scratchFolder(),
    env: all,
    isCodeHostToken,
    signal,
    redact: createRedactor(all),
    tree: "a".repeat(40),
    drift,
    ...overrides,
  };
}

/** The settings that gates read. A gate is a command, or a command with its options. */
export function gateSettings({ risk = "NORMAL", required = [], gates = {} } = {}) {
  const sourced = (value) => ({ value, source: "cli" });
  const commands = Object.entries(gates).map(([name, run]) => [name, sourced(typeof run === "string" ? { run } : run)]);
  return { risk: sourced(risk), required_gates: sourced(required), gates: Object.fromEntries(commands) };
}

function treeOf(files) {
  const versions = new Map(
    Object.entries(files).flatMap(([path, text]) => (text === null ? [] : [[path, { path, mode: "100644", text }]])),
  );
  return {
    versions,
    paths: async () => [...versions.keys()],
    read: async (paths) => new Map([...versions].filter(([path]) => paths.includes(path))),
  };
}

/** What a gate sees of a change that rewrites whole files, with no git. Unless `tools` differs, all are installed. */
export function scopeOf(files, edits, tools = {}) {
  const [base, after] = [treeOf(files), treeOf({ ...files, ...edits })];
  const changed = Object.entries(edits).map(([path, text]) => ({
    path,
    content: "text",
    before: base.versions.get(path) ?? null,
    after: after.versions.get(path) ?? null,
    hunks: [{ old_start: 1, old_lines: 0, new_start: 1, new_lines: text?.split("\n").length ?? 0 }],
  }));
  const run = async () => ({ outcome: "exited", exitCode: 0, stdout: "", stderr: "" });
  return {
    change: { files: changed, commits: [] },
    policy: {},
    tier: "NORMAL",
    base,
    before: base,
    after,
    tools: { root: "/nowhere", env: {}, find: (name) => name, run, ...tools },
  };
}
