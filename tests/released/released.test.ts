// Each VERSION.json here is what a release offered and wrote. It is never edited.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { report } from "../../src/index.js";
import { FORMATS } from "../../src/reports/formats.js";
import { statusesOf, triageProject } from "../triage/support.js";
import { answers } from "./answers.js";
import { capture } from "./capture.js";
import { surface } from "./surface.js";

const FOLDER = import.meta.dirname;
const ROOT = ".adversarial-review";

const releases = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".json"))
  .map((name) => ({ name, ...JSON.parse(readFileSync(join(FOLDER, name), "utf8")) }));

const goneFrom = (today, released) => released.filter((name) => !today.includes(name));

test("this version has been captured", async () => {
  if (process.env.AR_CAPTURE_RELEASE) await capture(FOLDER);
  expect(readdirSync(FOLDER)).toContain(`${manifest.version}.json`);
});

describe.each(releases)("the release in $name", (release) => {
  const { public_key: key, runs, files } = release;

  /** The project that the runs were about, as it was at the first of them. */
  async function projectWith(wanted) {
    const project = await triageProject();
    const kept = Object.entries(files).filter(([path]) => [".gitignore", ...wanted].includes(path.split("/")[0]));
    project.write(Object.fromEntries(kept.map(([path, text]) => [join(ROOT, path), text])));
    return project;
  }

  test("has no command, flag, export, policy key or tool argument that is gone", async () => {
    expect(goneFrom(await surface(), release.surface)).toEqual([]);
  });

  test("has no exit code or JSON field that is gone", async () => {
    expect(goneFrom(await answers(), release.answers)).toEqual([]);
  });

  test("wrote runs that are still authentic, and render in every format", async () => {
    const project = await projectWith(Object.keys(runs));
    onTestFinished(() => void vi.useRealTimers());
    for (const [run, verdict] of Object.entries(runs)) {
      // An acceptance expires, so the run is read on the day that it was written.
      vi.setSystemTime(JSON.parse(files[`${run}/verdict.json`]).as_of);
      expect(await project.verify({ run, key })).toMatchObject({ verdict, ok: verdict === "PASS" });
      for (const format of Object.keys(FORMATS)) {
        expect(await report(project.host({ run, format }))).toMatchObject({ verdict });
      }
    }
  });

  test("wrote a confirmed finding that a new review inherits, in a verdict with no field gone", async () => {
    const [failed] = Object.keys(runs);
    const result = await (await projectWith([failed])).review();

    expect([result.verdict, statusesOf(result)["security-1"]]).toEqual(["FAIL", "confirmed"]);
    const fields = Object.keys(JSON.parse(files[`${failed}/verdict.json`]));
    expect(Object.keys(result)).toEqual(expect.arrayContaining(fields));
  });
});
