import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTree } from "../../src/change/objects.js";
import { createRepository } from "../support/repository.js";
import { open, PNG, refusal } from "./open.js";

const texts = (files) => Object.fromEntries([...files].map(([path, { text }]) => [path, text]));

test("reads committed files, not the checkout's", async () => {
  const big = "line\n".repeat(100_000);
  const sample = createRepository({ "a/é.txt": "a\n", "new\nline": "n\n", big, empty: "", "logo.png": PNG });
  sample.write({ "a/é.txt": "edited\n" });
  const files = await openTree(await open(sample), "main").read([
    "big",
    "a/é.txt",
    "new\nline",
    "empty",
    "logo.png",
    "big",
  ]);
  expect(texts(files)).toEqual({ big, "a/é.txt": "a\n", "new\nline": "n\n", empty: "", "logo.png": "" });
  const blob = sample.git("rev-parse", "main:a/é.txt");
  expect(files.get("a/é.txt")).toEqual({ path: "a/é.txt", mode: "100644", blob, text: "a\n" });
});

test("follows links that stay in the tree, and omits every other string", async () => {
  const sample = createRepository({ "docs/rules.md": "rules\n", last: "z\n" });
  const links = { rules: "docs/rules.md", alias: "docs", out: "../x", absolute: "/x", loop: "loop", dangling: "no" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(sample.dir, name));
  sample.commit({});
  const odd = ["", ".", "docs", "docs/", "../x", "/last", "-h", ":last", "*", "a\0b", "alias/x\nHEAD:last", "\ud800"];
  const throughLinks = ["alias/rules.md", "alias/../../x", "alias/1 blob 5", "rules/x", `alias/${"x/".repeat(50_000)}`];
  const files = await openTree(await open(sample), "HEAD").read([
    ...Object.keys(links),
    ...odd,
    ...throughLinks,
    "last",
  ]);
  expect(texts(files)).toEqual({ rules: "rules\n", "alias/rules.md": "rules\n", last: "z\n" });
});

test("an unknown tree is refused, not taken for an empty one", async () => {
  const repo = await open(createRepository());
  await expect(openTree(repo, "nope").read(["README.md"])).rejects.toMatchObject(refusal("usage", "nope"));
  await expect(openTree(repo, "--help").blobs()).rejects.toMatchObject(refusal("usage", "not a git ref"));
});

test("lists the id at every path", async () => {
  const sample = createRepository({ "a/b\tc": "1\n", d: "2\n" });
  const expected = ["a/b\tc", "d"].map((path) => [path, sample.git("rev-parse", `HEAD:${path}`)]);
  expect([...(await openTree(await open(sample), "HEAD").blobs())]).toEqual(expected);
});

test("lists a tree once for all who name it by its id, and afresh for a branch, which moves", async () => {
  const sample = createRepository({ a: "a\n" });
  const repo = await open(sample);
  const id = sample.git("rev-parse", "main");
  expect(await openTree(repo, id).blobs()).toBe(await openTree(repo, id).blobs());
  expect(await openTree(repo, "main").paths()).toEqual(["a"]);
  sample.commit({ b: "b\n" });
  expect(await openTree(repo, "main").paths()).toEqual(["a", "b"]);
});
