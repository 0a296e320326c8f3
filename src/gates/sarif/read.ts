import { fieldsOf } from "../../domain/basics.js";
import type { Hit } from "../../domain/records/gates.js";
import { fitting } from "../scanner/report.js";
import { pathFrom, type ScanResult, severityOfScore, unreadable } from "../scanner/result.js";
import { type Result, type Rule, type Run, runSchema } from "./schema.js";

const NO_FILE = "(no file)";
const LEVELS = new Map<string, Hit["severity"]>([
  ["error", "high"],
  ["note", "low"],
  ["none", "info"],
]);
/** A kind that is not known counts as a failure. */
const ADVISORY_KINDS = ["review", "open", "informational"];

/** The results of a SARIF log, with paths relative to `root`. Throws unless it tells of a finished scan. */
export function readSarif(text: string, root: string): ScanResult[] {
  const { runs } = fieldsOf(JSON.parse(text));
  if (!Array.isArray(runs) || runs.length === 0) throw new Error("it holds no SARIF run");
  return runs.flatMap((run) => readRun(fitting<Run>(runSchema, run), root));
}

function readRun(run: Run, root: string): ScanResult[] {
  const { results, tool } = run;
  const invocations = run.invocations ?? [];
  // In SARIF, no list of results means that the tool failed; a clean scan has an empty one.
  if (!Array.isArray(results) || invocations.some(({ executionSuccessful }) => executionSuccessful === false)) {
    throw new Error("it says that the scan did not finish");
  }
  const rules = new Map(
    [tool?.driver, ...(tool?.extensions ?? [])].flatMap((part) => part?.rules ?? []).map((rule) => [rule.id, rule]),
  );
  const found = results
    .filter(({ kind, baselineState }) => !["pass", "notApplicable"].includes(kind ?? "") && baselineState !== "absent")
    .map((result): ScanResult => {
      const id = result.ruleId ?? result.rule?.id ?? tool?.driver?.rules?.[result.ruleIndex ?? -1]?.id ?? "unnamed";
      const rule = rules.get(id);
      return {
        rule: String(id),
        severity: severityOf(result, rule),
        message: String(result.message?.text ?? rule?.shortDescription?.text ?? id),
        ...placeOf(result, run, root),
        tags: rule?.properties?.tags ?? [],
        suppressed: result.suppressions?.some(({ status = "accepted" }) => status === "accepted") ?? false,
      };
    });
  const faults = invocations
    .flatMap((invocation) => invocation.toolExecutionNotifications ?? [])
    .filter(({ level }) => level?.toLowerCase() === "error")
    .map((fault) => unreadable(placeOf(fault, run, root).file, String(fault.message?.text)));
  return [...found, ...faults];
}

function severityOf({ level, kind }: Result, rule: Rule | undefined): Hit["severity"] {
  if (ADVISORY_KINDS.includes(kind ?? "")) return "info";
  const score = Number(rule?.properties?.["security-severity"]);
  if (score > 0) return severityOfScore(score);
  return LEVELS.get((level ?? rule?.defaultConfiguration?.level ?? "warning").toLowerCase()) ?? "medium";
}

function placeOf({ locations }: Result, run: Run, root: string): Pick<ScanResult, "file" | "line" | "endLine"> {
  const { artifactLocation, region } = locations?.[0]?.physicalLocation ?? {};
  const uri = artifactLocation?.uri ?? run.artifacts?.[artifactLocation?.index ?? -1]?.location?.uri;
  const lineOf = (value: unknown) =>
    typeof value === "number" && Number.isSafeInteger(value) && value > 0 ? value : null;
  return {
    file: uri ? pathFrom(root, decoded(uri.replace(/^file:\/\//, ""))) : NO_FILE,
    line: lineOf(region?.startLine),
    endLine: lineOf(region?.endLine),
  };
}

/** Some tools write a plain path where a URI belongs. */
function decoded(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}
