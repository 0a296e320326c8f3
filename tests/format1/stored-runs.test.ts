import { describe, expect, it } from "vitest";
import { verify } from "../../src/workflow/verify.js";
import { Format1Run, snapshotOf } from "./support.js";

const exitOf = async (run) => (await run.check()).exit_code;

describe("aggregating a format 1 run", () => {
  it("writes the verdict and its rendering, and nothing else", async () => {
    const run = new Format1Run().stamp("PASS");
    const before = snapshotOf(run.dir);
    expect(await run.aggregate()).toMatchObject({ verdict: "PASS", signed_by: null, run_dir: run.dir });
    expect(snapshotOf(run.dir)).toEqual({
      ...before,
      "verdict.json": expect.stringContaining("sha256-canonical-json-v1"),
      "verdict.md": expect.stringContaining("PASS"),
    });
    expect(await exitOf(run)).toBe(0);
  });

  it.each(["validation/one.json", "run.json"])("leaves no PASS standing once %s is broken", async (file) => {
    const run = new Format1Run().stamp("PASS").write(file, "{,}");
    const { notes } = await run.aggregate();
    expect(run.read("verdict.json").reason_codes).toEqual([{ code: "record-damaged", effect: "BLOCKED", file }]);
    expect(notes.at(-1)).toContain(`Since the last verdict: ${file} was`);
    expect(await exitOf(run)).toBe(0);
  });

  it("leaves a verdict that has an outside signature, for as long as it stands", async () => {
    const run = new Format1Run().stamp("PASS").write("attestation.sig", "signature");
    const before = snapshotOf(run.dir);
    await run.aggregate();
    expect(snapshotOf(run.dir)).toEqual(before);
    await run.gate("unit", { exit_code: 1 }).aggregate();
    expect(run.read("verdict.json").verdict).toBe("FAIL");
  });
});

describe("checking a format 1 run", () => {
  it("accepts the Python tool's PASS where our rules would now fail it, and says so", async () => {
    const run = new Format1Run().gate("e2e", { exit_code: 1 }).stamp("PASS");
    expect(await run.check()).toMatchObject({ exit_code: 0, message: expect.stringContaining("would be FAIL") });
  });

  it("says what it found", async () => {
    const run = new Format1Run();
    const found = (exit_code, words) => ({ intact: exit_code === 0, exit_code, message: expect.stringMatching(words) });
    expect(await run.check()).toMatchObject({ ...found(2, /has no verdict/), drift: [] });
    expect(await run.stamp("PASS").check()).toMatchObject(found(0, /is intact: .* gave PASS\.$/));
    expect(await run.stamp("FAIL").check()).toMatchObject(found(1, /is not intact, because its records/));
    run.patch("verdict.json", { as_of: "2026-01-31T09:05:00+00:00", rules_version: 99 });
    expect(await run.check()).toMatchObject(found(2, /cannot be checked, because it was made under rules/));
  });

  it("judges expiry on the day of the verdict, in any time zone", async () => {
    const run = new Format1Run().accept("2020-01-31");
    expect(await exitOf(run.stamp("PASS", "2020-02-01T03:00:00+00:00"))).toBe(0);
    expect(await exitOf(run.stamp("PASS", "2020-02-02T03:00:00+00:00"))).toBe(1);
    expect(await exitOf(run.stamp("PASS", "some day"))).toBe(1);
  });

  it.each([
    ["BLOCKED", (run) => run.raise()],
    ["FAIL", (run) => run.gate("unit", { exit_code: 1 })],
  ])("refuses a %s edited to PASS, whichever tool wrote it", async (verdict, spoil) => {
    const run = spoil(new Format1Run()).stamp(verdict);
    expect(await exitOf(run)).toBe(0);
    expect(await exitOf(run.stamp("PASS"))).toBe(1);
    await run.aggregate();
    expect(await exitOf(run.patch("verdict.json", { verdict: "PASS", reasons: [], reason_codes: [] }))).toBe(1);
  });

  it("names what drifted, and ignores layout and files that are not JSON", async () => {
    const run = new Format1Run().stamp("PASS");
    run.write("run.json", JSON.stringify(run.read("run.json"), null, 4)).write("context.md", "More.");
    expect(await exitOf(run)).toBe(0);
    run.patch("cost_policy.json", {}).remove("gates/unit.json").write(".new.json", "");
    expect((await run.check()).drift).toEqual([
      { change: "added", path: ".new.json" },
      { change: "modified", path: "cost_policy.json" },
      { change: "removed", path: "gates/unit.json" },
    ]);
  });

  it("is refused by verify as unbound, or as altered", async () => {
    const run = new Format1Run().stamp("PASS");
    expect(await verify({ anyVerdict: true }, run.host)).toMatchObject({ status: "unbound", exit_code: 2 });
    expect(await verify({}, run.remove("gates/unit.json").host)).toMatchObject({ status: "altered", exit_code: 1 });
  });
});
