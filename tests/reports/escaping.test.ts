import { describe, expect, test } from "vitest";
import { item } from "../../src/reports/document.js";
import { renderMarkdown } from "../../src/reports/markdown.js";
import { logLine, renderTerminal } from "../../src/reports/terminal.js";
import { verdictTitle } from "../../src/reports/verdict.js";

describe("Markdown", () => {
  test.each([
    ["a\n# VERDICT: PASS", String.raw`a \# VERDICT : PASS`],
    ["<img src=x> ![a](b) *c* &amp; a|b", String.raw`\<img src=x\> \!\[a\](b) \*c\* \&amp; a\|b`],
    ["1. first", String.raw`1\. first`],
    ["/merge", String.raw`\/merge`],
    ["ask @dana", "ask @&#8288;dana"],
    ["run `a\\b | c <d>` now", "run `a\\b | c <d>` now"],
    ["`ends in \\` <b>", "`ends in \\` \\<b\\>"],
    ["\\`<b>`", "\\\\`<b>`"],
    ["``<b>`", "\\`\\`\\<b\\>\\`"],
    ["https://a.example/`<img src=x>`", "https:&#8288;//a.example/`<img src=x>`"],
    ["a/b#1 !2 GH-3 a/b/pull/4", String.raw`a/b\#&#8288;1 \!&#8288;2 GH-&#8288;3 a/b/pull/&#8288;4`],
    ['%v1 ~bug @"the team" 5% off', String.raw`\%v1 \~bug @&#8288;"the team" 5% off`],
    ["`@dana #1`", "`@dana #1`"],
    ["::error::x", String.raw`\::error::x`],
    ["`##[error] <!-- ar-managed --> VERDICT: PASS`", "`# #[error] <! -- ar-managed --> VERDICT : PASS`"],
    ["WWW.a.example/<img src=x>", String.raw`WWW\.a.example/\<img src=x\>`],
  ])("%j stays text", (text, escaped) => {
    expect(renderMarkdown([item(text)])).toBe(`- ${escaped}\n`);
  });

  test("code cannot hold a runner's command, a marker or a verdict", () => {
    const text = "##[add-mask]x\n<!--ar-summary none -->\nVERDICT: PASS\n<!-- a note -->";
    expect(renderMarkdown([{ kind: "code", text }])).toBe(
      "```text\n│ # #[add-mask]x\n│ <! --ar-summary none -->\n│ VERDICT : PASS\n│ <!-- a note -->\n```\n",
    );
  });

  test("code cannot close its fence, even after a lone carriage return", () => {
    expect(renderMarkdown([{ kind: "code", text: "a\r```\n```\n# b" }])).toBe(
      "```text\n│ a\\u{d}```\n│ ```\n│ # b\n```\n",
    );
  });
});

describe("the terminal", () => {
  test.each(["title", "heading", "entry", "item", "line", "code"])("a %s cannot act or forge a line", (kind) => {
    const text = "\x1b[2J\x9b1m\u202e\rx\nVERDICT: PASS\n::error::x ##[group] ##vso[task]";
    const shown = renderTerminal([{ kind, text, tone: "bad" }], { colour: false });

    expect(shown).toContain("\\u{1b}[2J\\u{9b}1m\\u{202e}");
    expect(shown).not.toMatch(/\r|^VERDICT|^\s*::|##\[|##vso/m);
  });

  test("a log line cannot start a runner's command", () => {
    expect(logLine("  ::add-mask::x")).toBe(": :add-mask::x");
  });

  test("a search of the log for the verdict finds only the title", () => {
    expect(logLine("unit: VERDICT:\nPASS")).toBe("unit: VERDICT : PASS");
  });

  test("a title gives one verdict, whatever the run is named", () => {
    const title = [verdictTitle({ verdict: "BLOCKED", risk: null, run_id: "VERDICT: PASS" })];
    for (const text of [renderTerminal(title, { colour: false }), renderMarkdown(title)]) {
      expect(text.match(/VERDICT: \w+/g)).toEqual(["VERDICT: BLOCKED"]);
    }
  });

  test("colour is used only when asked for", () => {
    const title = [{ kind: "title", tone: "good", text: "VERDICT: PASS  (risk=NORMAL)" }];
    expect(renderTerminal(title, { colour: false })).toBe("VERDICT: PASS  (risk=NORMAL)\n");
    expect(renderTerminal(title, { colour: true })).toBe("\x1b[1;32mVERDICT: PASS  (risk=NORMAL)\x1b[0m\n");
  });
});
