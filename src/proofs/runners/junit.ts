import { SaxesParser } from "saxes";
import type { Ending } from "./runner.js";

/** Many tools report any exception as a `failure`, so it has to say what kind it is. */
const ASSERTION_TYPE = /assert|comparison|expectation/i;
const ASSERTION_MESSAGE = /^\s*assert/i;
/** GoogleTest and CTest mark a disabled test by its `status` alone. */
const NOT_RUN = /^(?:notrun|disabled|skipped)$/i;

interface TestCase {
  /** Its own attributes and its suite's. */
  names: string;
  marks: { tag: string; type: string; message: string; text: string }[];
}

/** In any letter case and with any separators, but `proof_security_1` is not in `proof_security_12`. */
function namePattern(proofName: string): RegExp {
  return new RegExp(`${proofName.match(/[a-z0-9]+/gi)?.join("[^a-z0-9]*")}(?!\\d)`, "i");
}

/** How the tests that carry the proof's name ended. The command may have run others, which prove nothing. */
export function junitEndings(xml: string, proofName: string, assertion: RegExp | undefined): Ending[] {
  const isAssertion = ({ tag, type, message, text }: TestCase["marks"][number]): boolean => {
    if (tag !== "failure") return false;
    if (assertion) return assertion.test([type, message, text].join("\n"));
    return type ? ASSERTION_TYPE.test(type) : ASSERTION_MESSAGE.test(message || text);
  };
  const name = namePattern(proofName);
  return readCases(xml)
    .filter(({ names }) => name.test(names))
    .map(({ marks }) => {
      if (marks.length === 0) return "passed";
      if (marks.some(({ tag }) => tag === "skipped")) return "skipped";
      return marks.every(isAssertion) ? "assertion" : "error";
    });
}

function readCases(xml: string): TestCase[] {
  const cases: TestCase[] = [];
  let suite = "";
  let mark: TestCase["marks"][number] | undefined;
  const addText = (text: string) => {
    if (mark) mark.text += text;
  };
  const parser = new SaxesParser();
  parser.on("opentag", ({ name: tag, attributes }) => {
    const { name = "", classname = "", file = "", type = "", message = "", status = "" } = attributes;
    if (tag === "testsuite") suite = name;
    if (tag === "testcase") {
      const marks = NOT_RUN.test(status) ? [{ tag: "skipped", type, message, text: "" }] : [];
      cases.push({ names: [suite, name, classname, file].join(" "), marks });
    }
    // A flaky failure is one that a retry got past.
    if (/^(?:skipped|error|failure|flakyFailure|flakyError)$/.test(tag)) {
      mark = { tag, type, message, text: "" };
      cases.at(-1)?.marks.push(mark);
    }
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("closetag", () => {
    mark = undefined;
  });
  parser.write(xml).close();
  return cases;
}
