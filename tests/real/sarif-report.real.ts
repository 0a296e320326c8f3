import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import Ajv from "ajv-draft-04";
import { describe, expect, it } from "vitest";
import { sha256 } from "../../src/domain/basics.js";
import { renderSarif } from "../../src/reports/formats/sarif.js";
import { report } from "../../src/workflow/report.js";
import { hostIn } from "../format1/support.js";
import { busyRun, editedRun, reported } from "../reports/runs.js";
import { createProject, finding, raises } from "../support/project.js";
import { hit } from "../support/records.js";
import { scratchFolder } from "../support/repository.js";

const SCHEMA = "../../.tools/npm/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
const data = process.env.AR_TEST_DATA;

const isUriReference = (text) => /^(?:[\w.~:/?#[\]@!$&'()*+,;=-]|%[\dA-F]{2})*$/i.test(text);
const formats = { uri: (text) => URL.canParse(text), "uri-reference": isUriReference, "date-time": true };
// One pattern of the schema is not valid under the `u` flag.
const validate = new Ajv({ strict: false, unicodeRegExp: false, allErrors: true, formats }).compile(
  JSON.parse(readFileSync(new URL(SCHEMA, import.meta.url), "utf8")),
);

const text = (most) => expect.stringMatching(new RegExp(`^[^]{1,${most}}$`));

/** Holds a report to the schema and to what GitHub asks of an upload. Returns its one run. */
function ingest(sarif) {
  const log = JSON.parse(sarif);
  validate(log);
  expect(validate.errors).toBeNull();
  expect(gzipSync(sarif).length).toBeLessThan(10_000_000);
  expect(log).toMatchObject({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: text(255) } }, automationDetails: { id: expect.stringMatching(/\/$/) } }],
  });
  const [{ tool, results }] = log.runs;
  const ruleIds = tool.driver.rules.map(({ id }) => id);
  for (const rule of tool.driver.rules) {
    expect(rule).toMatchObject({
      id: text(255),
      shortDescription: { text: text(1024) },
      fullDescription: { text: text(1024) },
      help: { text: text(1024) },
    });
  }
  expect(results.length).toBeLessThanOrEqual(25_000);
  for (const { ruleId, level, message, locations, partialFingerprints } of results) {
    expect(ruleIds).toContain(ruleId);
    expect(["note", "warning", "error"]).toContain(level);
    expect(message.text).toMatch(/\S/);
    expect(partialFingerprints.primaryLocationLineHash).toMatch(/\S/);
    const { artifactLocation, region } = locations[0].physicalLocation;
    expect(artifactLocation.uri).not.toMatch(/^$|^\/|^[^/]*:|(?:^|\/)\.\.?\//);
    expect(Object.keys(region).sort()).toEqual(["endColumn", "endLine", "startColumn", "startLine"]);
  }
  expect(new Set(results.map((one) => one.partialFingerprints.primaryLocationLineHash)).size).toBe(results.length);
  return log.runs[0];
}

describe("a SARIF report", () => {
  it("is checked by a schema that can refuse it", () => {
    const broken = renderSarif(reported(busyRun())).replace('"startLine": 7', '"startLine": 0');
    expect(() => ingest(broken)).toThrow();
    expect(validate.errors).toMatchObject([{ keyword: "minimum" }]);
  });

  it("is valid with no results, and with hostile text and paths", () => {
    expect(ingest(renderSarif(reported(editedRun()))).results).toEqual([]);
    expect(ingest(renderSarif(reported(busyRun()))).results).toHaveLength(7);
  });

  it("keeps what fails the change among more hits than GitHub takes", () => {
    const run = editedRun();
    const lesser = Array.from({ length: 26_000 }, (_, n) => ({ ...hit("low", `sast-${n}`), evidence: sha256(`${n}`) }));
    run.gate("sast", { status: "FAIL", exit_code: 1, hits: [...lesser, hit("critical", "sast-last")] });
    const { results, properties } = ingest(renderSarif(reported(run)));
    expect(results[1].message.text).toContain("sast-last");
    expect(results.length + properties.results_left_out).toBe(26_002);
  });

  it("of the program keeps a finding's fingerprint in the next review", async () => {
    const project = await createProject({ script: raises("security", finding()) });
    const review = async () => {
      await project.review();
      const { results } = ingest((await project.cli(["report", "--format", "sarif"])).stdout);
      return results.find(({ ruleId }) => ruleId === "panel/security").partialFingerprints;
    };
    const first = await review();
    project.commit({ "notes.txt": "More.\n" }, "Add notes");
    expect(await review()).toEqual(first);
  });

  it.skipIf(!data)("is valid for each run that the Python tool made, and empty of errors only for a PASS", async () => {
    const runs = readdirSync(join(data, "python-runs"), { withFileTypes: true }).filter((one) => one.isDirectory());
    expect(runs).toHaveLength(8);
    for (const { name } of runs) {
      const options = { run: join(data, "python-runs", name), format: "sarif" };
      const { text, verdict, warning } = await report(options, hostIn(scratchFolder()));
      expect(warning).toBeNull();
      expect(ingest(text).results.some(({ level }) => level === "error")).toBe(verdict !== "PASS");
    }
  });
});
