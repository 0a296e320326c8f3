import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { restsOnHits, worstOf } from "../../src/gates/jobs.js";
import { takeInForGates } from "../../src/workflow/ci/plan.js";
import { readRecordFolder } from "../../src/workflow/ci/record-folder.js";
import { prepareTakenInGates } from "../../src/workflow/ci/take-in.js";
import { scratchFolder } from "../support/repository.js";
import { createPipeline } from "./support.js";

const PASSED = { gate: "unit", command: "true", source: "run", status: "PASS", exit_code: 0, summary: "pass" };
const FAILED = { ...PASSED, status: "FAIL", exit_code: 1, summary: "fail" };
const hit = (id, fields) => ({
  id,
  rule: "r",
  severity: "critical",
  title: "",
  file: "a",
  line: 1,
  evidence: "",
  ...fields,
});
const withHits = (...hits) => ({ ...FAILED, hits });
const ofSize = (mebibytes) => (path) => [writeFileSync(path, ""), truncateSync(path, mebibytes * 2 ** 20)];

it("takes in only what a gate job may say about this code", async () => {
  const ci = await createPipeline();
  const token = ["value", "of", "the", "key"].join("-");
  const matter = await takeInForGates({}, ci.host({ AR_API_KEY: token }));
  const { tree, merge_base } = matter.bound.change.subject;
  const json = (fields) => JSON.stringify({ ...PASSED, tree, merge_base, output_tail: "", recorded_at: "", ...fields });
  async function takeIn(files) {
    const folder = scratchFolder();
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      if (typeof content === "function") content(join(folder, path));
      else writeFileSync(join(folder, path), content);
    }
    const { plan, run } = await prepareTakenInGates(matter, { folder, jobs: "failure" });
    const written = {};
    await run({ ...matter, store: { write: (_, record) => Object.assign(written, { [record.gate]: record }) } });
    return { ...written, refused: plan.refused_records.map(({ file }) => file) };
  }
  writeFileSync(join(ci.temp, "outside.json"), json());
  const refusals = [
    [json({ tree: "0".repeat(40) }), "another tree"],
    [json({ merge_base: "0".repeat(40) }), "another merge base"],
    [json({ command: "echo" }), "not from the planned command"],
    [json({ source: "record" }), "not from the planned command"],
    [json({ status: "NOT_APPLICABLE", authorized_by: "Dana" }), "only the policy"],
    [json({ waived: true }), "fields of a gate record"],
    [ofSize(5), "over 4 MiB"],
    [(path) => symlinkSync(join(ci.temp, "outside.json"), path), "not a regular file"],
  ];
  for (const [content, why] of refusals) {
    const { unit } = await takeIn({ "unit.a.json": content });
    expect(unit).toMatchObject({ status: "BLOCKED", summary: expect.stringContaining(why) });
  }

  const mixed = await takeIn({
    "job/unit.a.json": `\uFEFF${json({ summary: token, authorized_by: "Dana", taken_in: { files: [], jobs: "success" } })}\r\n`,
    "unit.b.json": json({ ...FAILED, tree: "0".repeat(40) }),
    "build.a.json": json({ gate: "build" }),
    "build.b.json": "{",
    "secrets.a.json": json({ ...FAILED, gate: "secrets", source: "builtin", command: "(built-in)" }),
  });
  expect(mixed.unit).toMatchObject({ status: "PASS", summary: "[REDACTED:environment]" });
  expect(mixed.unit.taken_in).toEqual({ files: ["job/unit.a.json"], jobs: "failure" });
  expect(mixed.unit.authorized_by).toBeUndefined();
  expect([mixed.build.status, mixed.secrets.status]).toEqual(["BLOCKED", "PASS"]);
  expect(mixed.refused).toEqual(["build.b.json", "secrets.a.json", "unit.b.json"]);
  expect((await takeIn({ "unit.a.json": json(FAILED), "unit.b.json": json() })).unit.status).toBe("FAIL");
});

it("uses nothing from a folder that is a link or is flooded", () => {
  const folder = scratchFolder();
  symlinkSync(folder, join(folder, "link"));
  expect(readRecordFolder(join(folder, "link"))).toEqual({ fault: expect.stringContaining("link") });
  for (let n = 0; n < 9; n += 1) ofSize(4)(join(folder, `unit.${n}.json`));
  expect(readRecordFolder(folder)).toEqual({ fault: "it holds more than 32 MiB" });
  for (let n = 0; n < 1000; n += 1) writeFileSync(join(folder, `${n}`), "");
  expect(readRecordFolder(folder)).toEqual({ fault: "it holds more than 1000 entries" });
});

it.each([
  ["a pass", PASSED, true],
  ["a pass with another exit code", { ...PASSED, exit_code: 1 }, false],
  ["a failed command", FAILED, false],
  ["a hit", withHits(hit("a")), true],
  ["a broken scanner", withHits(hit("a", { rule: "scanner-error" })), false],
])("says whether a job may succeed with %s", (_, record, expected) => {
  expect(restsOnHits(record)).toBe(expected);
});

it("keeps every job's hits, and lets none of them explain away another job's failure", () => {
  expect(worstOf([PASSED, withHits(hit("a")), withHits(hit("a"), hit("b"))])).toEqual(withHits(hit("a"), hit("b")));
  expect(worstOf([withHits(hit("a")), FAILED])).toEqual(FAILED);
});
