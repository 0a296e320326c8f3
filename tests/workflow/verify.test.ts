import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { aggregate } from "../../src/aggregator/aggregate.js";
import { verify } from "../../src/index.js";
import { signVerdict } from "../../src/signing/verdict.js";
import { RunStore } from "../../src/store/run-store.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { keyPair } from "../signing/pairs.js";
import { changedFile, goodRun, NOW, TREE } from "../support/records.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";

const outcomeOf = async (verification) => {
  const { status, exit_code, ok } = await verification;
  expect(ok).toBe(exit_code === 0);
  return `${status} ${exit_code}`;
};

describe("verifying a run by itself, outside git", () => {
  const pair = keyPair();

  function signed(run = goodRun(), key = pair.privateKey) {
    const store = run.store();
    const { run_dir: _, ...verdict } = conclude(store, key);
    const host = { cwd: scratchFolder(), env: cleanEnvironment(), run: store.dir, key: pair.publicPem };
    const at = (path) => join(store.dir, path);
    return {
      at,
      verdict,
      verify: (options) => verify({ ...host, ...options }),
      outcome: (options) => outcomeOf(verify({ ...host, ...options })),
      editVerdict(differences, resign = false) {
        const text = JSON.stringify({ ...verdict, ...differences });
        writeFileSync(at("verdict.json"), text);
        if (resign) writeFileSync(at("verdict.dsse.json"), JSON.stringify(signVerdict(verdict, text, key)));
      },
    };
  }

  function withUnit(status) {
    const run = goodRun();
    run.gate("unit", { status });
    return run;
  }

  it("accepts an authentic PASS", async () => {
    expect(await signed().verify({ strict: true })).toMatchObject({
      ...{ ok: true, status: "verified", exit_code: 0, verdict: "PASS", subject: { tree: TREE }, caveats: [] },
      message: expect.stringContaining(`is an authentic PASS for tree ${TREE}.`),
    });
  });

  it.each([
    ["FAIL", "failed 1"],
    ["BLOCKED", "blocked 2"],
  ])("accepts an authentic %s only as any verdict", async (verdict, outcome) => {
    const run = signed(withUnit(verdict));
    expect(await run.outcome()).toBe(outcome);
    expect((await run.verify()).message).toContain(`its verdict, though authentic, is ${verdict}`);
    expect(await run.verify({ anyVerdict: true })).toMatchObject({ exit_code: 0, verdict });
  });

  it("refuses an edited verdict, even one that a trusted key signed again or none did", async () => {
    const run = signed(withUnit("BLOCKED"));
    run.editVerdict({ verdict: "PASS" });
    expect(await run.verify()).toMatchObject({ status: "altered", exit_code: 1, verdict: null, subject: null });
    expect((await run.verify()).caveats).toEqual([]);
    run.editVerdict({ verdict: "PASS" }, true);
    expect((await run.verify()).message).toContain('its records do not give the "verdict"');
    rmSync(run.at("verdict.dsse.json"));
    expect(await run.outcome({ anyVerdict: true })).toBe("altered 1");
  });

  it.each([
    { reason_codes: [{}] },
    { subject: null },
    { risk: "CRITICAL" },
    { run_id: "other" },
    { kind: "demo" },
    { counts: {} },
    { as_of: undefined },
  ])("recomputes what programs act on: %j", async (differences) => {
    const run = signed();
    run.editVerdict(differences, true);
    expect(await run.outcome()).toBe("altered 1");
  });

  it.each([
    [1, []],
    [2, [{ code: "secret-file-unread" }]],
  ])("recomputes a verdict of rules version %i by those rules", async (rulesVersion, caveats) => {
    const run = signed(goodRun({ changed: [changedFile("a.js"), changedFile("prod.env")] }));
    const { as_of: asOf, signed_by: signedBy } = run.verdict;
    run.editVerdict(aggregate(new RunStore(run.at(".")).records, { asOf, signedBy, rulesVersion }), true);
    expect(await run.verify()).toMatchObject({ status: "verified", caveats });
    run.editVerdict({ rules_version: rulesVersion, caveats: [{ code: "unbound" }] }, true);
    expect(await run.outcome()).toBe("altered 1");
  });

  it("holds the sentences to the signature alone", async () => {
    const run = signed();
    run.editVerdict({ notes: ["Reworded."] });
    expect((await run.verify()).message).toContain("is not the one that was signed");
    run.editVerdict({ notes: ["Reworded."] }, true);
    expect(await run.outcome()).toBe("verified 0");
  });

  it.each([
    ["panel/security.json was removed", ({ at }) => rmSync(at("panel/security.json"))],
    ["gates/unit.json was modified", ({ at }) => writeFileSync(at("gates/unit.json"), "\n", { flag: "a" })],
    ["suppressions.json was added", ({ at }) => writeFileSync(at("suppressions.json"), "[]")],
    [
      "the digest was edited",
      (run) => run.editVerdict({ attestation: { ...run.verdict.attestation, digest: "0" } }, true),
    ],
    ["its verdict.json cannot be read", ({ at }) => writeFileSync(at("verdict.json"), "{")],
  ])("refuses a run as altered when %s", async (why, alter) => {
    const run = signed();
    alter(run);
    expect(await run.verify({ anyVerdict: true })).toMatchObject({
      status: "altered",
      exit_code: 1,
      message: expect.stringContaining(why),
    });
    expect((await run.verify()).message).toMatch(/; restore the run as it was signed, or review again\.$/);
  });

  it.each([
    ["no_verdict 2", ({ at }) => rmSync(at("verdict.json"))],
    ["unsigned 2", ({ at }) => rmSync(at("verdict.dsse.json"))],
    ["unsigned 2", ({ at }) => conclude(new RunStore(at(".")), null)],
    ["untrusted 1", ({ at }) => writeFileSync(at("verdict.dsse.json"), "{}")],
    ["untrusted 1", ({ at }) => conclude(new RunStore(at(".")), keyPair().privateKey)],
    ["other_rules 2", (run) => run.editVerdict({ rules_version: 99 }, true)],
  ])("answers %s, whatever verdict is allowed (%#)", async (outcome, alter) => {
    const run = signed();
    alter(run);
    expect(await run.outcome({ anyVerdict: true })).toBe(outcome);
  });

  it("does not ask that an unsigned run be restored", async () => {
    expect((await signed(goodRun(), null).verify()).message).toMatch(/because it is not signed\.$/);
  });

  it.each(["demo", "drill"])("never accepts a %s run", async (kind) => {
    const run = goodRun();
    run.record.kind = kind;
    expect(await signed(run).outcome({ anyVerdict: true })).toBe("not_a_real_review 2");
    expect((await signed(run).verify()).message).toContain(`it is a ${kind} run`);
  });

  it("never accepts an unbound run", async () => {
    expect(await signed(goodRun({ bound: false })).outcome({ anyVerdict: true })).toBe("unbound 2");
  });

  it("shows a caveat, and refuses it only when strict", async () => {
    const draft = goodRun();
    draft.waive("sast");
    const run = signed(draft);
    expect(await run.verify()).toMatchObject({ exit_code: 0, caveats: [{ code: "name-asserted" }] });
    expect(await run.outcome({ strict: true })).toBe("caveats 2");
    expect((await run.verify({ strict: true })).message).toContain("which --strict refuses");
  });

  it("refuses a PASS from the day after a risk that it accepted expires", async () => {
    onTestFinished(() => vi.useRealTimers());
    vi.setSystemTime(NOW);
    const draft = goodRun();
    draft.suppress(draft.raise("security").id, { expires: "2030-07-01" });
    const run = signed(draft);
    vi.setSystemTime("2030-07-01T23:59:59Z");
    expect(await run.outcome()).toBe("verified 0");
    vi.setSystemTime("2030-07-02T00:00:00Z");
    expect([await run.outcome(), await run.outcome({ anyVerdict: true })]).toEqual(["expired 2", "expired 2"]);
    expect((await run.verify()).message).toContain("a risk that it accepted has expired");
  });

  it.each([
    ...["run", "key", "commit", "base"].map((name) => [
      { [name]: " " },
      "usage",
      `The ${name} to verify with is empty`,
    ]),
    [{ base: "main" }, "usage", "Pass both"],
    [{ commit: "HEAD" }, "usage", "is not in a git repository"],
    [{ key: "absent.pem" }, "usage", "names no file that exists"],
    [{ run: "absent" }, "no-run", "absent is not a run"],
    [{ run: undefined }, "no-run", "There is no run in"],
  ])("gives no answer for %j", async (options, code, message) => {
    await expect(signed().verify(options)).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  });
});
