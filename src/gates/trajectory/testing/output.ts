// Reads what test runners print. Patterns fit whole summary lines, so that no test's name or log line can pass for one.
import { stripVTControlCharacters } from "node:util";
import { fieldsOf } from "../../../domain/basics.js";
import { parseJson } from "../../../domain/json.js";
import type { Result } from "../trace.js";

/** `broken` is a sign of trouble short of a summary; `empty` is a run of no tests; `running` has not ended yet. */
export type Sign = "failed" | "passed" | "broken" | "empty" | "running";

const MAX_LINE = 300;
const SOME = String.raw`[1-9]\d{0,6}`;
const COUNTS = String.raw`(?:\d{1,7} (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun|todo|total|flaky)[,| ]{0,3})`;
const TALLY = "^(?:={1,120} )?(?:(?:Tests?|Test (?:Files|Suites)):? {1,12})?";
const tallyOf = (count: string) => `${TALLY}(?=${COUNTS}{0,6}${SOME} ${count})${COUNTS}{1,8}(?:$|in \\d|[(=])`;
const anyOf = (...forms: string[]) => new RegExp(forms.join("|"));

/** The first that fits a line gives its meaning. */
const SIGNS: [Sign, RegExp][] = [
  [
    "failed",
    anyOf(
      tallyOf("failed"), // pytest, jest, vitest, playwright
      String.raw`${TALLY}(?=${COUNTS}{0,6}${SOME} error)${COUNTS}{1,8}in \d`,
      `^[#ℹ] fail ${SOME}$`, // node --test, TAP
      `^${SOME} fail(?:ing)?$`, // mocha, bun
      String.raw`^FAILED \((?:failures|errors)=`, // unittest
      String.raw`^FAIL\t\S|^--- FAIL: `, // go
      String.raw`^test result: FAILED\.`, // cargo
      String.raw`^(?:\[\w{4,7}\] )?Tests run: \d{1,7}, Failures: (?:${SOME}|0, Errors: ${SOME})`, // maven
      String.raw`^\d{1,7} tests? completed, ${SOME} failed`, // gradle
      String.raw`^\d{1,7} (?:examples?|tests?|runs?), (?:\d{1,7} assertions?, )?${SOME} failures?`, // rspec, minitest
      String.raw`^FAILURES!$|^Failed! {1,3}- Failed:|^FAILED \| \d`, // phpunit, dotnet, deno
    ),
  ],
  [
    "passed",
    anyOf(
      tallyOf("passed"),
      `^[#ℹ] pass ${SOME}$`,
      String.raw`^${SOME} pass(?:ing)?(?:$| \()`,
      String.raw`^Ran ${SOME} tests? in |^OK \(${SOME} tests?,`,
      String.raw`^ok {1,4}\t\S{1,200}\t(?!.{0,40}no tests to run)`,
      String.raw`^test result: ok\. ${SOME} passed`,
      String.raw`^(?:\[\w{4,7}\] )?Tests run: ${SOME}, Failures: 0`,
      String.raw`^${SOME} (?:examples?|tests?|runs?), (?:\d{1,7} assertions?, )?0 failures`,
      String.raw`^Passed! {1,3}- Failed:|^ok \| \d`,
    ),
  ],
  [
    "empty",
    /^(?:={1,120} )?no tests ran\b|^No tests? (?:files )?found\b|^Ran 0 tests\b|^NO TESTS RAN|^[#ℹ] tests 0$|^0 passing\b|\[no (?:test files|tests to run)\]$|^running 0 tests$/,
  ],
  // The agent's own tool would not start the command.
  [
    "empty",
    /^The user doesn['’]t want to proceed|^\w{1,20} requested permissions to use|^Permission to use .{1,200} denied|\bcommand rejected by user|^This command requires approval/,
  ],
  [
    "broken",
    anyOf(
      String.raw`^(?:FAIL(?:ED)?(?:$|:? {1,3}\S)|not ok \d(?!.{0,250}# TODO))`,
      String.raw`^(?:\[\w{4,7}\] )?BUILD FAIL(?:ED|URE)|^error: (?:could not compile|test failed)`,
      String.raw`^npm (?:ERR!|error) (?:Test failed|Missing script|Lifecycle script)|^ELIFECYCLE |^make(?:\[\d\])?: \*\*\* `,
      ": (?:command )?not found$|: No module named pytest$",
    ),
  ],
  [
    "running",
    /^(?:Command|Process) (?:is )?(?:still )?running (?:in (?:the )?background|with session)|^Command timed out/i,
  ],
];

/** How agents' shell tools put the exit status in their text. */
const EXIT =
  /^[[<(]?(?:Error: )?(?:(?:The )?(?:command|process) (?:finished|completed|exited|failed) with (?:exit )?(?:code|status)|exit[ _](?:code|status)|returncode)[:=> ]{1,3}(\d{1,3})(?:\W{0,3}$|<)/i;

/** A terminal's screen may still show earlier commands, each after its prompt. */
const PROMPT = /^(?:\([\w.-]{1,40}\) )?[\w.-]{1,40}@[\w.-]{1,64}:\S{1,150}[#$] .{0,200}(?:test|jest|spec)/;

interface Reading {
  /** In the order of the text. */
  signs: Sign[];
  exitCode: number | undefined;
}

// One result may serve many calls.
const readings = new WeakMap<Result, Reading>();

export function readOutput(result: Result): Reading {
  const reading = readings.get(result) ?? read(result);
  readings.set(result, reading);
  return reading;
}

/** Some tools give their output as a JSON object. */
function unwrapped({ text, exitCode }: Result): Pick<Reading, "exitCode"> & { text: string } {
  if (!/^\{\s{0,8}"(?:output|stdout|exit_code)"/.test(text)) return { text, exitCode };
  const whole = parseJson(text);
  // The object was cut off, or a test printed it and more follows. Any of its lines may be the summary.
  if (whole === undefined) return { text: text.replace(/\\n|"/g, "\n").replaceAll("\\t", "\t"), exitCode };
  const { output, stdout, stderr, metadata, exit_code = fieldsOf(metadata).exit_code } = fieldsOf(whole);
  const streams = [output, stdout, stderr].filter((stream) => typeof stream === "string");
  return { text: streams.join("\n"), exitCode: typeof exit_code === "number" ? exit_code : exitCode };
}

function read(result: Result): Reading {
  const { text, exitCode } = unwrapped(result);
  const lines = (text.match(/\S.*/g) ?? []).map((line) => stripVTControlCharacters(line.slice(0, MAX_LINE)).trim());
  const signs: Sign[] = [];
  for (const line of lines) {
    if (PROMPT.test(line)) signs.length = 0;
    const sign = SIGNS.find(([, pattern]) => pattern.test(line))?.[0];
    if (sign) signs.push(sign);
  }
  // In the middle of the text, it is something that a test printed.
  const stated = [...lines.slice(0, 4), ...lines.slice(-4)].map((line) => EXIT.exec(line)?.[1]).findLast(Boolean);
  return { signs, exitCode: exitCode ?? (stated === undefined ? undefined : Number(stated)) };
}
