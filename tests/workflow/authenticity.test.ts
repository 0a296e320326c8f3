import { cpSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { attest, findDrift } from "../../src/domain/digest.js";
import { signStatement } from "../../src/signing/envelope.js";
import { checkVerdictSignature, signVerdict } from "../../src/signing/verdict.js";
import { RunStore } from "../../src/store/run-store.js";
import { stampOf } from "../../src/workflow/continuation/earlier-runs.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { authenticate } from "../../src/workflow/verification/authenticity.js";
import { checkStoreDigest } from "../../src/workflow/verification/digest-check.js";
import { verify } from "../../src/workflow/verify.js";
import { Format1Run } from "../format1/support.js";
import { keyPair } from "../signing/pairs.js";
import { goodRun } from "../support/records.js";
import { cleanEnvironment, createRepository, scratchFolder } from "../support/repository.js";

const { privateKey, publicKey, publicPem } = keyPair();
const stateOf = (dir, keys = [publicKey]) => {
  const { state, why } = authenticate(new RunStore(dir), keys);
  return `${state}: ${why}`;
};

describe("a stored verdict", () => {
  function stored(edit) {
    const run = goodRun();
    run.waive("sast");
    run.raise("security");
    const store = run.store();
    const { run_dir: _, ...verdict } = conclude(store, privateKey);
    const text = JSON.stringify({ ...verdict, ...edit(verdict) });
    writeFileSync(join(store.dir, "verdict.json"), text);
    return { dir: store.dir, envelope: join(store.dir, "verdict.dsse.json"), verdict, text };
  }

  it.each([
    ["caveats", "code"],
    ["findings", "id"],
    ["findings", "severity"],
    ["findings", "status"],
    ["gates", "name"],
    ["gates", "status"],
  ])("is altered if its %s give another %s", (list, field) => {
    const { dir, envelope } = stored((verdict) => ({ [list]: verdict[list].map((one) => ({ ...one, [field]: "x" })) }));
    rmSync(envelope);
    expect(stateOf(dir)).toBe(`altered: its records do not give the "${list}" that verdict.json states`);
  });

  it.each([[null], [[null]]])("is altered if its findings are %j", (findings) => {
    const { dir, envelope } = stored(() => ({ findings }));
    rmSync(envelope);
    expect(stateOf(dir)).toMatch(/^altered: .*"findings"/);
  });

  it("is altered if its envelope is about other bytes, whoever signed it and whatever rules it names", () => {
    const altered = "altered: its verdict.json is not the one that was signed";
    expect(stateOf(stored(() => ({ notes: [] })).dir, [])).toBe(altered);
    expect(stateOf(stored(() => ({ rules_version: 99 })).dir)).toBe(altered);
  });

  it("is intact whoever signed it", () => {
    const store = goodRun().store();
    conclude(store, privateKey);
    expect(checkStoreDigest(store)).toMatchObject({ intact: true, exit_code: 0 });
  });

  it("says why it is not authentic", () => {
    const { dir, envelope, verdict, text } = stored(() => ({}));
    writeFileSync(envelope, JSON.stringify(signVerdict(verdict, text, privateKey)));
    expect(stateOf(dir, [])).toBe("untrusted: it is not signed by a trusted key");
    rmSync(envelope);
    expect(stateOf(dir)).toBe("unsigned: it is not signed");
    for (const name of "abcdef") writeFileSync(join(dir, name), "");
    const drift = "a was added, b was added, c was added, d was added, e was added";
    expect(stateOf(dir)).toBe(`altered: its files do not match its digest (${drift})`);
    rmSync(join(dir, "verdict.json"));
    expect(stateOf(dir)).toBe("no_verdict: it has no verdict");
    symlinkSync("run.json", join(dir, "verdict.json"));
    expect(stateOf(dir)).toBe("altered: its verdict.json cannot be read");
  });

  it("is not vouched for by a statement that names no verdict.json", () => {
    const statement = { subject: [], predicateType: "urn:adversarial-review:verdict:v2", predicate: {} };
    const envelope = JSON.stringify(signStatement(statement, privateKey));
    expect(checkVerdictSignature(envelope, Buffer.from(""), [publicKey])).toBe("other_verdict");
  });
});

describe("a stored verdict of format 1", () => {
  const NOT_GIVEN = "altered: its records do not give the verdict that verdict.json states";
  const UNREADABLE = "altered: its verdict.json cannot be read";
  const as_of = "2030-06-15T12:00:00+00:00";

  it.each([
    [{}, "unbound: it is an unbound run of format 1, and names no code"],
    [{ risk: "CRITICAL" }, NOT_GIVEN],
    [{ run_id: "other" }, NOT_GIVEN],
    [{ reasons: ["One."] }, NOT_GIVEN],
    [{ computed_at: 2026 }, NOT_GIVEN],
    [{ rules_version: 2 }, UNREADABLE],
    [{ reason_codes: [] }, UNREADABLE],
    [{ as_of }, "other_rules: it was made under rules that this release does not know; upgrade adversarial-review"],
  ])("with %j is %s", (fields, state) => {
    expect(stateOf(new Format1Run().stamp("PASS").patch("verdict.json", fields).dir)).toBe(state);
  });

  it("is not the Python tool's if the run holds a format 2 field", () => {
    expect(stateOf(new Format1Run().gate("unit", { tree: null }).stamp("PASS").dir)).toBe(NOT_GIVEN);
  });
});

describe("the digest", () => {
  it("orders paths, and so does the drift", () => {
    const hashes = new Map(Object.entries({ b: "2", a: "1" }));
    expect(Object.keys(attest(hashes).files)).toEqual(["a", "b"]);
    expect(findDrift({ c: "3", b: "2" }, hashes)).toEqual([
      { change: "added", path: "a" },
      { change: "removed", path: "c" },
    ]);
  });
});

describe("verifying against a repository", () => {
  it("holds a run to its tree and its base", async () => {
    const { dir, env, git, commit } = createRepository();
    const base = git("rev-parse", "HEAD");
    git("switch", "-qc", "feature");
    const head = commit({ "a.js": "" });
    const tree = git("rev-parse", "HEAD^{tree}");
    const stored = (name, differences) => {
      const run = goodRun();
      for (const { subject } of [run.record, run.files["change.json"]]) Object.assign(subject, differences);
      for (const gate of run.gatePlan.required) run.gate(gate, { tree: differences.tree });
      const store = run.store();
      conclude(store, privateKey);
      cpSync(store.dir, join(dir, ".adversarial-review", name), { recursive: true });
    };
    const [older, newer] = ["run-20300615-120000", "run-20300616-120000"];
    stored(older, { tree, base_commit: base, merge_base: base });
    stored(newer, { tree: git("rev-parse", "main^{tree}"), base_commit: head });
    const said = async (options) => {
      const { status, message } = await verify({ key: publicPem, ...options }, { cwd: dir, env });
      return `${status}: ${message.replace(/\b[0-9a-f]{40}\b/g, "HASH")}`;
    };
    expect([
      await said({ commit: "HEAD" }),
      await said({}),
      await said({ run: newer }),
      await said({ run: newer, commit: "HEAD" }),
      await said({ commit: "main" }),
      await said({ commit: "main", base: "feature" }),
    ]).toMatchSnapshot();

    git("switch", "-qc", "ahead", "main");
    writeFileSync(join(dir, "guard.js"), "");
    git("add", "guard.js");
    git("commit", "-qm", "Add a guard");
    git("switch", "-qc", "undoing", "feature");
    git("merge", "-q", "--no-ff", "--strategy", "ours", "ahead");
    expect(await said({ commit: "HEAD", base: "ahead" })).toMatch(
      /^other_code: .* into ahead would change "guard.js" from/,
    );
    git("switch", "-q", "feature");

    const unbound = goodRun({ bound: false }).store();
    conclude(unbound, privateKey);
    cpSync(unbound.dir, join(dir, ".adversarial-review/run-20300617-120000"), { recursive: true });
    expect(await said({})).toContain("because it is unbound, and names no code.");
    writeFileSync(join(dir, ".adversarial-review", newer, "run.json"), "{");
    expect(await said({ commit: "HEAD" })).toMatch(/^verified/);
    git("branch", "-m", "main", "trunk");
    await expect(said({ commit: "HEAD" })).rejects.toMatchObject({
      code: "usage",
      message: expect.stringContaining("no default branch"),
    });
  });

  it("refuses the newest PASS for a finding in a run of its tree, unless it took that run in", async () => {
    const [cwd, older, newer] = [scratchFolder(), "run-20300615-120000", "run-20300616-120000"];
    const stored = (name, run) => {
      const store = run.store();
      conclude(store, privateKey);
      const dir = join(cwd, ".adversarial-review", name);
      rmSync(dir, { recursive: true, force: true });
      cpSync(store.dir, dir, { recursive: true });
      return dir;
    };
    const verified = (options) => verify({ key: publicPem, ...options }, { cwd, env: cleanEnvironment() });
    const statusOf = async (options) => (await verified(options)).status;
    const [failing, finding, later] = [goodRun(), goodRun(), goodRun()];
    stored(newer, later);

    failing.gate("unit", { status: "FAIL" });
    stored(older, failing);
    expect(await statusOf()).toBe("verified");

    finding.gate("unit", { status: "FAIL" });
    finding.raise("security");
    const dir = stored(older, finding);
    expect(await verified()).toMatchObject({ exit_code: 2, message: expect.stringContaining("that it never saw") });
    expect(await Promise.all([{}, { run: newer }, { anyVerdict: true }].map(statusOf))).toEqual([
      "overtaken",
      "verified",
      "overtaken",
    ]);

    // A FAIL lets nothing ship, so it stands.
    stored(newer, failing);
    expect(await verified({ anyVerdict: true })).toMatchObject({ status: "verified", verdict: "FAIL" });

    later.carried.absorbed = [stampOf(dir)];
    stored(newer, later);
    expect(await statusOf()).toBe("verified");

    finding.record.subject.tree = "0".repeat(40);
    stored(older, finding);
    expect(await statusOf()).toBe("overtaken");
    later.carried.absorbed = [];
    stored(newer, later);
    expect(await statusOf()).toBe("verified");
  });
});
