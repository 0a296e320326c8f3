import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { chooseSetting } from "../../../src/drills/eval/choose.js";
import { evaluationDocument } from "../../../src/drills/eval/document.js";
import { evaluate } from "../../../src/drills/eval/evaluate.js";
import { scriptedReview } from "../../../src/drills/scripted-router.js";
import { renderTerminal } from "../../../src/reports/terminal.js";
import { createProject, finding, raises } from "../../support/project.js";
import { cleanEnvironment, scratchFolder } from "../../support/repository.js";
import { PAIR } from "./pair.js";

/** Evaluates a corpus that holds the same pair under each name. */
function evaluator(...names) {
  const cwd = scratchFolder();
  for (const name of names) writeFileSync(join(cwd, `${name}.yaml`), stringify(PAIR));
  const host = { cwd, env: cleanEnvironment(), signal: new AbortController().signal, onProgress() {} };
  return async (mode, ...ids) => evaluate(await chooseSetting({ corpus: ".", ids }, host), mode, host);
}

const shown = (evaluation) => renderTerminal(evaluationDocument(evaluation), { colour: false });

test("scripted seats find a defect, miss one, and raise a false alarm that triage dismisses", async () => {
  const evaluation = await evaluator("a", "b")({ mode: "scripted" });
  expect(evaluation.cases).toMatchObject([
    { verdict: "BLOCKED", findings: [{ role: "correctness", file: "limit.js", fate: "open", labels: [0] }] },
    { verdict: "PASS", findings: [] },
    { verdict: "PASS", findings: [] },
    { verdict: "PASS", findings: [{ fate: "dismissed", labels: [] }] },
  ]);
  expect(shown(evaluation)).toContain("says nothing about any model");
  expect(shown(evaluation)).toMatch(/Sound changes blocked +1 of 2 \(9–91%\) +0 of 2 \(0–66%\)/);
});

test("a folder holds no label, its map lies beside it, and a case that waits is in no score", async () => {
  const run = evaluator("boundary");
  const mode = { mode: "folder", dir: join(scratchFolder(), "replies") };
  await run(mode, "boundary/defective");
  const { folder } = await run(mode, "boundary/sound");
  const readMap = () => Object.entries(JSON.parse(readFileSync(folder.map, "utf8")));

  expect(readdirSync(mode.dir).sort()).toEqual(
    readMap()
      .map(([name]) => name)
      .sort(),
  );
  expect(readMap().filter(([, { waiting, group }]) => waiting && group === "boundary")).toHaveLength(8);
  for (const [name, entry] of readMap()) {
    expect(name + readFileSync(join(mode.dir, name), "utf8")).not.toMatch(
      /boundary\/|defective|at the limit is refused/,
    );
    if (entry.case !== "boundary/sound") continue;
    writeFileSync(join(mode.dir, name.replace(".txt", ".reply")), JSON.stringify(scriptedReview()));
  }

  const partial = await run(mode);
  expect(partial).toMatchObject({ complete: false, counts: { complete: 1, waiting: 1 }, folder: { waiting: 4 } });
  expect(partial.scores.panel.after_triage).toMatchObject({ stopped: { of: 0 }, false_blocks: { count: 0, of: 1 } });
  expect(shown(partial)).toMatch(/^EVAL INCOMPLETE: 1 of 2 cases scored.*Panel \(partial\)/s);
  expect(readMap().filter(([, { waiting }]) => waiting)).toHaveLength(4);
});

test("history is planned for nothing, unscored under too low a cap, and reviewed without its authors' family", async () => {
  const project = await createProject({ script: raises("correctness", finding()) });
  const args = ["eval", "--history", "1", "--history-from", "feature", "--dev-providers", "deepseek"];

  const [planned, capped] = await Promise.all([
    project.cli([...args, "--json"]),
    project.cli([...args, "--live", "--max-cost", "0.000001"]),
  ]);
  const plan = JSON.parse(planned.stdout);
  expect(plan).toMatchObject({ mode: "plan", cases: 1, calls: 4 });
  expect(plan.worst_case_usd).toBeGreaterThan(0);
  expect(capped.code).toBe(2);
  expect(capped.stdout).toMatch(/^EVAL INCOMPLETE: 0 of 1 case scored.*cannot cover another call/s);
  expect(project.requests).toEqual([]);

  const { code, stdout, stderr } = await project.cli([...args, "--live", "--json"]);
  const { scores } = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(stderr).toContain("4 calls, at most $");
  expect(scores.panel.after_triage.false_blocks).toMatchObject({ count: 1, of: 1 });
  expect(scores.panel.cost_usd).toBeGreaterThan(0);
  expect(project.requests.map(({ model }) => model).join()).not.toMatch(/anthropic|deepseek/);
});
