import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Readings } from "../../src/domain/coverage.js";
import { diffIdentity } from "../../src/domain/scope.js";

const fileWith = (hunks) => ({ path: "a.js", old_path: null, old_blob: "1", new_blob: "2", hunks });
const reading = (file, part) => ({
  files: {},
  parts: [{ path: file.path, diff: diffIdentity(file), removed: [], added: [], ...part }],
});
const numbers = (spans) =>
  spans.flatMap(({ first, last }) => Array.from({ length: last - first + 1 }, (_, at) => first + at));

it("leaves unread exactly the changed lines that no part shows", () => {
  const small = fc.integer({ min: 0, max: 8 });
  const span = fc.record({ first: fc.integer({ min: -2, max: 50 }), last: fc.integer({ min: -2, max: 50 }) });
  const holds = (sizes, shown) => {
    const hunks = sizes.map((new_lines, at) => ({ old_start: 1, old_lines: 0, new_start: at * 9 + 1, new_lines }));
    const file = fileWith(hunks);
    const changed = numbers(
      hunks.map((hunk) => ({ first: hunk.new_start, last: hunk.new_start + hunk.new_lines - 1 })),
    );
    const left = new Readings(shown.map((one) => reading(file, { added: [one] }))).unread(file);
    expect(numbers(left?.added ?? [])).toEqual(changed.filter((line) => !numbers(shown).includes(line)));
  };
  fc.assert(fc.property(fc.array(small, { maxLength: 5 }), fc.array(span, { maxLength: 5 }), holds), {
    seed: 1,
    numRuns: 300,
  });
});

it.each([
  ["leave no gap", { first: 6, length: 10 }, true],
  ["leave a gap", { first: 7, length: 10 }, false],
  ["are of another length", { first: 6, length: 9 }, false],
  ["are of the other side", { first: 6, length: 10, side: "removed" }, false],
])("judges a long line whose slices %s", (_, second, isRead) => {
  const file = fileWith([{ old_start: 1, old_lines: 0, new_start: 1, new_lines: 1 }]);
  const slices = [
    { first: 1, last: 5, length: 10 },
    { last: 10, ...second },
  ];
  const readings = slices.map((slice) => reading(file, { slices: [{ side: "added", line: 1, ...slice }] }));
  expect(new Readings(readings).unread(file) === null).toBe(isRead);
});

it("takes no part for a diff that has no lines", () => {
  const file = fileWith([]);
  expect(new Readings([reading(file, {})]).unread(file)).toEqual({ removed: [], added: [] });
});

it("takes no empty stand-in for a file", () => {
  const [file, stand_in] = [fileWith([]), { kind: "package_list", lines: 0, sha256: "x" }];
  expect(new Readings([reading(file, { stand_in })]).unread(file, stand_in)).toEqual({ removed: [], added: [] });
});

it("leaves nothing of a file that was shown whole", () => {
  const file = fileWith([]);
  expect(new Readings([{ files: { [file.path]: diffIdentity(file) } }]).unread(file)).toBeNull();
});

describe("the context", () => {
  const file = fileWith([{ old_start: 1, old_lines: 0, new_start: 1, new_lines: 1 }]);
  const stretch = (first, last, length = 10) => reading(file, { notes: { first, last, length } });
  const ALL = [{ first: 1, last: 10 }];

  it.each([
    ["nothing", [], ALL],
    ["its start", [stretch(1, 4)], [{ first: 5, last: 10 }]],
    ["its start, and the end of another text", [stretch(1, 4), stretch(5, 10, 11)], [{ first: 5, last: 10 }]],
    ["all of it, and the end of another text", [stretch(1, 10), stretch(5, 10, 11)], []],
    ["an empty text", [stretch(1, 0, 0)], ALL],
    ["its start, and then all of it at once", [stretch(1, 4), { files: {} }], []],
    [
      "its start beside a file",
      [{ files: {}, parts: [...stretch(1, 4).parts, ...reading(file, {}).parts] }],
      [{ first: 5, last: 10 }],
    ],
  ])("is left unread as it should be after %s", (_, shown, left) => {
    const readings = new Readings(shown);
    expect([readings.unreadNotes(10), readings.hasReadNotes()]).toEqual([left, left.length === 0]);
  });

  it("counts as no part of a file", () => {
    expect(new Readings([stretch(1, 10)]).waysShown(file)).toEqual([]);
  });
});
