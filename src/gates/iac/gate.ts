import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { FromSchema } from "json-schema-to-ts";
import type { ChangedFile, FileVersion } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import { strings } from "../../domain/schema.js";
import { plural } from "../../domain/text.js";
import type { BuiltinGate, GateScope } from "../builtin-gate.js";
import { newIfRenamedIn, presentFiles } from "../changed-files.js";
import { readSarif } from "../sarif/read.js";
import { fitting, having } from "../scanner/report.js";
import { onChangedLines, pathFrom, type ScanResult, tally, toHits, unreadable } from "../scanner/result.js";
import { runScanner } from "../scanner/run.js";
import { CHECKOV_INSTALL, infrastructureKind } from "./kinds.js";

const FRAMEWORKS = ["terraform", "terraform_json", "cloudformation", "kubernetes", "helm", "dockerfile"];
const CHART_PART = /^(.*?)(?:Chart\.yaml|values\.yaml|templates\/.+)$/;
const ENV = {
  CKV_IGNORE_HIDDEN_DIRECTORIES: "false",
  CKV_IGNORED_DIRECTORIES: ".git",
  CKV_SKIP_PACKAGE_UPDATE_CHECK: "true",
};

const frameworkReport = having({}, { results: having({}, { parsing_errors: strings }) });

/** Fails a change whose own lines of infrastructure checkov objects to. */
export const iacGate: BuiltinGate = {
  appliesTo: async (scope) => (await infrastructure(scope)).files.length > 0,
  async run(scope) {
    const { files, charts } = await infrastructure(scope);
    if (files.length === 0) return { hits: [], summary: "The change edits no infrastructure file." };
    if (!scope.tools.find("checkov"))
      throw new ReviewError("blocked", `checkov is not installed. Run \`${CHECKOV_INSTALL}\`.`);
    // Without helm, checkov passes over charts in silence.
    if (charts.length > 0 && !scope.tools.find("helm")) {
      throw new ReviewError("blocked", "checkov needs helm to scan a chart. Run `brew install helm`.");
    }
    const results = await checkov(scope, await withNeighbours(scope, files, charts));
    const changed = new Map(files.map((file) => [file.path, file]));
    // A chart's results give the lines of the rendered text, which no diff has.
    const isRendered = ({ file }: ScanResult) => charts.length > 0 && /(?:^|\/)templates\//.test(file);
    const plain = results.filter((one) => !isRendered(one) && changed.has(one.file));
    const counted = [
      ...onChangedLines(
        plain.filter(({ suppressed }) => !suppressed),
        files,
      ),
      ...results.filter((one) => isRendered(one) && !one.suppressed).map((one) => ({ ...one, line: null })),
      ...results
        .filter((one) => one.suppressed && addsSkip(files, one.rule) && (isRendered(one) || changed.has(one.file)))
        .map(skipped),
      ...files.filter(({ content }) => content === "opaque").map(({ path }) => unreadable(path, "it is not text.")),
    ];
    const hits = toHits("iac", counted, files);
    return { hits, summary: `checkov scanned ${plural(files.length, "changed file")}: ${tally(hits)}` };
  },
};

/** The changed files of infrastructure, and the folders (ending in a slash) of the charts that they belong to. */
async function infrastructure(scope: GateScope): Promise<{ files: ChangedFile[]; charts: string[] }> {
  const present = presentFiles(scope.change);
  const chartOf = ({ path }: ChangedFile) => CHART_PART.exec(path)?.[1];
  const candidates = new Set(present.flatMap((file) => chartOf(file) ?? []));
  const paths = new Set(candidates.size > 0 ? await scope.after.paths() : []);
  const charts = [...candidates].filter((folder) => paths.has(`${folder}Chart.yaml`));
  const inChart = (file: ChangedFile) => charts.some((folder) => folder === chartOf(file));
  const wasScanned = ({ path, text }: FileVersion) => infrastructureKind(path, text);
  const files = present.flatMap((file) => {
    if (inChart(file)) return file;
    return infrastructureKind(file.path, file.after?.text) ? newIfRenamedIn(file, wasScanned) : [];
  });
  return { charts, files };
}

/** A Terraform file means little without the rest of its folder, or a template without its chart. */
async function withNeighbours(
  { after }: GateScope,
  files: ChangedFile[],
  charts: string[],
): Promise<[string, string][]> {
  const isTerraform = (path: string) => infrastructureKind(path) === "Terraform";
  const modules = new Set(files.filter(({ path }) => isTerraform(path)).map(({ path }) => posix.dirname(path)));
  const neighbours = (await after.paths()).filter(
    (path) =>
      (isTerraform(path) && modules.has(posix.dirname(path))) ||
      charts.some((folder) => path.startsWith(folder) && !/(?:^|\/)\.(?:checkov\.ya?ml|helmignore)$/.test(path)),
  );
  const versions = await after.read([...files.map(({ path }) => path), ...neighbours]);
  return [...versions]
    .filter(([path]) => !/(?:^|\/)\.checkov\.ya?ml$/.test(path))
    .map(([path, { text }]) => [path, text]);
}

function checkov(scope: GateScope, files: [string, string][]): Promise<ScanResult[]> {
  return runScanner(scope, {
    program: "checkov",
    files,
    args: ({ report }) => [
      ...["--directory=.", "--skip-download", "--soft-fail", "--compact", "--output=sarif", "--output=json"],
      ...[`--output-file-path=${report}`, "--framework", ...FRAMEWORKS],
    ],
    env: ENV,
    finished: [0],
    read({ report, root }) {
      const text = (name: string) => readFileSync(join(report, name), "utf8");
      // Only the JSON report lists the files that did not parse.
      const unparsed = [JSON.parse(text("results_json.json"))]
        .flat()
        .map((one) => fitting<FromSchema<typeof frameworkReport>>(frameworkReport, one))
        .flatMap(({ results }) => results?.parsing_errors ?? []);
      return [
        ...readSarif(text("results_sarif.sarif"), root),
        ...unparsed.map((path) => unreadable(pathFrom(root, path), "it does not parse.")),
      ];
    },
  });
}

/** Checkov always obeys a skip comment. One that the base has is the project's decision; a new one is the change's. */
function addsSkip(files: ChangedFile[], rule: string): boolean {
  const mentions = (text = "") => text.split(/\W+/).filter((word) => word === rule).length;
  return files.some(({ before, after }) => mentions(after?.text) > mentions(before?.text));
}

function skipped(result: ScanResult): ScanResult {
  return { ...result, severity: "high", message: `The change skips this check: ${result.message}` };
}
