// What a step tells the GitHub Actions runner: outputs, a summary and workflow commands.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import type { Environment } from "../../domain/basics.js";
import { clipped, oneLine, visible } from "../../domain/text.js";

/** The runner drops a larger summary whole. */
export const MAX_SUMMARY_BYTES = 2 ** 20;

const MAX_PER_LEVEL = 10;
const MAX_MESSAGE = 4096;
const MAX_TITLE = 255;
const LEVELS = ["error", "warning", "notice"] as const;

export interface Remark {
  level: (typeof LEVELS)[number];
  title: string;
  message: string;
  file?: string | null;
  line?: number | null;
}

export function inActions(env: Environment): boolean {
  return env.GITHUB_ACTIONS?.trim() === "true";
}

export function setOutputs({ GITHUB_OUTPUT: file }: Environment, outputs: Record<string, string>): void {
  if (file) appendFileSync(file, Object.entries(outputs).map(outputEntry).join(""));
}

function outputEntry([name, value]: [string, string]): string {
  if (!/[\r\n]/.test(value)) return `${name}=${value}\n`;
  const delimiter = randomUUID();
  return `${name}<<${delimiter}\n${value}\n${delimiter}\n`;
}

export function addSummary({ GITHUB_STEP_SUMMARY: file }: Environment, markdown: string): void {
  if (file) appendFileSync(file, markdown);
}

/** A line for each remark that the runner would keep, which is the first few of each level. */
export function workflowCommands(remarks: readonly Remark[]): string {
  return LEVELS.flatMap((level) => remarks.filter((remark) => remark.level === level).slice(0, MAX_PER_LEVEL))
    .map(toCommand)
    .join("");
}

function toCommand({ level, title, message, file, line }: Remark): string {
  const properties = Object.entries({ file, line: file && line, title: clipped(oneLine(title), MAX_TITLE) })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${escaped(String(value), /[%\r\n:,]/g)}`);
  return `::${level} ${properties.join(",")}::${escaped(clipped(oneLine(message), MAX_MESSAGE), /[%\r\n]/g)}\n`;
}

/** The runner also obeys the older `##[name]`, anywhere in a line. */
function escaped(text: string, special: RegExp): string {
  return visible(text.replace(special, encodeURIComponent)).replaceAll("##[", "# #[");
}
