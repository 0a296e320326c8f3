import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { EXIT_CODES } from "../../src/domain/verdict.js";
import { aggregateRun } from "../../src/workflow/aggregate.js";
import { checkDigest } from "../../src/workflow/verification/digest-check.js";
import { hostIn, snapshotOf } from "../format1/support.js";
import { scratchFolder } from "../support/repository.js";

const data = process.env.AR_TEST_DATA;

describe.skipIf(!data)("runs that the Python tool made", () => {
  const [, ...lines] = data ? readFileSync(join(data, "python-runs/expected.tsv"), "utf8").trim().split("\n") : [];
  const rows = lines.map((line) => line.split("\t"));

  it("number eight", () => expect(rows).toHaveLength(8));

  it.each(rows)("%s checks intact and aggregates to %s", async (name, verdict, exitCode, digest) => {
    const run = scratchFolder();
    // Written anew, since a copy would keep the read-only modes of the data folder.
    const files = snapshotOf(join(data, "python-runs", name));
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(run, path)), { recursive: true });
      writeFileSync(join(run, path), text);
    }
    const host = hostIn(scratchFolder());
    const stored = JSON.parse(files["verdict.json"]);
    const exitOfCheck = async () => (await checkDigest({ run }, host)).exit_code;

    expect(await exitOfCheck()).toBe(0);
    const edited = verdict === "PASS" ? { verdict: "FAIL", reasons: ["A reason."] } : { verdict: "PASS", reasons: [] };
    writeFileSync(join(run, "verdict.json"), JSON.stringify({ ...stored, ...edited }));
    expect(await exitOfCheck()).toBe(1);

    const result = await aggregateRun({ run }, host);
    expect([result.verdict, EXIT_CODES[result.verdict], result.attestation.digest]).toEqual([
      verdict,
      Number(exitCode),
      digest,
    ]);
    expect(result.counts).toEqual(stored.counts);
    expect(result.coverage).toMatchObject(stored.coverage);
    expect(await exitOfCheck()).toBe(0);
  });
});
