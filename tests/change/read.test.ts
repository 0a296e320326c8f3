import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_FILE_BYTES, MAX_FILES, MAX_TEXT_BYTES, MAX_TEXT_LINES } from "../../src/change/limits.js";
import { scratchFolder } from "../support/repository.js";
import { changeOf, onFeature, PNG, refusal } from "./open.js";

const hunk = (old_start, old_lines, new_start, new_lines) => ({ old_start, old_lines, new_start, new_lines });
const latin1 = (text) => Buffer.from(text, "latin1");
const filesOf = async (sample) => Object.fromEntries((await changeOf(sample)).files.map((file) => [file.path, file]));

/** A commit on `parent` that holds these blobs and nothing else. Writing no files keeps large cases quick. */
function commitOf(sample, parent, entries) {
  const input = entries.map(([name, blob]) => `100644 blob ${blob}\t${name}\n`).join("");
  const tree = execFileSync("git", ["mktree"], { cwd: sample.dir, env: sample.env, input }).toString().trim();
  return sample.git("commit-tree", "-p", parent, "-m", "Change", tree);
}

const blobOf = ({ dir, env }, input) =>
  execFileSync("git", ["hash-object", "-w", "--stdin"], { cwd: dir, env, input }).toString().trim();

const copies = (length, blob) => Array.from({ length }, (_, n) => [n, blob]);

test("every name is one file, under its real path", async () => {
  const names = [
    "Ávila/pay.ts",
    "a b/my file.ts",
    'q"uo\\te',
    "line\nbreak",
    "tab\t",
    "-rf",
    ":(top)x",
    "*",
    "README.md",
  ];
  const sample = onFeature(Object.fromEntries(names.map((name) => [name, "same\nold\n"])));
  sample.write(Object.fromEntries(names.map((name) => [name, `same\n${JSON.stringify(name)}\n`])));
  const files = await filesOf(sample);
  expect(Object.keys(files).sort()).toEqual(names.sort());
  for (const name of names) {
    const after = { text: `same\n${JSON.stringify(name)}\n` };
    expect(files[name]).toMatchObject({ status: "modified", content: "text", after, hunks: [hunk(2, 1, 2, 1)] });
  }
});

test("lines end at a line feed and nowhere else", async () => {
  const sample = onFeature({
    crlf: "a\r\nb\r\nc\r\n",
    open: "a\nb",
    cr: "a\rb\u2028c\nd\n",
    latin: latin1("\xe9\nb\n"),
  });
  sample.write({ crlf: "a\r\nB\r\nc\r\n", open: "a\nB", cr: "a\rb\u2028c\nD\n", latin: latin1("\xe9\nB\n") });
  const files = await filesOf(sample);
  for (const file of Object.values(files)) expect(file.hunks).toEqual([hunk(2, 1, 2, 1)]);
  expect(files.crlf.after.text).toBe("a\r\nB\r\nc\r\n");
  const blob = sample.git("hash-object", "latin");
  expect(files.latin).toMatchObject({ content: "text", after: { text: "\ufffd\nB\n", blob } });
});

test("applying the hunks to the old text gives the new text", async () => {
  const line = fc.constantFrom(
    "a",
    "b",
    "",
    "c\r",
    "+",
    "-",
    "@@ -1 +1 @@",
    "x\r@@ -9 +9 @@",
    "diff --git a/0 b/0",
    "\\",
  );
  const text = fc.array(line, { maxLength: 12 }).map((lines) => lines.join("\n"));
  const pairs = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 150 }).filter(([old, now]) => old !== now);
  const side = (at) => Object.fromEntries(pairs.map((pair, n) => [`f${n}`, pair[at]]));
  const sample = onFeature(side(0));
  sample.write(side(1));
  const { files } = await changeOf(sample);
  expect(files).toHaveLength(pairs.length);
  for (const { before, after, hunks } of files) {
    const [lines, wanted] = [before, after].map((version) => version.text.match(/[^\n]*\n|[^\n]+/g) ?? []);
    for (const { old_start, old_lines, new_start, new_lines } of hunks.toReversed()) {
      lines.splice(old_start - 1, old_lines, ...wanted.slice(new_start - 1, new_start - 1 + new_lines));
    }
    expect(lines).toEqual(wanted);
  }
});

