import { expect, it } from "vitest";
import { collectGuidance } from "../../src/context/guidance.js";
import { listPackages } from "../../src/context/lockfiles/list.js";
import { HASH, OTHER_HASH, SAMPLES } from "../context/lockfile-samples.js";
import { damagedJson, damagedText, survives } from "./damage.js";

it.each(Object.entries(SAMPLES))(
  "a damaged lockfile of %s is listed, or left to be read as text",
  (_, [name, lock]) => {
    const [before, after] = [lock("1.0.0", HASH), lock("1.1.0", OTHER_HASH)];
    const isJson = /\.json$|^Pipfile|^composer/.test(name);
    return survives(isJson ? damagedJson(JSON.parse(after)) : damagedText(after), (bytes) => {
      for (const { lines, whyNot } of [
        listPackages(name, before, `${bytes}`),
        listPackages(name, `${bytes}`, before),
      ]) {
        // Neither an empty list, nor a value that starts a line of its own.
        if (whyNot === undefined) expect(lines.length > 0 && lines.every((line) => /^[^\n]+$/.test(line))).toBe(true);
        else expect(whyNot).toMatch(/^it does not parse|^it is too large|^no package/);
      }
    });
  },
);

it("a damaged instruction file gives visible text within the limit, and spoils no other", () =>
  survives(damagedText(`# Rules\r\n${"Check the tenant of every row. é\r\n".repeat(350)}`), async (bytes) => {
    const files = new Map([
      ["REVIEW.md", `${bytes}`],
      ["api/AGENTS.md", "Keep fields."],
    ]);
    const tree = {
      blobs: async () => files,
      read: async (paths) =>
        new Map(paths.map((path) => [path, { path, blob: files.get(path), text: files.get(path) }])),
    };
    const text = await collectGuidance({}, ["api/a.js"], tree, async (same) => same);
    expect(text).toMatch(/For the files in api\/:\nKeep fields\.$/);
    expect(text).not.toMatch(/(?![\t\n])[\p{Cc}\p{Cs}\uFEFF\u2028]/u);
    expect(text.length).toBeLessThan(12_100);
  }));
