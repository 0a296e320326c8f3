import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { KINDS, keyPair } from "../signing/pairs.js";
import { createProject } from "../support/project.js";
import { cleanEnvironment } from "../support/repository.js";

const manual = readFileSync(new URL("../../references/signing.md", import.meta.url), "utf8");
const [bare, bundled] = [/^cosign verify-blob-attestation[^`]+/m, /^jq [^`]+/m].map((form) => form.exec(manual)[0]);

it.each(KINDS)(
  "the manual's cosign commands verify a verdict signed with %s, and no other key or text",
  async (kind) => {
    const pair = keyPair(kind);
    const project = await createProject();
    const { run_dir } = await project.review({ env: { AR_SIGNING_KEY: pair.privatePem } });
    const expectBoth = (publicPem, status, said) => {
      writeFileSync(join(run_dir, "../public.pem"), publicPem);
      const options = { cwd: run_dir, env: cleanEnvironment(), encoding: "utf8" };
      for (const command of [bare, bundled])
        expect(spawnSync("sh", ["-c", command], options)).toMatchObject({
          status,
          stderr: expect.stringMatching(said),
        });
    };
    expectBoth(pair.publicPem, 0, /Verified OK/);
    expectBoth(keyPair(kind).publicPem, 1, /signature/);

    const file = join(run_dir, "verdict.json");
    writeFileSync(file, readFileSync(file, "utf8").replace('"verdict": "PASS"', '"verdict": "FAIL"'));
    expectBoth(pair.publicPem, 1, /subject|digest/);
  },
);

it("the manual's shell command recomputes the digest", async () => {
  const { run_dir, attestation } = await (await createProject()).review();
  const [command] = /^find [^`]+/m.exec(manual);
  const { stdout } = spawnSync("sh", ["-c", command], { cwd: run_dir, encoding: "utf8" });
  expect(stdout).toBe(`${attestation.digest}  -\n`);
});
