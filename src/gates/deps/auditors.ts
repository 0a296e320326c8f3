import { join } from "node:path";
import type { FromSchema } from "json-schema-to-ts";
import { fieldsOf, textOf } from "../../domain/basics.js";
import type { FileVersion } from "../../domain/change.js";
import { fileNameOf } from "../../domain/paths.js";
import type { Hit } from "../../domain/records/gates.js";
import { list, map, string, strings } from "../../domain/schema.js";
import type { GateScope } from "../builtin-gate.js";
import { fitting, having } from "../scanner/report.js";
import { severityOfScore } from "../scanner/result.js";
import { runScanner } from "../scanner/run.js";
import { type Auditor, usualName } from "./lockfiles.js";
import { registryFinder } from "./registries.js";

export interface Advisory {
  id: string;
  package: string;
  title: string;
  severity: Hit["severity"];
}

const osvPackage = having(
  { package: having({ name: string }) },
  {
    vulnerabilities: list(having({ id: string }, { summary: string })),
    /** Advisories that are aliases of one another. */
    groups: list(having({ ids: strings }, { max_severity: string })),
  },
);
const osvReport = having({ results: list(having({ packages: list(osvPackage) })) });

const npmAdvisory = having({ url: string, title: string, severity: string }, { name: string, module_name: string });
/** In `via`, a string only names the package through which an advisory arrives. */
const npmReport = having({ vulnerabilities: map(having({ via: list({ anyOf: [npmAdvisory, string] } as const) })) });
const pnpmReport = having({ advisories: map(npmAdvisory) });

const FOUND_SOME = 1;
const NO_PACKAGES = 128;

/** The advisories against one version of one lockfile, which is scanned alone. */
export function audit(auditor: Auditor, scope: GateScope, lockfile: FileVersion): Promise<Advisory[]> {
  return auditor === "osv-scanner" ? osvScanner(scope, lockfile) : npmAudit(auditor, scope, lockfile);
}

// Its SARIF names the package only in prose.
function osvScanner(scope: GateScope, { path, text: content }: FileVersion): Promise<Advisory[]> {
  const name = usualName(path).replace("npm-shrinkwrap", "package-lock");
  const offline = scope.tools.env.OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY ? ["--offline"] : [];
  return runScanner(scope, {
    program: "osv-scanner",
    files: [[name, content]],
    args: ({ root, report }) => [
      ...["scan", "source", ...offline, "--no-call-analysis=go", "--verbosity=error", "--format=json"],
      ...[`--output=${report}`, `--lockfile=${join(root, name)}`],
    ],
    finished: [0, FOUND_SOME, NO_PACKAGES],
    read({ text, ran }) {
      if (ran.exitCode !== NO_PACKAGES) return accountingFor(ran.exitCode, fromOsv(JSON.parse(text())));
      if (/error|fail/i.test(ran.stderr)) throw new Error("the lockfile could not be read");
      return [];
    },
  });
}

function fromOsv(report: unknown): Advisory[] {
  return fitting<FromSchema<typeof osvReport>>(osvReport, report)
    .results.flatMap(({ packages }) => packages)
    .flatMap(({ package: { name }, vulnerabilities = [], groups = [] }) =>
      groups.map(({ ids, max_severity }): Advisory => {
        const [id = ""] = ids.toSorted();
        const title = vulnerabilities.find((one) => one.id === id)?.summary ?? id;
        return { id, package: name, title, severity: max_severity ? severityOfScore(Number(max_severity)) : "high" };
      }),
    );
}

async function npmAudit(
  program: "npm" | "pnpm",
  scope: GateScope,
  { path, text: content }: FileVersion,
): Promise<Advisory[]> {
  const { urls } = await registryFinder(scope)({ ecosystem: "npm", name: "", file: path });
  // A setting of the machine must not narrow the audit, or make npm skip it in silence.
  const everything = ["--package-lock-only", "--no-offline", "--include=dev", "--include=optional", "--include=peer"];
  return runScanner(scope, {
    program,
    files: [
      [usualName(path), content],
      ["package.json", "{}"],
    ],
    args: () => ["audit", "--json", `--registry=${urls[0]}`, ...(program === "npm" ? everything : [])],
    env: { npm_config_update_notifier: "false" },
    finished: [0, FOUND_SOME],
    reportOnStdout: true,
    read: ({ text, ran }) => accountingFor(ran.exitCode, fromNpm(program, fieldsOf(JSON.parse(text())))),
  });
}

function fromNpm(program: "npm" | "pnpm", report: Record<string, unknown>): Advisory[] {
  if (!report.metadata) {
    const { message, summary } = fieldsOf(report.error);
    throw new Error(textOf(report.message) ?? textOf(message) ?? textOf(summary) ?? "it tells of no audit");
  }
  const listed =
    program === "npm"
      ? Object.values(fitting<FromSchema<typeof npmReport>>(npmReport, report).vulnerabilities).flatMap(
          ({ via }) => via,
        )
      : Object.values(fitting<FromSchema<typeof pnpmReport>>(pnpmReport, report).advisories);
  return listed
    .filter((one) => typeof one !== "string")
    .map(({ url, title, severity, name, module_name }) => ({
      id: fileNameOf(url),
      package: name ?? module_name ?? "",
      title,
      severity: (["info", "low", "high", "critical"] as const).find((level) => level === severity) ?? "medium",
    }));
}

function accountingFor(exitCode: number | null, advisories: Advisory[]): Advisory[] {
  if (exitCode === FOUND_SOME && advisories.length === 0) throw new Error("it failed and names no advisory");
  return advisories;
}
