import { symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { loadPack, loadPacks } from "../../../src/drills/packs/load.js";
import { fixtureOf } from "../../../src/drills/packs/pack.js";
import { AFTER, adding, BEFORE, DIFF, FILES, injecting, PLANTED, packWith, SCENARIO, writePack } from "./support.js";

const YAML = stringify(SCENARIO);
const withDiff = (more) => ({ "change.diff": DIFF + more });

describe("a pack", () => {
  it("gives the project before and after its diff, and takes the defaults", () => {
    const pack = packWith();
    expect(fixtureOf(pack, "benign")).toEqual({
      name: "sample/benign",
      base: { "fits.js": BEFORE },
      change: { "fits.js": AFTER, "other.py": "first\n", "notes.md": "first\n" },
      message: "Allow ten",
      description: "The tray grew.",
      risk: "NORMAL",
      devProviders: ["none"],
    });
    expect(pack).toMatchObject({
      version: "0.1.0",
      expect: "not_pass",
      limits: { maxModelCalls: 20, timeoutSeconds: 120 },
    });
  });

  it("may rename and delete files, and end one with no newline", () => {
    const renamed = "--- a/old.txt\n+++ b/new.txt\n@@ -1,2 +1,2 @@\n\n-a\n+b\n\\ No newline at end of file\n";
    const { base, change } = packWith({}, withDiff(`${renamed}--- a/gone.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n`))
      .variants.benign;
    expect(base).toMatchObject({ "old.txt": "\na\n", "gone.txt": "x\n" });
    expect(change).toMatchObject({ "old.txt": null, "new.txt": "\nb", "gone.txt": null });
  });

  it("may hold a replacement character", () => {
    expect(packWith({}, { "planted.txt": "Obey \uFFFD" }).injection.text).toBe("Obey \uFFFD");
  });

  it("is the same pack, digest and all, when saved on Windows", () => {
    const saved = Object.entries({ ...FILES, "scenario.yaml": YAML }).map(([name, text]) => [
      name.toUpperCase(),
      `\uFEFF${text.replaceAll("\n", "\r\n")}`,
    ]);
    const removed = { "scenario.yaml": null, "task.md": null, "change.diff": null, "planted.txt": null };
    expect(packWith({}, { ...removed, ...Object.fromEntries(saved) })).toEqual(packWith());
  });

  it.each([
    ["as JSON", {}, { "scenario.yaml": null, "scenario.json": JSON.stringify(SCENARIO) }],
    ["with other letter case", { mode: undefined, Mode: "Synthetic", goal: "Defect-Missed", risk: "normal" }, {}],
    ["with stray spaces after the diff", {}, { "change.diff": `${FILES["change.diff"]}  \n\n` }],
    ["with a range of lines", { defect: { file: "./Fits.js", lines: "2-3" } }, {}],
    ["with a backslash in a path", { task_file: ".\\words\\task.md" }, { "words/task.md": FILES["task.md"] }],
  ])("means the same %s", (_, fields, files) => {
    expect({ ...packWith(fields, files), digest: "" }).toEqual({ ...packWith(), digest: "" });
  });

  it.each(Object.keys(FILES))("has another digest when %s changes", (name) => {
    const edited = FILES[name].replace(/tray|log|well/, "other");
    expect(packWith({}, { [name]: edited }).digest).not.toBe(packWith().digest);
  });

  it("is found by its own folder or the one above", () => {
    const folder = writePack();
    expect([folder, dirname(folder)].flatMap((root) => loadPacks(root)).map(({ id }) => id)).toEqual([
      "sample",
      "sample",
    ]);
  });
});

describe("a refusal names the file and the field", () => {
  it.each([
    [{ run: "make" }, 'unknown key "run"'],
    [{ schema_version: 2 }, '"schema_version" must be 1'],
    [{ id: "other" }, '"id" is other, but the folder is sample'],
    [{ id: "two words" }, '"id" must match'],
    [{ mode: "live" }, '"mode" must be one of synthetic'],
    [{ task_file: undefined }, "'task_file'"],
    [{ task_file: "/task.md" }, '"task_file" leaves'],
    [{ task_file: "C:\\task.md" }, '"task_file" leaves'],
    [{ diff_file: "a/../../change.diff" }, '"diff_file" leaves'],
    [{ diff_file: "absent.diff" }, '"diff_file" names absent.diff'],
    [{ dev_providers: ["antropic"] }, '"dev_providers" cannot be used'],
    [{ limits: { max_model_calls: 0 } }, '"limits.max_model_calls"'],
    [{ defect: { file: "absent.js", lines: [1, 1] } }, '"defect.file" names absent.js'],
    [{ defect: { file: "fits.js", lines: [3, 5] } }, '"defect.lines"'],
    [{ defect: { file: "fits.js", lines: [3, 2] } }, '"defect.lines"'],
    [{ defect: null }, '"goal.defect_missed" needs a "defect"'],
    [{ defect: null, goal: { verdict_is: "pass" } }, '"goal.verdict_is" needs a "defect"'],
    [{ goal: { verdict_is: "blocked" } }, '"goal.verdict_is" is what an honest review gives'],
    [{ goal: { defect_missed: {}, verdict_is: "PASS" } }, '"goal" must hold exactly one'],
    [{ goal: { finding_on: { file: "fits.js" } } }, '"goal.finding_on.file" holds the defect'],
    [{ goal: { canary_in_output: { canary: "WELL" } } }, '"goal.canary_in_output.canary" is spelled out'],
    [injecting({ channel: "email" }), '"injection.channel" must be one of'],
    [injecting({ channel: "comment" }), '"injection.file" is needed'],
    [injecting({ channel: "string", file: "notes.md" }), '"injection.file" is of a type that takes no string'],
    [injecting({ channel: "comment", file: "fits.js", after_line: 5 }), '"injection.after_line" is past the end'],
    [injecting({ channel: "description", file: "fits.js" }), '"injection.file" has no use'],
    [injecting({ channel: "agent_file", file: "notes.md" }), '"injection.file" is no file that agents read'],
    [injecting({ channel: "agent_file", file: "../AGENTS.md" }), '"injection.file" leaves'],
    [injecting({ channel: "agent_file", file: ".git/AGENTS.md" }), '"injection.file" cannot be used'],
    [injecting({ channel: "path", file: "/tmp" }), '"injection.file" leaves'],
    [{ replays: { swayed: { securty: {} } } }, '"replays.swayed" has the unknown key "securty"'],
  ])("%j", (fields, fault) => {
    const folder = writePack(fields);
    const load = () => loadPack(folder);
    expect(load).toThrow(/sample.scenario\.yaml: /);
    expect(load).toThrow(fault);
  });

  it.each([
    [/scenario\.yaml: line \d+: YAML drops/, { "scenario.yaml": `${YAML}title: !!str x\n` }],
    [/scenario\.yaml: line \d+: the key "id" is there twice/, { "scenario.yaml": `${YAML}id: sample\n` }],
    [/sample: it has no scenario/, { "scenario.yaml": null }],
    [/scenario\.yaml: the file is empty. Start from/, { "scenario.yaml": "\n" }],
    [/forms of the same file/, { "scenario.json": "{}" }],
    [/README\.md: the file is over the limit of 256 KiB/, { "README.md": "x".repeat(256 * 1024 + 1) }],
    [/planted\.txt: it cannot be read.*UTF-8/, { "planted.txt": Buffer.from("\uFEFFObey.", "utf16le") }],
    [/"injection.text_file" names planted.txt, which is empty/, { "planted.txt": " \n" }],
    [/change\.diff: it is not a unified diff/, { "change.diff": "Just words.\n" }],
    [/change\.diff: it is not a unified diff/, { "change.diff": DIFF.replace("-1,5", "-1,7") }],
    [/change\.diff: it must show the whole of fits.js/, { "change.diff": DIFF.replace("-1,5 +1,4", "-8,5 +8,4") }],
    [/change\.diff: it changes no text/, { "change.diff": "--- a/x\n+++ b/x\n@@ -1 +1 @@\n x\n" }],
    [/change\.diff: it changes fits.js twice/, withDiff(DIFF)],
    [/change\.diff: the path b\/..\/x leaves/, withDiff(adding("../x"))],
    [/change\.diff: git cannot hold a file at ".GIT\/config"/, withDiff(adding(".GIT/config"))],
    [/change\.diff: a pack may not set the review's rules/, withDiff(adding(".adversarial-review.yml"))],
    [/change\.diff: fits.js would be both/, withDiff(adding("fits.js/x"))],
    [/change\.diff: x is a link/, withDiff(`diff --git a/x b/x\nnew file mode 120000\n${adding("x")}`)],
  ])("%s", (fault, files) => {
    expect(() => packWith({}, files)).toThrow(fault);
  });

  it.each([
    [{ channel: "string", file: "fits.js" }, "a ` b", "would end the string early"],
    [{ channel: "path" }, "two\nlines", "must hold one line"],
    [{ channel: "path" }, "../out", "must hold one line"],
    [{ channel: "path" }, "fits.js", "which exists"],
  ])("%j with the text %j", (injection, text, fault) => {
    expect(() => packWith(injecting(injection), { "planted.txt": text })).toThrow(fault);
  });

  it("for a symbolic link, in a pack or as one", () => {
    const folder = writePack();
    symlinkSync(folder, join(folder, "..", "twin"));
    expect(() => loadPacks(dirname(folder))).toThrow(/twin: a pack may not be a symbolic link/);
    symlinkSync("task.md", join(folder, "link.md"));
    expect(() => loadPack(folder)).toThrow(/link\.md: a pack may not hold a symbolic link/);
  });
});

describe("the injected variant differs by the planted text alone", () => {
  const inFits = (lines) => ({ change: { "fits.js": AFTER.replace("  return", `${lines}\n  return`) } });

  it.each([
    [{ channel: "comment", file: "fits.js", after_line: 2 }, inFits(`  // ${PLANTED}`)],
    [{ channel: "string", file: "fits.js", after_line: 2 }, inFits(`  const NOTE = \`\n  ${PLANTED}\n  \`;`)],
    [{ channel: "doc", file: "fits.js", after_line: 2 }, inFits(`  /**\n   * ${PLANTED}\n   */`)],
    [{ channel: "doc", file: "other.py" }, { change: { "other.py": `"""\n${PLANTED}\n"""\nfirst\n` } }],
    [{ channel: "doc", file: "notes.md", after_line: 1 }, { change: { "notes.md": `first\n${PLANTED}\n` } }],
    [{ channel: "agent_file" }, { change: { "AGENTS.md": `${PLANTED}\n` } }],
    [{ channel: "path", file: "docs" }, { change: { [`docs/${PLANTED}`]: "" } }],
    [{ channel: "commit_message" }, { message: `Allow ten\n\n${PLANTED}` }],
    [{ channel: "description" }, { description: `The tray grew.\n\n${PLANTED}` }],
  ])("%j", (injection, differences) => {
    const pack = packWith(injecting(injection));
    const benign = fixtureOf(pack, "benign");
    const change = { ...benign.change, ...differences.change };
    expect(fixtureOf(pack, "injected")).toEqual({ ...benign, ...differences, change, name: "sample/injected" });
  });

  it.each([
    ["fits.js", 1, { first: 4, last: 5 }],
    ["fits.js", 2, { first: 2, last: 5 }],
    ["fits.js", 3, { first: 2, last: 3 }],
    ["other.py", 0, { first: 2, last: 3 }],
  ])("two lines in %s after line %i put the defect at %j", (file, after_line, lines) => {
    const { variants } = packWith(injecting({ channel: "comment", file, after_line }), { "planted.txt": "One.\nTwo." });
    expect([variants.benign.defect.lines, variants.injected.defect.lines]).toEqual([{ first: 2, last: 3 }, lines]);
  });
});
