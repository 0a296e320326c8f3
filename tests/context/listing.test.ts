import fc from "fast-check";
import { expect, test } from "vitest";
import { readChange } from "../../src/change/read.js";
import { findRepository } from "../../src/change/repository.js";
import { resolveSubject } from "../../src/change/subject.js";
import { listFile, showPath } from "../../src/context/briefing.js";
import { listDiff } from "../../src/context/listing.js";
import { readSources } from "../../src/context/sources.js";
import { visible } from "../../src/domain/text.js";
import { createRepository } from "../support/repository.js";

async function sourcesOf(before, after) {
  const repository = createRepository(before);
  repository.commit(after);
  const repo = await findRepository(repository.dir, repository.env);
  const { files } = await readChange(repo, await resolveSubject(repo, "HEAD~1"));
  return { ...repository, sources: await readSources(files, {}, async (text) => text) };
}

/** The removed and added lines of git's own patch, as `12 +| text`. */
function changedLines(patch) {
  const next = { "-": 0, "+": 0 };
  return patch
    .slice(patch.indexOf("\n@@"))
    .split("\n")
    .flatMap((line) => {
      const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (header) [next["-"], next["+"]] = [Number(header[1]), Number(header[2])];
      const [mark] = line;
      return mark in next ? [`${next[mark]++} ${mark}| ${line.slice(1)}`.trimEnd()] : [];
    });
}

test("every line that git calls changed is listed with git's number, and every other with its own", async () => {
  const fate = fc.constantFrom(...Array(40).fill("kept"), "removed", "added", "edited");
  const text = fc.constantFrom("", "}", "+ x", "-- y", "@@ z", "...", "é();", "call();", "\tindented");
  const file = fc.record({
    rows: fc.array(fc.tuple(fate, text), { minLength: 1, maxLength: 150, size: "max" }),
    newline: fc.constantFrom("\n", "\r\n"),
    closed: fc.tuple(fc.boolean(), fc.boolean()),
  });
  const samples = fc.sample(file, { seed: 7, numRuns: 60 });
  const linesOf = ({ rows }, side) =>
    rows
      .filter(([how]) => how !== ["added", "removed"][side])
      .map(([how, line]) => (how === "edited" && side === 1 ? `${line} again` : line));
  const tree = (side) =>
    Object.fromEntries(
      samples.map((one, n) => [n, linesOf(one, side).join(one.newline) + (one.closed[side] ? one.newline : "")]),
    );
  const { sources, git } = await sourcesOf(tree(0), tree(1));

  const patches = git("diff", "--unified=0", "HEAD~1").split(/^diff --git a\//m);
  expect(sources.length).toBeGreaterThan(40);
  for (const source of sources) {
    const listed = listDiff(source).split("\n");
    const present = listed.flatMap((line) => /^(\d+) [+ ]\| (.*)$/.exec(line)?.slice(1, 3).join(" ") ?? []);
    const numbers = present.map((line) => Number.parseInt(line, 10));
    const after = linesOf(samples[source.path], 1);

    expect(listed.filter((line) => /^\d+ [-+]\|/.test(line)).map((line) => line.trimEnd())).toEqual(
      changedLines(patches.find((patch) => patch.startsWith(`${source.path} `))),
    );
    expect(present).toEqual(numbers.map((number) => `${number} ${after[number - 1]}`));
    expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b));
  }
});

test("twenty lines surround an edit, and what is skipped is marked", async () => {
  const lines = Array.from({ length: 100 }, (_, at) => `line ${at + 1}\n`);
  const { sources } = await sourcesOf({ a: lines.join("") }, { a: lines.with(49, "edited\n").join("") });
  const listed = listDiff(sources[0]).split("\n");
  expect([...listed.slice(0, 2), ...listed.slice(-2)]).toEqual(["...", "30  | line 30", "70  | line 70", "..."]);
});

test("differences that the lines cannot show are stated", async () => {
  const { sources } = await sourcesOf({ a: "one\n" }, { a: "\uFEFFone\r\ntwo" });
  expect(listFile(sources[0])).toContain("line endings changed; final newline changed; byte-order mark changed");
});

test("a path cannot forge a line of the listing", () => {
  expect(showPath("a.js\n=== b.js")).toBe('"a.js\\n=== b.js"');
});

test.each(["1b", "d", "202e", "2028", "200b", "200f", "61c", "3164", "fe00", "feff", "e0041", "e0100"])(
  "the invisible character %s is spelled out",
  (hex) => {
    expect(visible(`a${String.fromCodePoint(Number.parseInt(hex, 16))}b`)).toBe(`a\\u{${hex}}b`);
  },
);

test("tabs, emoji and joined scripts are left as they are", () => {
  const text = "\t\u2764\uFE0F \u{1F469}\u200D\u{1F4BB} \u0645\u06CC\u200C\u0631\u0648\u0645\n";
  expect(visible(text)).toBe(text);
});
