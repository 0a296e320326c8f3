// Git's output is never damaged, but it repeats names, lines and messages that anybody may choose.
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { addedLines } from "../../src/change/history.js";
import { findAgentMarks } from "../../src/change/marks.js";
import { openTree } from "../../src/change/objects.js";
import { searchTree } from "../../src/change/search.js";
import { changeOf, open } from "../change/open.js";
import { createRepository } from "../support/repository.js";
import { damagedText, survives } from "./damage.js";

const ID = "1".repeat(40);
const LOOKALIKES = [
  ...["\n", "\t", "\r", " ", '"', "\\", "é", ":", "-", "+", "R100", "\n@@ -1 +1 @@\n", "\ndiff --git a/0 b/0\n"],
  ...[`:100644 100644 ${ID} ${ID} M`, `\n${ID} blob 3\n`, `100644 blob ${ID}\t`, `\ncommit ${ID}\n`, " missing\n"],
];
const odd = fc.array(fc.constantFrom(...LOOKALIKES), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(""));

it("names, contents and messages that look like git's own output come back as they were committed", async () => {
  const files = fc
    .sample(fc.tuple(odd, odd, odd), { seed: 20300615, numRuns: 40 })
    .map(([name, text, message], at) => ({
      path: `${name}.${at}`,
      text: `needle${at}.\n${text}.`,
      message: `${message}.`,
    }));
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const input = files.map(
    ({ path, text, message }, at) =>
      `commit refs/heads/odd\ncommitter Dana <dana@example.invalid> 1 +0000\n${data(message)}` +
      `${at === 0 ? "from refs/heads/main\n" : ""}M 100644 inline ${JSON.stringify(path)}\n${data(text)}`,
  );
  const sample = createRepository();
  execFileSync("git", ["fast-import", "--quiet"], { cwd: sample.dir, env: sample.env, input: input.join("") });
  const [repo, change] = await Promise.all([open(sample), changeOf(sample, "main...odd")]);
  const { tree } = change.subject;
  const texts = new Map(files.map(({ path, text }) => [path, text]));
  const textsOf = (versions) => new Map([...versions].map(({ path, text }) => [path, text]));

  expect(change.commits.map(({ message }) => message)).toEqual(files.map(({ message }) => message));
  expect(textsOf(change.files.map(({ after }) => after))).toEqual(texts);
  expect(textsOf((await openTree(repo, tree).read([...texts.keys()])).values())).toEqual(texts);
  expect(textsOf(await addedLines(repo, { ...change, files: [] }))).toEqual(texts);
  const { matches } = await searchTree(repo, tree, { texts: ["needle"] }, { perFile: 1, total: 40 });
  expect(textsOf(matches)).toEqual(new Map(files.map(({ path }, at) => [path, `needle${at}.`])));
});

it("a damaged commit message loses no mark of its author, and gives evidence of one short line", () =>
  survives(damagedText("Fix it\n\nAssisted-by: Acme:acme-1 [lint]\nMade-with: Cursor (acme-2)\n"), (bytes) => {
    const author = "Codex <codex@openai.com>";
    const marks = findAgentMarks([{ id: ID, author, committer: author, message: `${bytes}` }], null);
    expect(marks.map(({ agent }) => agent)).toContain("codex");
    for (const { evidence } of marks) expect(evidence).toMatch(/^\P{Cc}{1,160}$/u);
  }));
