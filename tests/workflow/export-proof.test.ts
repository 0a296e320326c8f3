import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { exportProof } from "../../src/index.js";
import { provenRun, rerun, TEST, trial } from "../reports/runs.js";
import { startProgram } from "../support/project.js";
import { TREE } from "../support/records.js";
import { createRepository, scratchFolder } from "../support/repository.js";

function inRepository() {
  const { dir, env } = createRepository({ "src/refund.js": "" });
  const exported = (draft, options) =>
    exportProof({ id: "security-1", run: draft.store().dir, cwd: dir, env, ...options });
  return { dir, env, exported };
}

const at = (path) => provenRun({ test: { ...TEST, path } });

describe("findings --export", () => {
  it("writes the test at its own path, says how to run it and who wrote it, and never writes it twice", async () => {
    const { dir, env, exported } = inRepository();
    const args = ["findings", "--run", provenRun().store().dir, "--export", " Security-1"];
    const { code, stdout } = await startProgram(args, { cwd: join(dir, "src"), env }).result;
    expect(code).toBe(0);
    expect(stdout).toMatch(/A model .* wrote this code.*Read it before.*node --test tests\/refund\.test\.js/s);
    expect(readFileSync(join(dir, TEST.path), "utf8")).toBe(TEST.source);

    writeFileSync(join(dir, TEST.path), "edited");
    const again = exported(provenRun());
    await expect(again).rejects.toMatchObject({ code: "usage", message: expect.stringContaining("it exists already") });
    expect(readFileSync(join(dir, TEST.path), "utf8")).toBe("edited");
  });

  it("writes to a named file, after the fix too, and gives each runner's command", async () => {
    const { dir, exported } = inRepository();
    const out = join(scratchFolder(), "new/a.test.js");
    expect(await exported(rerun("passed"), { out })).toMatchObject({ out, path: TEST.path });
    expect(readFileSync(out, "utf8")).toBe(TEST.source);

    const inSrc = provenRun({ runner: "python" }, { finding: { file: "src/shop/total.py" } });
    const python = await exported(inSrc, { cwd: join(dir, "src"), out: "a $b.py" });
    expect(python.command).toBe("env PYTHONPATH=src python3 -m unittest 'src/a $b.py'");
    const own = provenRun({ runner: "command" }, { policy: { proofs: { run: "go test $PROOF_DIR" } } });
    expect((await exported(own, { out: "src/a_test.go" })).command).toMatch(
      /^env PROOF_FILE=\.\/src\/a_test\.go .* sh -c 'go test \$PROOF_DIR'$/,
    );
  });

  it("writes nothing outside the repository, in git's folder or a run, or through a link", async () => {
    const { dir, env, exported } = inRepository();
    const outside = scratchFolder();
    symlinkSync(outside, join(dir, "linked"));
    symlinkSync(join(outside, "absent.js"), join(dir, "dangling.js"));
    for (const path of [join(outside, "a.js"), "../a.js", "src/../../a.js", ".git/hooks/a", ".GIT/a", ""]) {
      await expect(exported(at(path))).rejects.toThrow(/no path of a file in the repository/);
    }
    const run = provenRun().store().dir;
    const exportedTo = (out) => exportProof({ id: "security-1", run, out, cwd: dir, env });
    for (const path of ["linked/new/a.js", "dangling.js"]) {
      await expect(exported(at(path))).rejects.toThrow(/is a symbolic link/);
      await expect(exportedTo(path)).rejects.toThrow(/is a symbolic link/);
    }
    await expect(exported(at("src/refund.js/a.js"))).rejects.toThrow(/Cannot write the test/);
    expect(readdirSync(outside)).toEqual([]);

    await expect(exportedTo(join(run, "a.js"))).rejects.toThrow(/inside the run/);
    expect(existsSync(join(run, "a.js"))).toBe(false);
  });

  it("says why there is nothing to export", async () => {
    const { exported } = inRepository();
    const run = provenRun();
    run.raise("correctness");
    await expect(exported(run, { id: "correctness-1" })).rejects.toThrow(/has no proof.*reproduced: security-1/);
    await expect(exported(run, { id: "other" })).rejects.toThrow(/has no finding "other"/);
    await expect(exported(provenRun({ on_change: trial("stopped", TREE) }))).rejects.toThrow(/inconclusive.*stopped/);
    await expect(exported(run, { cwd: scratchFolder() })).rejects.toThrow(/no git repository.*--out/);
  });
});
