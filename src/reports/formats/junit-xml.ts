// Writes JUnit XML. It knows nothing of verdicts, and takes any text.
import XmlBuilder from "fast-xml-builder";
import { oneLine, toLines } from "../../domain/text.js";

export interface TestCase {
  /** Unique in its suite: GitLab drops a repeat. */
  name: string;
  outcome: "passed" | "failure" | "error" | "skipped";
  /** Why, in a line. */
  message: string;
  details?: string;
  file?: string;
}

export interface TestSuite {
  name: string;
  cases: TestCase[];
}

const builder = new XmlBuilder({
  format: true,
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  suppressEmptyNode: true,
  // Otherwise the value "true" is dropped, which XML does not allow.
  suppressBooleanAttributes: false,
});

export function junitXml(name: string, suites: readonly TestSuite[]): string {
  const xml = builder.build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: {
      "@name": oneLine(name),
      ...totals(suites.flatMap(({ cases }) => cases)),
      testsuite: suites.map(({ name, cases }) => ({
        "@name": oneLine(name),
        ...totals(cases),
        testcase: cases.map((testCase) => toElement(testCase, name)),
      })),
    },
  });
  return (
    xml
      // These two are all that XML forbids beyond what has been made visible.
      .replace(/[\uFFFE\uFFFF]/g, "\uFFFD")
      // Printed in a CI log, `##[` and `::` would be commands. A parser reads the same text either way.
      .replace(/([#:])(?=\1)/g, (mark) => `&#${mark.charCodeAt(0)};`)
  );
}

function totals(cases: readonly TestCase[]): Record<string, number> {
  const count = (wanted: TestCase["outcome"]): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return {
    "@tests": cases.length,
    "@failures": count("failure"),
    "@errors": count("error"),
    "@skipped": count("skipped"),
  };
}

function toElement({ name, outcome, message, details = "", file }: TestCase, suite: string): object {
  // GitLab shows `classname` as the suite, and an element's text but not its `message`.
  const text = toLines(`${message}\n${details}`.trim()).join("\n");
  return {
    "@classname": oneLine(suite),
    "@name": oneLine(name),
    ...(file && { "@file": oneLine(file) }),
    ...(outcome === "passed" ? { "system-out": text } : { [outcome]: { "@message": oneLine(message), "#text": text } }),
  };
}
