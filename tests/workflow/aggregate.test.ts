import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { RunStore } from "../../src/store/run-store.js";
import { aggregateRun, currentVerdict } from "../../src/workflow/aggregate.js";
import { status } from "../../src/workflow/status.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { checkDigest } from "../../src/workflow/verification/digest-check.js";
import { hostIn, snapshotOf } from "../format1/support.js";
import { keyPair } from "../signing/pairs.js";
import { goodRun } from "../support/records.js";
import { scratchFolder } from "../support/repository.js";

const ours = keyPair().privateKey;
const theirs = keyPair().privateKey;

function stored(key, change = () => {}) {
  const run = goodRun();
  change(run);
  const store = run.store();
  if (key) conclude(store, key);
  const { dir } = store;
  const host = hostIn(scratchFolder(), { AR_SIGNING_KEY: ours.export({ type: "pkcs8", format: "pem" }) });
  const read = (path) => JSON.parse(readFileSync(join(dir, path), "utf8"));
  const write = (path, text) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  };
  return {
    ...{ dir, read, write },
    patch: (path, fields) => write(path, JSON.stringify({ ...read(path), ...fields })),
    aggregate: () => aggregateRun({ run: dir }, host),
    status: () => status({ run: dir }, host),
    check: () => checkDigest({ run: dir }, host),
  };
}

describe("aggregating a run", () => {
  it("writes and signs the first verdict, before which there is nothing to check", async () => {
    const run = stored(null);
    expect(await run.check()).toMatchObject({ intact: false, exit_code: 2 });
    expect(await run.aggregate()).toMatchObject({ verdict: "PASS", signed_by: expect.any(String) });
    expect(await run.check()).toMatchObject({ intact: true, exit_code: 0, drift: [], run_dir: run.dir });
  });

  it.each([
    ["signed by a key that we do not trust", theirs, () => {}],
    ["with an outside signature", ours, (run) => run.write("attestation.sig", "signature")],
  ])("leaves a run %s exactly as it is", async (_, key, prepare) => {
    const run = stored(key);
    prepare(run);
    const before = snapshotOf(run.dir);
    expect(await run.aggregate()).toEqual({ ...run.read("verdict.json"), run_dir: run.dir });
    expect(snapshotOf(run.dir)).toEqual(before);
  });

  it("keeps another's verdict and signature in history once an acceptance has expired", async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date("2020-01-01") });
    onTestFinished(() => vi.useRealTimers());
    const hit = { id: "hit-1", rule: "key", severity: "high", title: "A key", file: "a.js", line: 1, evidence: "" };
    const run = stored(null, (records) => records.gate("secrets", { status: "BLOCKED", hits: [hit] }));
    run.write("suppressions.json", '[{"finding_id":"hit-1","evidence":"Fake.","owner":"Dana","expires":"2020-02-01"}]');
    expect(conclude(new RunStore(run.dir), theirs).verdict).toBe("PASS");
    const envelope = run.read("verdict.dsse.json");
    vi.useRealTimers();
    expect(await run.aggregate()).toMatchObject({ verdict: "FAIL", signed_by: null });
    expect(run.read("history/verdict.dsse.0001.json")).toEqual(envelope);
  });

  it("keeps in history a signed verdict of rules that this release does not know", async () => {
    const run = stored(theirs);
    run.patch("verdict.json", { rules_version: 99 });
    const before = [run.read("verdict.json"), run.read("verdict.dsse.json")];
    expect(await run.aggregate()).toMatchObject({ verdict: "PASS", signed_by: null });
    expect([run.read("history/verdict.0001.json"), run.read("history/verdict.dsse.0001.json")]).toEqual(before);
  });

  it("replaces a PASS with BLOCKED naming a broken hand-written file", async () => {
    const run = stored(theirs);
    run.write("validation/one.json", '{"finding_ids": [],}');
    const before = snapshotOf(run.dir);
    expect(currentVerdict(new RunStore(run.dir)).verdict).toBe("BLOCKED");
    expect(await run.check()).toMatchObject({
      exit_code: 1,
      drift: [{ change: "added", path: "validation/one.json" }],
    });
    expect(snapshotOf(run.dir)).toEqual(before);
    await run.aggregate();
    expect(run.read("verdict.json")).toMatchObject({
      verdict: "BLOCKED",
      reasons: [expect.stringContaining("validation/one.json")],
    });
    expect(run.read("history/verdict.0001.json").verdict).toBe("PASS");
  });

  it("does not believe a verdict that was edited to PASS", async () => {
    const run = stored(theirs, (records) => records.remove("gates/unit.json"));
    run.patch("verdict.json", { verdict: "PASS" });
    expect(await run.check()).toMatchObject({ exit_code: 1, drift: [] });
    run.patch("verdict.json", { rules_version: 99 });
    expect(await run.check()).toMatchObject({ intact: false, exit_code: 2 });
    expect((await run.aggregate()).verdict).toBe("BLOCKED");
  });

  it("blocks a run whose format was deleted", async () => {
    const run = stored(ours);
    run.patch("run.json", { format: undefined });
    expect((await run.check()).exit_code).toBe(1);
    const { verdict, reason_codes } = await run.aggregate();
    expect([verdict, reason_codes[0].code]).toEqual(["BLOCKED", "format-mixed"]);
  });
});

describe("a PASS whose verdict.json was edited", () => {
  it("is not a PASS to status, nor intact, even if only a sentence changed", async () => {
    const run = stored(ours);
    expect((await run.status()).verdict).toBe("PASS");
    run.patch("verdict.json", { notes: ["Approved by the board."] });
    expect(await run.status()).toMatchObject({ verdict: "BLOCKED", stored_verdict: "outdated" });
    expect((await run.check()).exit_code).toBe(1);
  });

  it("is not a PASS to status if it names rules that this release does not know", async () => {
    const run = stored(theirs);
    run.patch("verdict.json", { rules_version: 99 });
    expect(await run.status()).toMatchObject({ verdict: "BLOCKED", stored_verdict: "outdated" });
  });
});

it.each(["a.json.txt", "a.yaml"])("a decision saved as validation/%s blocks, and is not passed over", async (name) => {
  const run = stored(ours);
  run.write(`validation/${name}`, JSON.stringify({ finding_ids: [], classification: "confirmed" }));
  expect(await run.aggregate()).toMatchObject({
    verdict: "BLOCKED",
    reasons: [expect.stringContaining("end in .json")],
  });
});