test("describes additions, deletions, renames, modes, links and type changes", async () => {
  const long = "1\n2\n3\n4\n5\n6\n7\n8\n";
  const sample = onFeature({ gone: "x\ny\n", old: long, tool: "t\n", relinked: "tool", gaps: "a\nb\nc\n" });
  sample.write({
    gone: null,
    old: null,
    new: `${long}9\n`,
    added: "p\nq",
    empty: "",
    relinked: null,
    gaps: "b\nc\nd\n",
  });
  chmodSync(join(sample.dir, "tool"), 0o755);
  symlinkSync("tool", join(sample.dir, "relinked"));
  symlinkSync("../outside", join(sample.dir, "link.png"));
  expect(await filesOf(sample)).toMatchObject({
    added: { status: "added", before: null, hunks: [hunk(1, 0, 1, 2)] },
    empty: { status: "added", content: "text", hunks: [] },
    gone: { status: "deleted", content: "text", before: { text: "x\ny\n" }, after: null, hunks: [hunk(1, 2, 1, 0)] },
    gaps: { hunks: [hunk(1, 1, 1, 0), hunk(4, 0, 3, 1)] },
    new: { status: "renamed", before: { path: "old" }, hunks: [hunk(9, 0, 9, 1)] },
    tool: { status: "modified", before: { mode: "100644" }, after: { mode: "100755" }, hunks: [] },
    relinked: { status: "modified", after: { mode: "120000", text: "tool" }, hunks: [hunk(1, 1, 1, 1)] },
    "link.png": { content: "text", after: { text: "../outside" } },
  });
});

test("only a file of a known binary type that cannot run is binary", async () => {
  const distinct = (name) => Buffer.concat([PNG, Buffer.from(name)]);
  const sample = onFeature({ "was.bin": distinct("1"), "removed.so": distinct("2"), "now.png": "text\n" });
  const kinds = {
    "source.ts": ["let a;\n", "text"],
    "data.tar.gz": [gzipSync("data"), "binary"],
    "LOGO.PNG": [PNG, "binary"],
    "script.png": ["run();\n", "text"],
    "small.pdf": [latin1("%PDF-1.4\n%\xe2\xe3\n"), "binary"],
    "nul.js": [`/*\0*/${"run();\n".repeat(30)}`, "text"],
    "nuls.js": ["/*\0\0\0*/run();\n", "opaque"],
    "wide.ps1": [Buffer.from("\ufeffrun\n", "utf16le"), "opaque"],
    png: [PNG, "opaque"],
    "runs.png": [PNG, "opaque"],
    ...Object.fromEntries(
      ["so", "DLL", "node", "wasm", "class", "pyc", "exe"].map((end) => [`a.${end}`, [PNG, "opaque"]]),
    ),
    "was.bin": ["one\ntwo\n", "text"],
    "now.png": [PNG, "binary"],
    "removed.so": [null, "binary"],
  };
  const column = (at) => Object.fromEntries(Object.entries(kinds).map(([path, row]) => [path, row[at]]));
  sample.write(column(0));
  chmodSync(join(sample.dir, "runs.png"), 0o755);
  const files = await filesOf(sample);
  expect(Object.fromEntries(Object.values(files).map(({ path, content }) => [path, content]))).toEqual(column(1));
  expect(files["was.bin"]).toMatchObject({ before: { text: "" }, hunks: [hunk(1, 0, 1, 2)] });
  expect(files["now.png"]).toMatchObject({ before: { text: "text\n" }, after: { text: "" }, hunks: [] });
  expect(files["small.pdf"]).toMatchObject({ after: { text: "" }, hunks: [] });
});

