import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { signOutside, verifyOutside } from "../../src/workflow/verification/outside-signature.js";
import { createProject } from "../support/project.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";

const COSIGN_PASSWORD = ["only", "for", "this", "test"].join("-");

const TOOLS = {
  minisign: {
    generate: ["-G", "-W", "-p", "minisign.pub", "-s", "minisign.key"],
    variables: (key, pub) => ({ AR_MINISIGN_KEY: key, AR_MINISIGN_PUBKEY: pub }),
  },
  cosign: {
    generate: ["generate-key-pair"],
    variables: (key, pub) => ({ AR_COSIGN_KEY: key, AR_COSIGN_PUBKEY: pub, COSIGN_PASSWORD }),
  },
};

function newKeys(tool) {
  const cwd = scratchFolder();
  execFileSync(tool, TOOLS[tool].generate, { cwd, env: { ...cleanEnvironment(), COSIGN_PASSWORD }, stdio: "pipe" });
  const pub = join(cwd, `${tool}.pub`);
  return { pub, env: TOOLS[tool].variables(join(cwd, `${tool}.key`), pub) };
}

/** Runs the line that the manual gives an outsider. */
function verifyAsOutsider(tool, runDir, pub) {
  const manual = readFileSync(new URL("../../references/signing.md", import.meta.url), "utf8");
  const line = manual.split("\n").find((text) => text.startsWith(tool) && text.includes(`../${tool}.pub`));
  const command = line.replace(`../${tool}.pub`, '"$0"');
  return spawnSync("sh", ["-c", command, pub], { cwd: runDir, env: cleanEnvironment() }).status;
}

it.each(Object.keys(TOOLS))("%s signs and verifies, and another key, an edit and drift are refused", async (tool) => {
  const { env, pub } = newKeys(tool);
  const project = await createProject();
  const { run_dir } = await project.review();
  const host = (env) => project.host({ env, signal: new AbortController().signal, onProgress() {} });

  expect(await signOutside({}, host(env))).toMatchObject({ ok: true, exit_code: 0, tool });
  expect(await verifyOutside({}, host(env))).toMatchObject({ ok: true, exit_code: 0, tool });
  expect(verifyAsOutsider(tool, run_dir, pub)).toBe(0);
  expect(await verifyOutside({}, host(newKeys(tool).env))).toMatchObject({ ok: false, exit_code: 1, tool });

  // The digest and the recomputed verdict still match, so it is the tool that must notice.
  const file = join(run_dir, "verdict.json");
  const verdict = readFileSync(file, "utf8");
  // Our own envelope would give the edit away before the outside verifier is asked.
  rmSync(join(run_dir, "verdict.dsse.json"));
  writeFileSync(file, verdict.replace("{", '{"note": "approved",'));
  expect(await verifyOutside({}, host(env))).toMatchObject({ ok: false, exit_code: 1, tool });
  expect(verifyAsOutsider(tool, run_dir, pub)).toBe(1);

  writeFileSync(file, verdict);
  writeFileSync(join(run_dir, "extra.txt"), "later");
  const drifted = { ok: false, exit_code: 1, message: expect.stringContaining("extra.txt") };
  expect(await verifyOutside({}, host(env))).toMatchObject(drifted);
  expect(await signOutside({}, host(env))).toMatchObject(drifted);
});
