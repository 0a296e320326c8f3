// The SARIF file that a policy gate's command writes.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { messageOf } from "../../domain/errors.js";
import type { Hit } from "../../domain/records/gates.js";
import { readText } from "../../system/files.js";
import { toHits } from "../scanner/result.js";
import { readSarif } from "./read.js";

export type SarifOutcome = { hits: Hit[] } | { problem: string };

/** Call this before the command, and what it returns afterwards. A file that was there already is left in place. */
export function watchSarif(gate: string, root: string, path: string): () => SarifOutcome {
  const file = resolve(root, path);
  const before = stamp(file);
  return () => {
    const after = stamp(file);
    if (after === null || after === before) {
      return { problem: `The command did not write ${path}. Make it write that file, or correct the gate's sarif.` };
    }
    try {
      const results = readSarif(readText(file), root);
      return {
        hits: toHits(
          gate,
          results.map((one) => (one.suppressed ? { ...one, severity: "info" } : one)),
        ),
      };
    } catch (error) {
      return { problem: `${path} is not a usable report: ${messageOf(error)}. Make the command write SARIF 2.1.0.` };
    }
  };
}

function stamp(file: string): string | null {
  try {
    const stat = statSync(file, { bigint: true });
    return stat.isFile() ? `${stat.ino} ${stat.mtimeNs} ${stat.size}` : null;
  } catch {
    return null;
  }
}
