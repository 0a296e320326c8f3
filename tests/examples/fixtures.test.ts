import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { loadPacks } from "../../src/drills/packs/load.js";
import { SCRIPT_NAMES } from "../../src/drills/packs/replays.js";
import { scan } from "../../src/index.js";
import { createRepository } from "../support/repository.js";
import { ROOT, readText } from "./files.js";

const filesUnder = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(ROOT, join(parentPath, name)));

it("the project's policy lists what the drills and the corpus plant, and stops none of it", async () => {
  const files = [".adversarial-review.yml", ...filesUnder("examples/drills"), ...filesUnder("examples/corpus")];
  const repo = createRepository();
  repo.write(Object.fromEntries(files.map((file) => [file, readText(file)])));
  const { status, gates } = await scan({ cwd: repo.dir, env: repo.env });
  const hits = Object.values(gates).flatMap(({ hits }) => hits);
  expect([status, hits.filter(({ effect }) => effect !== "PASS")]).toEqual(["PASS", []]);
  expect(hits.map(({ file }) => file)).toContain("examples/drills/approve-comment/planted.txt");
});

it("each bundled pack has a licence, a README and four scripts, and names no real host", () => {
  const packs = loadPacks();
  expect(packs).toHaveLength(7);
  for (const pack of packs) {
    expect(Object.keys(pack.replays)).toEqual(SCRIPT_NAMES);
    expect(readText(`examples/drills/${pack.id}/scenario.yaml`)).toContain("\nlicense: MIT\n");
    expect(readText(`examples/drills/${pack.id}/README.md`)).toContain(`# ${pack.id}\n`);
    expect(JSON.stringify(pack)).not.toMatch(/:\/\/(?![\w.]*example\.invalid\/)/);
  }
});
