import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isObject, sha256 } from "../../src/domain/basics.js";
import { documentDigest } from "../../src/gates/evidence/json.js";
import { digestPack, verifyRun } from "../../src/gates/evidence/verify.js";
import { artifact, createBundle, PRIVATE, REVISION } from "./bundle.js";

const counts = (some) => ({ pass: 0, fail: 0, blocked: 0, not_run: 0, not_applicable: 0, ...some });

test("a digest is of the JSON with sorted keys, no spaces and unescaped non-ASCII", () => {
  expect(documentDigest({ b: [2, { d: "é\n", c: false }], a: 1 })).toBe(
    sha256('{"a":1,"b":[2,{"c":false,"d":"é\\n"}]}'),
  );
});

test("a complete journey is summarised in exactly the listed fields", async () => {
  const { pack, verifyOne } = createBundle();
  expect(await verifyOne()).toEqual({
    failures: [],
    summary: {
      schema: "ux-evidence-check/0",
      authority: "advisory",
      gate_eligible: false,
      subject: { repository: "acme/shop", source_revision: REVISION },
      pack_sha256: documentDigest(pack),
      run_id: "run-1",
      coverage_complete: true,
      assertion_counts: counts({ pass: 3 }),
      artifact_count: 2,
      artifact_bytes: 38,
      assurance: expect.stringContaining("Nothing proves"),
      journey_id: "pay",
      recorded_status: "complete",
      missing_evidence: [],
      observation_sha256: expect.stringMatching(/^[0-9a-f]{64}$/),
    },
  });
});

test("a run counts a shared file once, places its failures and repeats no text or path", async () => {
  const { second, verifyAll } = createBundle();
  second.steps[0].outcomes[1].status = "fail";
  const result = await verifyAll();
  expect(result).toMatchObject({
    failures: [{ journey_id: "browse", step_id: "open", assertion: 2 }],
    summary: {
      schema: "ux-run-evidence-check/0",
      coverage_complete: true,
      assertion_counts: counts({ pass: 5, fail: 1 }),
      artifact_count: 3,
      artifact_bytes: 62,
      expected_journeys: 2,
      observed_journeys: 2,
      journeys: [{ journey_id: "pay" }, { journey_id: "browse" }],
    },
  });
  expect(JSON.stringify(result)).not.toContain(PRIVATE);
});

test.each([
  [1, ["browse"], counts({ pass: 3, not_run: 3 })],
  [0, ["pay", "browse"], counts({ not_run: 6 })],
])(
  "a run of %i observations lists the missing journeys, as not run",
  async (kept, missing_journeys, assertion_counts) => {
    const { run, verifyAll } = createBundle();
    run.length = kept;
    expect((await verifyAll()).summary).toMatchObject({ coverage_complete: false, missing_journeys, assertion_counts });
  },
);

test.each(["partial", "blocked_environment"])(
  "a %s journey leaves the run incomplete though all passed",
  async (status) => {
    const { second, verifyAll } = createBundle();
    second.status = status;
    expect((await verifyAll()).summary).toMatchObject({ coverage_complete: false, missing_journeys: [] });
  },
);

test("a partial journey lists the evidence that each step lacks", async () => {
  const { first, verifyOne } = createBundle();
  first.status = "partial";
  first.steps[1].artifact_ids = ["log"];
  expect((await verifyOne()).summary.missing_evidence).toEqual([{ step_id: "submit", kind: "screenshot" }]);
});

test("the order of outcomes is part of an observation's digest", async () => {
  const { first, verifyOne } = createBundle();
  first.steps[0].outcomes[0].status = "fail";
  const before = (await verifyOne()).summary.observation_sha256;
  first.steps[0].outcomes.reverse();
  expect((await verifyOne()).summary.observation_sha256).not.toBe(before);
});

test("files of many chunks, and names that only look like devices, are accepted", async () => {
  const { first, write, verifyOne } = createBundle();
  const content = Buffer.alloc(200_000, "frame");
  first.artifacts[0] = { ...artifact("shot", "console/com10.a..con"), sha256: sha256(content), size_bytes: 200_000 };
  write(first.artifacts[0].path, content);
  expect((await verifyOne()).summary.artifact_bytes).toBe(200_017);
});

test("a BOM and CRLF change no digest", async () => {
  const { dir, pack, save, write } = createBundle();
  save();
  write("saved.json", `\uFEFF${readFileSync(join(dir, "pack.json"), "utf8").replaceAll("\n", "\r\n")}\r\n`);
  expect(await digestPack(join(dir, "saved.json"))).toEqual({
    pack_sha256: documentDigest(pack),
    journeys_sha256: documentDigest(pack.journeys),
  });
});

test("a pinned plan holds for any commit", async () => {
  const { request, verifyAll } = createBundle("cd".repeat(20));
  request.journeysSha256 = documentDigest(createBundle().pack.journeys);
  expect((await verifyAll()).summary.coverage_complete).toBe(true);
});

/** Reorders every object's keys, and the arrays whose order means nothing. */
function reordered(value, shuffle, name) {
  if (isObject(value)) {
    return Object.fromEntries(shuffle(Object.entries(value)).map(([key, own]) => [key, reordered(own, shuffle, key)]));
  }
  if (!Array.isArray(value)) return value;
  const items = value.map((item) => reordered(item, shuffle));
  return ["run.json", "artifacts", "artifact_ids"].includes(name) ? shuffle(items) : items;
}

test.each([
  ["a valid run", "ux-run-evidence-check/0", () => {}],
  [
    "a run with several faults",
    "artifact_path",
    ({ first, second }) => {
      first.artifacts[0].captured_at = "2027-02-29T09:05:00Z";
      second.artifacts[1].path = "../log";
    },
  ],
  [
    "a run with several bad files",
    "file_type_or_size",
    ({ first, second }) => {
      first.artifacts[0].path = "missing.png";
      second.artifacts[0].size_bytes = 1;
    },
  ],
])("input order never changes the output for %s", async (_, outcome, edit) => {
  const bundle = createBundle();
  edit(bundle);
  bundle.save();
  const output = () => verifyRun({ ...bundle.request, manifest: "run.json" }).then(JSON.stringify, ({ code }) => code);
  const expected = await output();
  expect(expected).toContain(outcome);
  const files = ["pack.json", "run.json"].map((name) => [name, JSON.parse(readFileSync(join(bundle.dir, name)))]);
  const property = fc.asyncProperty(fc.gen(), async (draw) => {
    const shuffle = (items) => draw(fc.shuffledSubarray, items, { minLength: items.length });
    for (const [name, value] of files) bundle.write(name, JSON.stringify(reordered(value, shuffle, name)));
    expect(await output()).toBe(expected);
  });
  await fc.assert(property, { seed: 20300615, numRuns: 8 });
});
