import { distinct } from "../../domain/groups.js";
import { auditorFor, lockfileKind, OSV_INSTALL } from "../deps/lockfiles.js";
import { CHECKOV_INSTALL, infrastructureKind } from "../iac/kinds.js";
import { analyzerFor, languageOf } from "../sast/languages.js";
import type { Tools } from "../tools.js";

export interface ScannerNeed {
  gate: string;
  /** The ecosystem, language or kind of infrastructure. */
  kind: string;
  /** The name of the installed program that would serve. */
  found: string | null;
  /** A sentence that says how to get one. */
  install: string;
}

/** For a project with these files: each scanner gate that would apply, and the program that would serve it. */
export function scannerNeeds(paths: string[], tools: Tools): ScannerNeed[] {
  const kinds = <T>(kindOf: (path: string) => T | null | undefined) => [
    ...new Set(paths.flatMap((path) => kindOf(path) ?? [])),
  ];
  // Two kinds of lockfile can belong to one ecosystem.
  return distinct([
    ...kinds(lockfileKind).map((kind) =>
      need("deps", kind.ecosystem, auditorFor(kind, tools), `Install osv-scanner: ${OSV_INSTALL}.`),
    ),
    ...kinds(languageOf).map((one) => need("sast", one.name, analyzerFor(one, tools), `Run \`${one.install}\`.`)),
    ...kinds(infrastructureKind).map((kind) =>
      need("iac", kind, tools.find("checkov") && "checkov", `Run \`${CHECKOV_INSTALL}\`.`),
    ),
  ]);
}

function need(gate: string, kind: string, found: string | null, install: string): ScannerNeed {
  return { gate, kind, found, install };
}
