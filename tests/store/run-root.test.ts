import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { withLock } from "../../src/store/lock.js";
import { createRunDirectory, listRuns, runRoot } from "../../src/store/run-root.js";
import { createRepository, scratchFolder } from "../support/repository.js";
import { race } from "./race.js";

const NOON = new Date("2030-06-15T12:00:00Z");

describe("the run root", () => {
  it("is in the project unless AR_RUN_DIR says otherwise", () => {
    const roots = [undefined, " ", " runs ", "/runs"].map((AR_RUN_DIR) => runRoot("/shop", { AR_RUN_DIR }));
    expect(roots).toEqual(["/shop/.adversarial-review", "/shop/.adversarial-review", "/shop/runs", "/runs"]);
  });

  it("gives processes that start in the same second a directory each", async () => {
    const root = join(scratchFolder(), "runs");
    const printed = await race(
      2,
      `import { createRunDirectory } from "./store/run-root.js";
       for (let n = 0; n < 50; n += 1) console.log(createRunDirectory(${JSON.stringify(root)}, new Date(0)));`,
    );
    expect(new Set(printed.flatMap((lines) => lines.split("\n"))).size).toBe(100);
    expect(listRuns(root)).toHaveLength(100);
  });

  it("lists runs newest first, and nothing else", () => {
    const root = scratchFolder();
    const times = [...Array(11).fill(NOON), new Date("2030-06-15T12:00:01Z")];
    const made = times.map((time) => createRunDirectory(root, time));
    mkdirSync(`${made[0]}.lock`);
    writeFileSync(join(root, "run-20400101-000000"), "");
    expect(made.slice(0, 2).map((dir) => basename(dir))).toEqual(["run-20300615-120000", "run-20300615-120000-2"]);
    expect(listRuns(root)).toEqual(made.reverse());
  });

  it.each(["runs", "src", "."])("keeps runs in %s out of git, and hides nothing else", (folder) => {
    const repo = createRepository({ "src/a.js": "" });
    writeFileSync(join(createRunDirectory(join(repo.dir, folder), NOON), "run.json"), "{}");
    repo.write({ "src/new.js": "" });
    expect(repo.git("status", "--porcelain")).toBe("?? src/new.js");
  });

  it("holds no runs when it is absent or a file, and says what to do", () => {
    const root = join(scratchFolder(), "runs");
    expect(listRuns(root)).toEqual([]);
    writeFileSync(root, "");
    expect(listRuns(root)).toEqual([]);
    expect(() => createRunDirectory(root, NOON)).toThrow(/Cannot create a run in .* Set AR_RUN_DIR/);
  });
});

describe("a run's lock", () => {
  const { signal } = new AbortController();

  it("lets one writer in at a time, and adds no file to the run", async () => {
    const dir = createRunDirectory(scratchFolder(), NOON);
    const events = [];
    const write = async () => {
      events.push("in");
      await sleep(20);
      events.push("out");
      return readdirSync(dir);
    };
    expect(await Promise.all([withLock(dir, signal, write), withLock(dir, signal, write)])).toEqual([[], []]);
    expect(events).toEqual(["in", "out", "in", "out"]);
  });

  it("is released when the work throws", async () => {
    const dir = createRunDirectory(scratchFolder(), NOON);
    await expect(withLock(dir, signal, () => Promise.reject(new Error("broken")))).rejects.toThrow("broken");
    expect(await withLock(dir, AbortSignal.abort(), async () => "free")).toBe("free");
  });

  it("can be interrupted while it waits", async () => {
    const dir = createRunDirectory(scratchFolder(), NOON);
    const waiting = withLock(dir, signal, () => withLock(dir, AbortSignal.abort(), async () => {}));
    await expect(waiting).rejects.toMatchObject({ name: "ReviewError", code: "interrupted" });
  });
});
