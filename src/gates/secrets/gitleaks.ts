import { posix } from "node:path";
import { presentFiles } from "../changed-files.js";
import { readSarif } from "../sarif/read.js";
import { onChangedLines } from "../scanner/result.js";
import { copiesOf, runScanner, type ScanScope } from "../scanner/run.js";
import type { Sighting } from "./sightings.js";

const OWN_SETTINGS = /^\.gitleaks(?:\.toml|ignore)$/;

/** What gitleaks finds on added lines. Null if it is not installed, or has nothing to read. */
export async function byGitleaks(scope: ScanScope): Promise<Sighting[] | null> {
  const files = presentFiles(scope.change).filter(
    ({ path, hunks }) => hunks.some(({ new_lines }) => new_lines > 0) && !OWN_SETTINGS.test(posix.basename(path)),
  );
  if (files.length === 0 || !scope.tools.find("gitleaks")) return null;
  const results = await runScanner(scope, {
    program: "gitleaks",
    files: copiesOf(files),
    args: ({ report }) => [
      ...["dir", ".", "--no-banner", "--redact", "--ignore-gitleaks-allow", "--exit-code=0"],
      ...["--report-format=sarif", `--report-path=${report}`],
    ],
    finished: [0],
    read: ({ text, root }) => readSarif(text(), root),
  });
  const lines = new Map(files.map(({ path, after }) => [path, after?.text.split("\n")]));
  return onChangedLines(results, files).map(({ rule, file, line }) => ({
    rule: `gitleaks-${rule.toLowerCase().replace(/[^a-z0-9]+/g, "-")}`,
    // The report is redacted, so the line stands for the value.
    secret: lines.get(file)?.[(line ?? 1) - 1]?.trim() ?? "",
    file,
    line,
  }));
}
