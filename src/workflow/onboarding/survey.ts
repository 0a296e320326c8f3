import { openTree } from "../../change/objects.js";
import type { Repository } from "../../change/repository.js";
import { detectGates } from "../../gates/detect/detect.js";
import { scannerNeeds } from "../../gates/scanner/needs.js";
import { createTools } from "../../gates/tools.js";
import { createRedactor } from "../../system/secrets/redact.js";
import { gateVariables } from "../gate-variables.js";
import type { Host } from "../host.js";

export interface Survey {
  gates: Awaited<ReturnType<typeof detectGates>>;
  scanners: ReturnType<typeof scannerNeeds>;
}

/** How the project at `ref` can be checked on this machine. It runs none of the project's code. */
export async function survey(repo: Repository, ref: string, host: Host): Promise<Survey> {
  const base = openTree(repo, ref);
  const tools = createTools({
    ...host,
    ...gateVariables(host),
    cwd: repo.root,
    redact: createRedactor(host.env),
    tree: null,
    drift: async () => [],
  });
  return { gates: await detectGates({ base, tools }), scanners: scannerNeeds(await base.paths(), tools) };
}
