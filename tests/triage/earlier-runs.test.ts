import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aggregate, panel } from "../../src/index.js";
import { scratchFolder } from "../support/repository.js";
import { caveatsOf } from "../workflow/support.js";
import {
  bug,
  callsFixed,
  editRecord,
  FIXED,
  inDays,
  lenient,
  reviewed,
  silent,
  statusesOf,
  triageProject,
} from "./support.js";

const reviewCount = ({ sent }) => sent.filter(({ phase }) => phase === "panel").length;

const TAMPERINGS = {
  "its verdict was edited": (run) => editRecord(run, "verdict.json", (verdict) => ({ ...verdict, reasons: ["None."] })),
  "its report was emptied": (run) => editRecord(run, "panel/security.json", (report) => ({ ...report, findings: [] })),
  "its reports and calls were deleted": (run) => rmSync(join(run.run_dir, "panel"), { recursive: true }),
  "it was aggregated without them": ({ run_dir }, project) => {
    rmSync(join(run_dir, "panel"), { recursive: true });
    return aggregate(project.host({ run: run_dir }));
  },
  "its run.json was deleted": (run) => rmSync(join(run.run_dir, "run.json")),
  "its signature was deleted": (run) => rmSync(join(run.run_dir, "verdict.dsse.json")),
};

test("an earlier run that was altered gives its finding but no review or decision, and that is said", async () => {
  const { project, first } = await reviewed(bug(), { policy: { triage: "manual", rebuttal_policy: "critical" } });
  await project.triage("accept", { expires: inDays(7) });
  for (const [what, tamper] of Object.entries(TAMPERINGS)) {
    const root = scratchFolder();
    const run_dir = join(root, first.run_id);
    cpSync(first.run_dir, run_dir, { recursive: true });
    await tamper({ run_dir }, project);
    const second = await project.again(silent, { env: { AR_RUN_DIR: root } });

    expect([second.verdict, reviewCount(second), statusesOf(second)], what).toEqual([
      "BLOCKED",
      4,
      { "security-1": "open" },
    ]);
    expect(second.notes.join("\n"), what).toContain(first.run_id);
  }
});

test("without a key, a rerun is no second chance, and a fix still passes", async () => {
  const project = await triageProject();
  const inCi = { range: "main", env: { CI: "true" } };
  expect((await project.again(bug(), inCi)).signed_by).toBeNull();
  expect(statusesOf(await project.again(lenient, inCi))).toEqual({ "security-1": "open" });
  project.commit({ "refund.js": FIXED });
  expect((await project.again(callsFixed(), inCi)).verdict).toBe("PASS");
});

test("what a step adds to an old run is taken in, and a deleted run is a caveat only if it was not", async () => {
  const { project, first } = await reviewed(silent);
  const second = await project.again();
  project.script = bug();
  await panel.run(project.host({ run: first.run_id, force: true }));
  const third = await project.again();
  expect(statusesOf(third)).toEqual({ "security-1": "open" });

  rmSync(first.run_dir, { recursive: true });
  const fourth = await project.again();
  expect(fourth.verdict).toBe("BLOCKED");
  expect(caveatsOf(fourth)).not.toContain("earlier-run-missing");

  for (const { run_dir } of [second, third, fourth]) rmSync(run_dir, { recursive: true });
  expect(caveatsOf(await project.again())).toContain("earlier-run-missing");
});

test("the status of an older run says how to name it in the next steps", async () => {
  const { project, first } = await reviewed();
  await project.again(bug());

  expect((await project.status({ run: first.run_id })).next_steps[0]).toContain(`--run ${first.run_id}`);
  expect((await project.status()).next_steps.join()).not.toContain("--run");
});
