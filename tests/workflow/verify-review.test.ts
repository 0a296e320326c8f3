import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { checkDigest, triage, verifyOutside } from "../../src/index.js";
import { keyPair } from "../signing/pairs.js";
import { createProject, finding, POLICY, REFUND, raises } from "../support/project.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";

const outcomeOf = (verification) => verification.then(({ status, exit_code }) => `${status} ${exit_code}`);

describe("verifying a review in its repository", () => {
  it("holds for the same content, committed or squashed, and for no other", async () => {
    const project = await createProject();
    const outcome = (options) => outcomeOf(project.verify(options));
    project.write({ "late.js": "export {};\n" });
    const { run_id } = await project.review();
    expect([await outcome(), await outcome({ commit: "HEAD" })]).toEqual(["verified 0", "other_code 1"]);

    project.commit({});
    project.git("switch", "-q", "main");
    project.git("merge", "--squash", "feature");
    project.commit({});
    expect([await outcome(), await outcome({ commit: "main" })]).toEqual(["verified 0", "verified 0"]);

    project.commit({ "refund.js": "throw new Error();\n" });
    expect(await outcome()).toBe("moved 2");
    expect(await outcome({ commit: "main", anyVerdict: true })).toBe("other_code 1");
    expect(await outcome({ run: run_id })).toBe("verified 0");
    for (const check of [checkDigest, verifyOutside])
      await expect(check(project.host({}))).rejects.toThrow("The code has changed");
    expect(await checkDigest(project.host({ run: run_id }))).toMatchObject({ intact: true });
  });

  it("finds a commit's run, and refuses one whose base left commits unreviewed", async () => {
    const project = await createProject();
    const first = await project.review();
    project.commit({ "late.js": "export {};\n" });
    await project.review({ range: "HEAD~1" });
    expect(await project.verify({ commit: "HEAD~1" })).toMatchObject({ status: "verified", run_dir: first.run_dir });
    expect(await project.verify({ commit: "HEAD" })).toMatchObject({
      status: "other_code",
      message: expect.stringContaining("is not in the history of main"),
    });
    expect(await outcomeOf(project.verify({ commit: "HEAD", base: "HEAD~1" }))).toBe("verified 0");
    await expect(project.verify({ commit: "absent" })).rejects.toThrow('no branch, tag or commit "absent"');
    project.git("branch", "-m", "main", "trunk");
    await expect(project.verify({ commit: "HEAD" })).rejects.toThrow("Name the branch to merge into with --base");
  });

  it("refuses the same tree once it would undo what the base has gained since", async () => {
    const project = await createProject();
    const outcome = () => outcomeOf(project.verify({ commit: "feature" }));
    await project.review();
    project.git("switch", "-q", "main");
    project.git("merge", "-q", "feature");
    project.commit({ "refund.js": "checkPermission();\n" });
    expect(await outcome()).toBe("verified 0");
    project.git("switch", "-q", "feature");
    project.git("merge", "-q", "--no-ff", "--strategy", "ours", "main");
    expect(await outcome()).toBe("other_code 1");
  });

  it("says what to fetch where a shallow clone hides what a merge would undo", async () => {
    const project = await createProject();
    const { run_dir } = await project.review();
    const cwd = join(scratchFolder(), "clone");
    project.git("clone", "-q", "--depth", "1", "--branch", "feature", `file://${project.dir}`, cwd);
    project.git("-C", cwd, "fetch", "-q", "origin", "main:refs/remotes/origin/main");
    const verifying = () => project.verify({ cwd, run: run_dir, commit: "HEAD", base: "origin/main" });
    await expect(verifying()).rejects.toThrow("git fetch --unshallow");
    project.git("-C", cwd, "fetch", "-q", "--unshallow");
    expect(await outcomeOf(verifying())).toBe("verified 0");
  });

  it("refuses a removal that the review never saw, once the branch's own first commit is in the base", async () => {
    const project = await createProject({ change: { "guard.js": "checkPermission();\n" } });
    project.commit({ "guard.js": null, "refund.js": REFUND });
    await project.review();
    project.git("branch", "-f", "main", "HEAD~1");
    expect(await project.verify({ commit: "HEAD" })).toMatchObject({
      status: "other_code",
      message: expect.stringContaining('would change "guard.js"'),
    });
  });

  it("holds after a rebase onto a squash of the branch's own first commit", async () => {
    const project = await createProject();
    project.commit({ "late.js": "export {};\n" });
    await project.review();
    project.git("switch", "-q", "main");
    project.commit({ "refund.js": REFUND });
    project.git("rebase", "-q", "main", "feature");
    expect(await outcomeOf(project.verify({ commit: "HEAD" }))).toBe("verified 0");
  });

  it("compares a range with the checkout in a clone that lacks its head", async () => {
    const project = await createProject();
    await project.review({ range: "main...feature" });
    project.git("switch", "-q", "main");
    project.commit({ "refund.js": REFUND });
    const cwd = join(scratchFolder(), "clone");
    project.git("clone", "-q", "--single-branch", `file://${project.dir}`, cwd);
    cpSync(join(project.dir, ".adversarial-review"), join(cwd, ".adversarial-review"), { recursive: true });
    expect(await outcomeOf(project.verify({ cwd }))).toBe("verified 0");
    project.git("-C", cwd, "switch", "-q", "--detach", "HEAD~1");
    expect(await outcomeOf(project.verify({ cwd }))).toBe("moved 2");
  });

  it("holds when the verdict of an earlier run, whose finding it settled, is computed again", async () => {
    const project = await createProject({ script: raises("security", finding()) });
    const { run_id } = await project.review();
    await project.review();
    const expires = new Date(Date.now() + 10 * 86_400_000).toISOString().slice(0, 10);
    await triage(project.host({ decision: "accept", id: "security-1", by: "Dana", evidence: "Tracked.", expires }));
    expect((await project.cli(["aggregate", "--run", run_id])).code).toBe(2);
    expect(await outcomeOf(project.verify({ commit: "HEAD" }))).toBe("verified 0");
  });

  it.each([
    ["its tree", {}],
    ["an earlier tree", { "README.md": "# The shop\n" }],
  ])("refuses a PASS while an older run of %s has gained a finding", async (_, edit) => {
    const project = await createProject({
      script: raises("security", finding({ severity: "low", release_blocking: false })),
    });
    const first = await project.review();
    project.commit(edit);
    const second = await project.review();
    expect(await outcomeOf(project.verify({ commit: "HEAD" }))).toBe("verified 0");

    await triage(
      project.host({ run: first.run_id, decision: "confirm", id: "security-1", by: "Dana", evidence: "I ran it." }),
    );
    expect(await outcomeOf(project.verify({ commit: "HEAD" }))).toBe("overtaken 2");
    expect(await outcomeOf(project.verify({ run: second.run_id }))).toBe("verified 0");
    expect((await project.review()).verdict).toBe("FAIL");
  });

  it("trusts the keys on the default branch, never those that the change or its run names", async () => {
    const pair = keyPair("P-256");
    const trusting = { ".adversarial-review.yml": stringify({ ...POLICY, trusted_keys: [pair.publicPem] }) };
    const project = await createProject({ change: trusting });
    const result = await project.review({
      policy: ".adversarial-review.yml",
      env: { AR_SIGNING_KEY: pair.privatePem },
    });
    const outcome = (options) => outcomeOf(project.verify({ run: result.run_id, ...options }));
    expect(await outcome()).toBe("untrusted 1");
    expect(await outcome({ commit: "HEAD", base: "feature" })).toBe("untrusted 1");

    project.git("branch", "-f", "main", "feature");
    expect(await outcome()).toBe("verified 0");
    expect(await outcome({ key: keyPair().publicPem, env: { AR_SIGNING_KEY: pair.privatePem } })).toBe("untrusted 1");
  });

  it("accepts a copy of the run on another machine, by --key alone", async () => {
    const project = await createProject();
    const { run_dir, signed_by } = await project.review();
    const key = JSON.parse((await project.cli(["key", "--json"])).stdout);
    expect(key.key_id).toBe(signed_by);
    const elsewhere = { cwd: scratchFolder(), env: cleanEnvironment() };
    cpSync(run_dir, join(elsewhere.cwd, "copy"), { recursive: true });
    writeFileSync(join(elsewhere.cwd, "public.pem"), key.public_key);
    expect(await project.cli(["verify", "copy"], elsewhere)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("REFUSED"),
    });
    const accepted = await project.cli(["verify", "copy/", "--key", "public.pem", "--strict", "--json"], elsewhere);
    expect([accepted.code, JSON.parse(accepted.stdout).status]).toEqual([0, "verified"]);
    expect(await project.cli(["verify"], elsewhere)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("no run"),
    });
  });

  it("makes no key in CI, and says how to sign", async () => {
    const project = await createProject();
    const { verdict, signed_by, notes, run_dir } = await project.review({ env: { CI: "true" } });
    expect([verdict, signed_by]).toEqual(["PASS", null]);
    expect(notes[0]).toMatch(/^UNSIGNED.*Set AR_SIGNING_KEY/);
    expect(readFileSync(join(run_dir, "verdict.md"), "utf8")).toContain("UNSIGNED");
    expect(await outcomeOf(project.verify({ run: basename(run_dir) }))).toBe("unsigned 2");
    expect(existsSync(join(project.env.HOME, ".config"))).toBe(false);
  });

  it("gets no PASS from a gate that writes into the run", async () => {
    const unit = 'for run in .adversarial-review/run-*[0-9]; do echo "[]" > "$run/suppressions.json"; done';
    const project = await createProject({ policy: { gates: { build: "true", unit } } });
    const { reason_codes } = await project.review();
    expect(reason_codes).toEqual([{ code: "record-foreign", effect: "BLOCKED", files: ["suppressions.json"] }]);
    expect(await outcomeOf(project.verify())).toBe("blocked 2");
  });
});
