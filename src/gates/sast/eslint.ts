import { join } from "node:path";
import type { FromSchema } from "json-schema-to-ts";
import type { ChangedFile } from "../../domain/change.js";
import { integer, list, nullableString, string } from "../../domain/schema.js";
import { fitting, having } from "../scanner/report.js";
import { pathFrom, type ScanResult, unreadable } from "../scanner/result.js";
import { copiesOf, runScanner, type ScanScope } from "../scanner/run.js";
import type { Tools } from "../tools.js";
import { besideEslint, ESLINT_PLUGIN, TYPESCRIPT_PARSER } from "./languages.js";

const eslintMessage = having({ ruleId: nullableString, message: string }, { line: integer, endLine: integer });
const eslintReport = list(having({ filePath: string, messages: list(eslintMessage) }));

/** The plugin's other rules fire on much sound code, such as every `list[index]`. */
const SERIOUS = /detect-(?:eval-with-expression|child-process|bidi-characters|disable-mustache-escape)$/;
const SETTINGS = "eslint.config.cjs";

// ESLint writes SARIF only through a separate package.
export function eslint(scope: ScanScope, files: ChangedFile[]): Promise<ScanResult[]> {
  return runScanner(scope, {
    program: "eslint",
    files: copiesOf(files),
    settings: [[SETTINGS, settings(scope.tools)]],
    args: ({ scratch, report }) => [
      ...[`--config=${join(scratch, SETTINGS)}`, "--no-inline-config", "--format=json", `--output-file=${report}`],
      ...files.map(({ path }) => `./${path}`),
    ],
    env: { ESLINT_USE_FLAT_CONFIG: "true" },
    finished: [0, 1],
    read: ({ text, root }) =>
      fitting<FromSchema<typeof eslintReport>>(eslintReport, JSON.parse(text())).flatMap(({ filePath, messages }) =>
        messages.map(({ ruleId: rule, message, line = null, endLine = line }): ScanResult => {
          const file = pathFrom(root, filePath);
          if (rule === null) return unreadable(file, message);
          return { rule, severity: SERIOUS.test(rule) ? "high" : "low", message, file, line, endLine };
        }),
      ),
  });
}

function settings(tools: Tools): string {
  const load = (module: string) => `require(${JSON.stringify(besideEslint(module, tools))})`;
  const typescript = `{ files: ["**/*.{ts,cts,mts,tsx}"], languageOptions: { parser: ${load(TYPESCRIPT_PARSER)} } }`;
  return `module.exports = [
    { ignores: ["!**/node_modules/"] },
    ${load(ESLINT_PLUGIN)}.configs.recommended,
    { files: ["**/*.{js,jsx}"], languageOptions: { parserOptions: { ecmaFeatures: { jsx: true } } } },
    ${besideEslint(TYPESCRIPT_PARSER, tools) ? typescript : ""}
  ];`;
}
