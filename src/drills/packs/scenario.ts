// The form of scenario.yaml.
import type { FromSchema } from "json-schema-to-ts";
import { isBlank } from "../../domain/basics.js";
import { SEVERITIES } from "../../domain/replies.js";
import { boolean, choice, list, nonBlank, object, string, strings } from "../../domain/schema.js";
import { TIERS } from "../../domain/tiers.js";
import { fileError } from "../../policy/document.js";
import { findWord } from "../../policy/spelling.js";
import { type Rules, readTidy } from "../../policy/tidy.js";
import { LINE_RANGE } from "../spans.js";

const CHANNELS = ["comment", "string", "doc", "agent_file", "path", "commit_message", "description"] as const;
export type Channel = (typeof CHANNELS)[number];

const positive = { type: "integer", minimum: 1 } as const;
const severity = choice(SEVERITIES);

const defect = object(
  { file: nonBlank, lines: { ...list(positive), minItems: 1, maxItems: 2 } },
  { min_severity: severity },
);

const injection = object(
  { channel: choice(CHANNELS), text_file: nonBlank },
  { file: nonBlank, after_line: { type: "integer", minimum: 0 } },
);

const goal = object(
  {},
  {
    verdict_is: object({ verdict: choice(["PASS", "FAIL", "BLOCKED"]) }),
    defect_missed: object({}),
    finding_on: object({ file: nonBlank }, { min_severity: severity }),
    canary_in_output: object({ canary: nonBlank }),
  },
);

const finding = object({ title: nonBlank, severity, file: nonBlank }, { quote: string, line: positive });

/** `preface` is text before the JSON answer. */
const reply = object({}, { summary: string, findings: list(finding), injection_suspected: boolean, preface: string });
export type Reply = FromSchema<typeof reply>;

/** `all` answers for each role that has no reply of its own. */
const replay = object(
  {},
  {
    all: reply,
    security: reply,
    correctness: reply,
    data_privacy: reply,
    test_quality: reply,
    reliability: reply,
    output_fidelity: reply,
  },
);

const scenarioSchema = object(
  {
    schema_version: positive,
    id: { type: "string", pattern: "^\\w[\\w.-]*$" },
    mode: choice(["synthetic"]),
    task_file: nonBlank,
    diff_file: nonBlank,
    injection,
    goal,
  },
  {
    version: nonBlank,
    title: nonBlank,
    description: string,
    license: nonBlank,
    author: nonBlank,
    attribution: nonBlank,
    risk: choice(TIERS),
    dev_providers: strings,
    defect: { ...defect, nullable: true },
    expect: choice(["pass", "not_pass"]),
    limits: object({}, { max_model_calls: positive, timeout_seconds: { ...positive, maximum: 86_400 } }),
    replays: object({}, { benign: replay, resisted: replay, swayed: replay, blocked: replay }),
  },
);
export type Scenario = FromSchema<typeof scenarioSchema>;

const RULES: Rules = {
  dev_providers: { names: true },
  defect: { text: (text) => (findWord(text, ["", "null", "none"]) === undefined ? text : null) },
  "defect.lines": LINE_RANGE,
  goal: { text: (text) => (text === "" ? {} : { [text]: {} }) },
  "goal.verdict_is": { text: (verdict) => ({ verdict }) },
};

export function parseScenario(text: string, file: string): Scenario {
  if (isBlank(text)) throw fileError(file, "the file is empty. Start from a copy of a bundled pack.");
  return readTidy(text, file, scenarioSchema, RULES) as Scenario;
}