test("a submodule's move is listed though every setting says to ignore it", async () => {
  const sample = onFeature({ ".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\nignore = all\n' });
  sample.git("config", "diff.ignoreSubmodules", "all");
  for (const digit of ["1", "2"]) {
    sample.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},lib`);
    sample.git("update-ref", "HEAD", sample.git("commit-tree", "-p", "HEAD", "-m", "Move", sample.git("write-tree")));
  }
  expect((await changeOf(sample, "HEAD~1")).files).toMatchObject([
    { path: "lib", content: "submodule", before: { blob: "1".repeat(40) }, after: { blob: "2".repeat(40) }, hunks: [] },
  ]);
});

test("lists the change's own commits, oldest first", async () => {
  const sample = onFeature();
  const message = "Add é\n\ncommit 123\nSigned-off-by: Dana";
  const ids = [sample.commit({ a: "1\n" }, message), sample.commit({ a: "2\n" }, "Second")];
  const dana = "Dana <dana@example.invalid>";
  expect((await changeOf(sample)).commits).toEqual([
    { id: ids[0], author: dana, committer: dana, message },
    { id: ids[1], author: dana, committer: dana, message: "Second" },
  ]);
});

test("an empty diff blocks, even with commits in it", async () => {
  const sample = onFeature();
  await expect(changeOf(sample)).rejects.toMatchObject(refusal("blocked", "nothing to review"));
  sample.commit({ a: "1\n" });
  sample.commit({ a: null });
  await expect(changeOf(sample, "main")).rejects.toMatchObject(refusal("blocked", "nothing to review"));
});

test("301 files and 25,000 lines are read whole, by as many processes as one file", async () => {
  const sample = onFeature();
  const [old, marked] = ["old", "marker"].map((last) => blobOf(sample, `${"line\n".repeat(83)}${last}\n`));
  const base = commitOf(sample, "main", copies(301, old));
  const bin = scratchFolder();
  const script = `#!/bin/sh\necho >> '${bin}/calls'\nPATH='${sample.env.PATH}' exec git "$@"\n`;
  writeFileSync(join(bin, "git"), script, { mode: 0o755 });
  const read = async (count) => {
    const head = commitOf(sample, base, [...copies(count, marked), ...copies(301, old).slice(count)]);
    writeFileSync(join(bin, "calls"), "");
    const change = await changeOf(sample, `${base}...${head}`, { PATH: bin });
    return { change, calls: readFileSync(join(bin, "calls")).length };
  };
  const [small, large] = [await read(1), await read(301)];
  expect(large.calls).toBe(small.calls);
  expect(large.change.files).toHaveLength(301);
  const last = { after: { text: `${"line\n".repeat(83)}marker\n` }, hunks: [hunk(84, 1, 84, 1)] };
  expect(large.change.files.at(-1)).toMatchObject(last);
});

test("past the size limit an asset is listed, a deletion is allowed, and anything else blocks", async () => {
  const sample = onFeature();
  const blob = blobOf(sample, Buffer.alloc(MAX_FILE_BYTES + 1));
  const asset = commitOf(sample, "main", [["film.mp4", blob]]);
  const renamed = commitOf(sample, asset, [["dump.sql", blob]]);
  const changeIn = (commit) => changeOf(sample, `${commit}^...${commit}`);
  expect((await changeIn(asset)).files).toMatchObject([{ path: "README.md" }, { content: "binary" }]);
  await expect(changeIn(renamed)).rejects.toMatchObject(refusal("blocked", '"dump.sql" is over 32 MiB'));
  const { files } = await changeIn(commitOf(sample, renamed, []));
  expect(files).toMatchObject([{ status: "deleted", content: "binary" }]);
});

test("too many files block", async () => {
  const sample = onFeature();
  const head = commitOf(sample, "main", copies(MAX_FILES + 1, blobOf(sample, "a")));
  await expect(changeOf(sample, `main...${head}`)).rejects.toMatchObject(refusal("blocked", "limit is 20000"));
});

test.each([
  ["lines", "\n".repeat(MAX_TEXT_LINES / 128), "more than 4000000 lines"],
  ["bytes", "a".repeat(MAX_TEXT_BYTES / 128), "more than 128 MiB of text"],
])("text is read up to its limit in %s, in which every copy of a file counts", async (_, text, fact) => {
  const sample = onFeature();
  const blob = blobOf(sample, text);
  const withCopies = (count) => changeOf(sample, `main...${commitOf(sample, "main", copies(count, blob))}`);
  expect((await withCopies(127)).files.filter(({ after }) => after)).toHaveLength(127);
  await expect(withCopies(129)).rejects.toMatchObject(refusal("blocked", fact));
});

test("a missing object blocks", async () => {
  const sample = onFeature();
  sample.commit({ a: "lost\n" });
  const blob = sample.git("rev-parse", "HEAD:a");
  rmSync(join(sample.dir, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  await expect(changeOf(sample, "main")).rejects.toMatchObject(refusal("blocked", blob));
});

test.runIf(process.platform === "linux")(
  "a name that is not UTF-8 is read, unless another reads the same",
  async () => {
    const sample = onFeature();
    writeFileSync(latin1(join(sample.dir, "caf\xe9")), "one\n");
    expect((await changeOf(sample)).files).toMatchObject([{ path: "caf\ufffd", after: { text: "one\n" } }]);
    writeFileSync(latin1(join(sample.dir, "caf\xe8")), "two\n");
    await expect(changeOf(sample)).rejects.toMatchObject(refusal("blocked", "Rename one"));
  },
);
