import { join, posix } from "node:path";
import type { FromSchema } from "json-schema-to-ts";
import type { ChangedFile } from "../../domain/change.js";
import type { Hit } from "../../domain/records/gates.js";
import { choice, integer, list, map, nullable, string } from "../../domain/schema.js";
import { readSarif } from "../sarif/read.js";
import { fitting, having } from "../scanner/report.js";
import { pathFrom, type ScanResult, unreadable } from "../scanner/result.js";
import { copiesOf, runScanner, type ScanScope } from "../scanner/run.js";
import { eslint } from "./eslint.js";
import type { Analyzer } from "./languages.js";

type Analyze = (scope: ScanScope, files: ChangedFile[]) => Promise<ScanResult[]>;

/** Files are named one by one, since scanners skip folders such as `tests` and `build` when they search. */
const targets = (files: ChangedFile[]) => files.map(({ path }) => `./${path}`);

function semgrepLike(program: string, own: string[]): Analyze {
  return (scope, files) =>
    runScanner(scope, {
      program,
      files: [...copiesOf(files), [".semgrepignore", ""]],
      args: ({ report }) => [
        ...["scan", ...own, "--disable-version-check", "--disable-nosem", "--no-git-ignore", "--max-target-bytes=0"],
        ...(scope.tools.env.SEMGREP_RULES?.trim() || "p/default").split(/\s+/).map((rules) => `--config=${rules}`),
        ...["--sarif", `--output=${report}`, ...targets(files)],
      ],
      finished: [0],
      read: ({ text, root }) =>
        readSarif(text(), root).map((one) =>
          one.tags?.includes("LOW CONFIDENCE") ? { ...one, severity: "low" } : one,
        ),
    });
}

/** Ruff calls every result an error. These run code or commands from data, or switch a protection off. */
const RUFF_SERIOUS = /^S(?:102|103|201|301|302|304|305|307|312|321|323|50[1-37]|505|506|602|605|609|611|612|701)$/;
/** Ruff's wording for a shell command that is a fixed string. */
const FIXED_COMMAND = /seems safe/;

const ruff: Analyze = (scope, files) =>
  runScanner(scope, {
    program: "ruff",
    files: copiesOf(files),
    args: ({ report }) => [
      ...["check", "--isolated", "--no-cache", "--ignore-noqa", "--select=S", "--ignore=S101", "--exit-zero"],
      ...["--output-format=sarif", `--output-file=${report}`, ...targets(files)],
    ],
    finished: [0],
    read: ({ text, root }) =>
      readSarif(text(), root).map((one) => {
        if (!/^S\d+$/.test(one.rule)) return unreadable(one.file, one.message);
        return { ...one, severity: RUFF_SERIOUS.test(one.rule) && !FIXED_COMMAND.test(one.message) ? "high" : "low" };
      }),
  });

const grade = choice(["UNDEFINED", "LOW", "MEDIUM", "HIGH"]);

/** The grading that bandit and gosec share. */
function graded(severity: string, confidence: string): Hit["severity"] {
  if (severity === "LOW" || confidence === "LOW") return "low";
  return severity === "HIGH" || confidence === "HIGH" ? "high" : "medium";
}

const banditReport = having({
  errors: list(having({ filename: string, reason: string })),
  results: list(
    having({
      filename: string,
      test_id: string,
      issue_text: string,
      issue_severity: grade,
      issue_confidence: grade,
      line_range: list(integer),
    }),
  ),
});

// Bandit writes SARIF only with an optional extra.
const bandit: Analyze = (scope, files) =>
  runScanner(scope, {
    program: "bandit",
    files: copiesOf(files),
    args: ({ report }) => [
      ...["--ignore-nosec", "--skip=B101", "--exclude=", "--exit-zero", "--format=json", `--output=${report}`],
      ...targets(files),
    ],
    finished: [0],
    read({ text, root }) {
      const { errors, results } = fitting<FromSchema<typeof banditReport>>(banditReport, JSON.parse(text()));
      return [
        ...errors.map(({ filename, reason }) => unreadable(pathFrom(root, filename), reason)),
        ...results.map((one) => ({
          rule: one.test_id,
          severity: graded(one.issue_severity, one.issue_confidence),
          message: one.issue_text,
          file: pathFrom(root, one.filename),
          line: one.line_range[0] ?? null,
          endLine: one.line_range.at(-1) ?? null,
        })),
      ];
    },
  });

const gosecIssue = having({
  file: string,
  /** One line, or a range such as `3-5`. */
  line: { type: "string", pattern: "^\\d{1,9}(-\\d{1,9})?$" },
  rule_id: string,
  details: string,
  severity: grade,
  confidence: grade,
});
const gosecReport = having({
  "Golang errors": map(list(having({ error: string }))),
  Issues: nullable(list(gosecIssue)),
  Stats: having({ files: integer }),
});

/** Conversions of integers, files and commands named by a variable, and `math/rand`: common in sound code. */
const GOSEC_NOISY = /^G(?:115|204|30[1246]|404)$/;

// Only gosec's JSON says which packages it could not compile.
const gosec: Analyze = (scope, files) =>
  runScanner(scope, {
    program: "gosec",
    args: ({ report, root }) => [
      ...["-nosec", "-tests", "-no-fail", "-fmt=json", `-out=${report}`],
      ...new Set(files.map(({ path }) => join(root, posix.dirname(path)))),
    ],
    finished: [0],
    read({ text, root }) {
      const report = fitting<FromSchema<typeof gosecReport>>(gosecReport, JSON.parse(text()));
      const { Issues, Stats, "Golang errors": errors } = report;
      const faults = Object.entries(errors).map(([file, [first]]) =>
        unreadable(pathFrom(root, file), `${first?.error}`),
      );
      if (faults.length === 0 && Stats.files <= 0) throw new Error("it scanned no file");
      const changed = new Set(files.map(({ path }) => path));
      const results = (Issues ?? []).map((one): ScanResult => {
        const [line = null, endLine = null] = one.line.split("-").map(Number);
        const severity = GOSEC_NOISY.test(one.rule_id) ? "low" : graded(one.severity, one.confidence);
        return { rule: one.rule_id, severity, message: one.details, file: pathFrom(root, one.file), line, endLine };
      });
      return [...faults, ...results.filter(({ file }) => changed.has(file))];
    },
  });

export const ANALYZERS: Record<Analyzer, Analyze> = {
  opengrep: semgrepLike("opengrep", []),
  semgrep: semgrepLike("semgrep", ["--metrics=off"]),
  ruff,
  bandit,
  gosec,
  eslint,
};
