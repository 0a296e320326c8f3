// Proofs that are not run. Those that are need a sandbox, and are in tests/real.
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it } from "vitest";
import { whyForbidden } from "../../src/workflow/proofs/lab.js";
import { createProject, finding, REFUND, raises, readRecord } from "../support/project.js";

it.each([
  ["at a terminal with a key", undefined, { AR_API_KEY: "k" }, false, null],
  ["in CI with no key", undefined, { CI: "true", AR_API_KEY: "" }, false, null],
  ["in CI with a router key", undefined, { CI: "true", OPENROUTER_API_KEY: "k" }, false, /holds keys/],
  ["in CI with a signing key", undefined, { CI: "true", AR_SIGNING_KEY: "k" }, false, /holds keys/],
  ["in CI with a GitHub token", undefined, { CI: "true", GH_TOKEN: "k" }, false, /holds keys/],
  ["in CI with a GitLab token", undefined, { CI: "true", GITLAB_TOKEN: "k" }, false, /holds keys/],
  ["in a job that runs no gate command", undefined, { CI: "true" }, true, /none of the change's code/],
  ["in such a job, turned on", true, { CI: "true", AR_API_KEY: "k" }, true, null],
  ["turned off", false, {}, false, /turns proofs off/],
])("whether proofs may run %s", (_, enabled, env, runsNoCode, why) => {
  const matter = { policy: { proofs: { enabled } }, host: { env } };
  expect(whyForbidden(matter, runsNoCode)).toEqual(why && expect.stringMatching(why));
});

async function skippedIn(file, review) {
  const project = await createProject({
    policy: { proofs: {} },
    change: { [file]: REFUND },
    script: raises("correctness", finding({ file })),
  });
  const result = await review(project);
  expect(project.requests.filter(({ phase }) => phase.startsWith("proof"))).toEqual([]);
  expect(result).toMatchObject({ verdict: "BLOCKED", findings: [{ status: "open" }] });
  const { why } = readRecord(result, "proofs/_skipped.json");
  expect(JSON.stringify(result)).toContain(JSON.stringify(why).slice(1, -1));
  return why;
}

it("with a sandbox that does not work, no test is paid for and the verdict says why", async () => {
  const why = await skippedIn("refund.js", (project) => {
    const folder = join(project.env.HOME, "bin");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "bwrap"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
    return project.review({ env: { PATH: folder + delimiter + project.env.PATH } });
  });
  expect(why).toMatch(/sandbox/);
});

it("no test is paid for in a language that has no runner", async () => {
  expect(await skippedIn("refund.rb", (project) => project.review())).toContain("No runner can test refund.rb.");
});

it("a job that takes in gate records runs no proof, even with no key", async () => {
  const why = await skippedIn("refund.js", async ({ cli, env }) => {
    const flags = ["--gate-records", join(env.HOME, "records"), "--gate-jobs", "success", "--json"];
    return JSON.parse((await cli(["ci", "review", ...flags])).stdout);
  });
  expect(why).toContain("runs none of the change's code");
});
