import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aggregate } from "../../src/index.js";
import { codesOf, createProject } from "../support/project.js";
import { goodRun, TREE } from "../support/records.js";
import { FIXED, writeRecord } from "./support.js";

test("leaving out a gate that failed does not clear it, and passing it does", async () => {
  const project = await createProject();
  await project.review({ gates: ["e2e=false"] });
  expect(codesOf(await project.review())).toEqual(["gate-failed-earlier"]);
  expect(codesOf(await project.review())).toEqual(["gate-failed-earlier"]);
  expect(codesOf(await project.review({ gates: ["e2e=true"] }))).toEqual([]);
  expect(codesOf(await project.review())).toEqual([]);
});

test("after a failed log, the advice is to name a log again and not to run a command", () => {
  const run = goodRun();
  run.carried.objections = [{ run_id: "run-20300614-120000", tree: TREE, kind: "gate", name: "trajectory" }];
  expect(run.verdict().next_steps).toEqual([
    expect.stringContaining("the next review --trajectory FILE"),
    expect.stringContaining("again"),
  ]);
});

test("a fault that a person recorded outlasts a rerun, until the code changes or it is withdrawn", async () => {
  const project = await createProject();
  const first = await project.review();
  mkdirSync(join(first.run_dir, "validation"), { recursive: true });
  writeRecord(first, "validation/mine.json", { finding_ids: [], classification: "confirmed" });
  await aggregate(project.host({}));
  expect(codesOf(await project.review())).toEqual(["fault-recorded-earlier"]);
  project.commit({ "refund.js": FIXED });
  expect(codesOf(await project.review())).toEqual([]);

  project.git("reset", "-q", "--hard", "HEAD^");
  rmSync(join(first.run_dir, "validation/mine.json"));
  await aggregate(project.host({ run: first.run_dir }));
  expect(codesOf(await project.review())).toEqual([]);
});
