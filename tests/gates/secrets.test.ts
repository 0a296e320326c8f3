import { describe, expect, it } from "vitest";
import { statusOfHits } from "../../src/domain/records/gates.js";
import { recordOfOutcome, runBuiltinGate } from "../../src/gates/builtin.js";
import { githubToken, keyLines, privateKey } from "../system/fake-secrets.js";
import { gateHost } from "./support.js";

const token = githubToken();
const commit = "c".repeat(40);

/** A changed file whose added lines are `[first, count]` pairs; all of them by default. */
function file(path, text, added = [[1, text.split("\n").length]]) {
  const hunks = added.map(([new_start, new_lines]) => ({ old_start: 1, old_lines: 0, new_start, new_lines }));
  return { path, status: "modified", content: "text", before: null, after: { path, mode: "100644", text }, hunks };
}

const scan = ({ files = [], commits = [], added = [], addedLines = async () => added }) =>
  runBuiltinGate("secrets", { change: { files, commits }, addedLines, tools: { find: () => null } }, gateHost());

describe("the secrets gate", () => {
  it("fails on an added secret, once for each file, without recording it", async () => {
    const record = await scan({
      files: [file("a.js", `one\n${token}\n${token}`), file(".env", `A=${token}`)],
      added: [{ commit, path: "a.js", firstLine: 2, text: token }],
    });
    expect(record).toMatchObject({ status: "FAIL", exit_code: 1, source: "builtin" });
    expect(record.hits.map((hit) => [hit.severity, hit.file, hit.line, hit.commit])).toEqual([
      ["critical", "a.js", 2, undefined],
      ["critical", ".env", 1, undefined],
    ]);
    expect(JSON.stringify(record)).not.toContain(token.slice(4, 12));
  });

  it("passes a change that only edits near an old secret, or deletes its file", async () => {
    const around = [
      [1, 1],
      [2, 0],
      [3, 1],
    ];
    const deleted = { ...file("b.js", token), after: null };
    const record = await scan({ files: [file("a.js", `one\n${token}\nthree`, around), deleted] });
    expect(record).toMatchObject({ status: "PASS", exit_code: 0, hits: [] });
  });

  it("finds a new key between old markers, as one hit", async () => {
    const { hits } = await scan({ files: [file("k.pem", privateKey(), [[2, keyLines().length]])] });
    expect(hits).toMatchObject([{ rule: "private-key", line: 2 }]);
  });

  it("finds a secret that a later commit removed, and one in a message", async () => {
    const { hits, summary } = await scan({
      added: [{ commit, path: "gone.js", firstLine: 7, text: `one\n${token}` }],
      commits: [{ id: commit, message: `Use ${token}` }],
    });
    expect(hits).toMatchObject([
      { file: "gone.js", line: 8, commit },
      { file: "(commit message)", line: null, commit },
    ]);
    expect(summary).toMatch(/Rotate.*rewrite the history/);
  });

  it("gives an id that follows the value, not the line", async () => {
    const idOf = async (text) => (await scan({ files: [file("a.js", text)] })).hits[0].id;
    const id = await idOf(token);
    expect(id).toMatch(/^secret-github-[0-9a-f]{8}$/);
    expect(await idOf(`\n\n${token}`)).toBe(id);
    expect(await idOf(githubToken("other"))).not.toBe(id);
  });

  it("is BLOCKED when the history cannot be read", async () => {
    const record = await scan({ addedLines: () => Promise.reject(new Error(`bad object ${token}`)) });
    expect(record).toMatchObject({ status: "BLOCKED", exit_code: null });
    expect(record.summary).toContain("bad object [REDACTED:github]");
  });
});

it.each([
  [["info", "medium"], "PASS"],
  [["low", "high"], "BLOCKED"],
  [["high", "critical"], "FAIL"],
])("hits of severity %j give %s", (severities, status) => {
  expect(statusOfHits(severities.map((severity) => ({ severity })))).toBe(status);
});

it("records a hit's id in the lower case in which acceptances are read", () => {
  const outcome = { summary: "", hits: [{ id: "rejected-README.md", severity: "high" }] };
  expect(recordOfOutcome("example", outcome, null).hits).toMatchObject([{ id: "rejected-readme.md" }]);
});
