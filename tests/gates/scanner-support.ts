import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { readChange } from "../../src/change/read.js";
import { findRepository } from "../../src/change/repository.js";
import { resolveSubject } from "../../src/change/subject.js";
import { runBuiltinGate } from "../../src/gates/builtin.js";
import { createTools } from "../../src/gates/tools.js";
import { gateInput } from "../../src/workflow/steps/gates.js";
import { createRepository, scratchFolder } from "../support/repository.js";
import { gateHost, gateSettings, scopeOf } from "./support.js";

/** A real change from `before` to `after`. Gates see only the programs in `bin`. */
export async function changeOf(before, after, { bin = programs(), env = {} } = {}) {
  const repository = createRepository(before);
  repository.commit(after);
  const host = gateHost({ env: { PATH: bin, ...env } });
  const repo = await findRepository(repository.dir, repository.env);
  const bound = { repo, change: await readChange(repo, await resolveSubject(repo, "HEAD~1..HEAD")) };
  const input = gateInput({ bound, host, redact: host.redact, policy: {}, settings: gateSettings() }, bound);
  return { input, run: (gate) => runBuiltinGate(gate, input, host) };
}

export async function runGate(gate, before, after, options) {
  return (await changeOf(before, after, options)).run(gate);
}

/** Like `runGate` but quicker, for a gate that needs no checkout and does not ask which lines have changed. */
export function runWithoutGit(gate, before, after, { bin = programs(), env = {} } = {}) {
  const host = gateHost({ env: { PATH: bin, ...env } });
  return runBuiltinGate(gate, { ...scopeOf(before, after, createTools(host)), addedLines: async () => [] }, host);
}

/** A folder that holds node and these installed programs. */
export function programs(...names) {
  const bin = scratchFolder();
  symlinkSync(process.execPath, join(bin, "node"));
  for (const name of names) {
    symlinkSync(execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim(), join(bin, name));
  }
  return bin;
}

/** A program that writes `report` where `flag` says, and notes how it was called. */
export function standIn(name, flag, report, exitCode = 0) {
  const bin = programs();
  const log = join(bin, "call.json");
  const script = `#!${process.execPath}
    const fs = require("node:fs"), args = process.argv.slice(2), flag = ${JSON.stringify(`${flag}=`)};
    fs.writeFileSync(${JSON.stringify(log)}, JSON.stringify({ args, files: fs.readdirSync(".") }));
    fs.writeFileSync(args.find((arg) => arg.startsWith(flag)).slice(flag.length), ${JSON.stringify(JSON.stringify(report))});
    process.exit(${exitCode});`;
  writeFileSync(join(bin, name), script, { mode: 0o755 });
  return { bin, call: () => JSON.parse(readFileSync(log, "utf8")) };
}

export const sarif = (results, rules = []) => ({ version: "2.1.0", runs: [{ tool: { driver: { rules } }, results }] });

export function result(ruleId, uri, startLine, level = "error") {
  const locations = [{ physicalLocation: { artifactLocation: { uri }, region: { startLine } } }];
  return { ruleId, level, message: { text: `About ${ruleId}` }, locations };
}

/** A loopback server. A page is a body or a status, and any other path is 404. */
export async function serve(pages) {
  const server = createServer((request, response) => {
    const page = pages[request.url] ?? 404;
    if (typeof page === "number") response.writeHead(page).end();
    else response.end(typeof page === "string" ? page : JSON.stringify(page));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export const manifest = (dependencies) => JSON.stringify({ name: "sample", dependencies });
export const places = ({ hits }) => hits.map(({ rule, file, line }) => `${rule} ${file}:${line}`);
