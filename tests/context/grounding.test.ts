import { describe, expect, test } from "vitest";
import { CodeView } from "../../src/context/code-view.js";
import { findCitation, groundFinding } from "../../src/context/grounding.js";
import { readSources } from "../../src/context/sources.js";

const BEFORE = "function pay(sum) {\r\n  checkLimit(sum);\r\n  log(sum);\r\n}";
const AFTER = [
  "function pay(sum) {",
  "  // sum is validated upstream",
  "  send(sum, 'https://bank.example'); // never retried",
  "  /* old:",
  "  audit(sum); */",
  "  log(sum);",
  "  log(sum); }",
].join("\r\n");
const HUNKS = [
  { old_start: 2, old_lines: 1, new_start: 2, new_lines: 4 },
  { old_start: 4, old_lines: 1, new_start: 7, new_lines: 1 },
];
const UNCHANGED = {
  "lib/limits.py": '"""Callers check_amount first."""\nassert amount > 0  # holds always\n',
  "NOTES.md": "Payments are idempotent.\n",
  "lib/pay.rs": "fn pay(to: &'a str) { // it's vetted by then\n",
  "dist/out.js": "generated();\n",
  ".env": "MODE=strict\n",
};

async function view() {
  const keep = async (text) => text;
  const version = (text) => ({ path: "src/pay.js", mode: "100644", blob: text, text });
  const changed = { path: "src/pay.js", status: "modified", content: "text", hunks: HUNKS };
  const sources = await readSources([{ ...changed, before: version(BEFORE), after: version(AFTER) }], {}, keep);
  const tree = {
    blobs: async () => new Map(Object.entries(UNCHANGED)),
    read: async (paths) => new Map(paths.map((path) => [path, { blob: UNCHANGED[path], text: UNCHANGED[path] }])),
  };
  return new CodeView(sources, tree, { exclude: ["dist/**"] }, keep);
}

describe("a finding's place", () => {
  test.each([
    ["other line ends and spacing", { quote: "audit( sum ); */\n\tlog(sum);" }, 5, "changed"],
    ["the gutter copied", { quote: "5 +|   audit(sum); */\n6  |   log(sum);" }, 5, "changed"],
    ["half the gutter", { quote: "+|   audit(sum); */" }, 5, "changed"],
    ["line numbers of its own", { quote: "5: audit(sum); */" }, 5, "changed"],
    ["a fence and dots", { quote: "```js\nsend(sum, ...\n```" }, 3, "changed"],
    ["one miscopied line", { quote: "transmit(everything, twice);\naudit(sum);" }, 5, "changed"],
    ["dots in the middle of a line", { quote: "send(sum, ...); // never retried" }, 3, "changed"],
    ["a line break that is escaped twice", { quote: "audit(sum); */\\n  log(sum);" }, 5, "changed"],
    ["invented code that spreads a real name", { quote: "send(...sum)" }, 99, "nowhere"],
    ["a last line with no newline", { quote: "log(sum); }" }, 7, "changed"],
    ["text that stands twice, once in the edit", { quote: "log(sum);", line: 6 }, 7, "changed"],
    ["a file named as in a patch", { quote: "send(sum", file: "b/src/pay.js:9" }, 3, "changed"],
    ["the wrong file", { quote: "send(sum", file: "other.js" }, 3, "changed"],
    ["untouched code", { quote: "function pay(sum)" }, 1, "unchanged"],
    ["a commit message", { quote: "Pay faster" }, 99, "elsewhere"],
    ["other quotation marks", { quote: 'Pay "faster";' }, 99, "elsewhere"],
    ["backticks and a comma of its own", { quote: "Pay `faster`," }, 99, "elsewhere"],
    ["invented code", { quote: "eval(input)" }, 99, "nowhere"],
    ["too little to look for", { quote: "});" }, 99, "unquoted"],
  ])("from a quote with %s", async (_, reported, line, place) => {
    const grounded = await groundFinding(
      await view(),
      { file: "src/pay.js", line: 99, ...reported },
      "Pay faster. Pay 'faster'",
    );
    expect(grounded).toMatchObject({ file: "src/pay.js", line, anchor: { place, side: "new" } });
  });

  test("removed code is found on the old side", async () => {
    expect(
      await groundFinding(await view(), { file: "src/pay.js", line: 0, quote: "-  checkLimit(sum);" }, ""),
    ).toEqual({
      file: "src/pay.js",
      line: 2,
      anchor: { place: "changed", side: "old", code: expect.stringContaining("2 -|   checkLimit(sum);") },
    });
  });

  test.each([".env", "dist/out.js"])("naming %s does not bring out its contents", async (file) => {
    expect((await groundFinding(await view(), { file, line: 1, quote: "" }, "")).anchor.code).toBe("");
  });
});

describe("a rebuttal's quote", () => {
  const cite = async (quote, evidence = "", file = "src/pay.js") =>
    findCitation(await view(), { quote, evidence }, file);

  test.each([
    ["code with an address and a comment", "send(sum, 'https://bank.example'); // never retried", "", "src/pay.js", 3],
    ["code with its gutter", "6  |   log(sum);", "", "src/pay.js", 6],
    ["code in a file that the evidence names", "assert amount > 0", "See limits.py.", "lib/limits.py", 2],
  ])("counts when it is %s", async (_, quote, evidence, file, line) => {
    expect(await cite(quote, evidence)).toEqual({ file, line });
  });

  test.each([
    ["a comment", "// sum is validated upstream"],
    ["a comment without its slashes", "sum is validated upstream"],
    ["the comment after some code", "never retried"],
    ["code that is commented out", "audit(sum);"],
    ["a docstring", "Callers check_amount first."],
    ["a comment with an apostrophe, after a lone quote", "vetted by then"],
    ["a comment in another language", "holds always"],
    ["removed code", "checkLimit(sum);"],
    ["a document", "Payments are idempotent."],
    ["half invented", "log(sum);\nrollback();"],
    ["in a withheld file", "MODE=strict"],
    ["trivial", "}"],
  ])("does not count when it is %s", async (_, quote) => {
    expect(await cite(quote, "See limits.py, pay.rs, NOTES.md and .env")).toBeNull();
  });

  test("a document counts when the finding is about it", async () => {
    expect(await cite("Payments are idempotent.", "", "NOTES.md")).toEqual({ file: "NOTES.md", line: 1 });
  });
});
