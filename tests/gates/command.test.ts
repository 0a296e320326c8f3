import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runCommandGate } from "../../src/gates/command.js";
import { githubToken } from "../system/fake-secrets.js";
import { gateHost } from "./support.js";

const run = (command, host = gateHost(), options = {}) => runCommandGate({ name: "unit", command, ...options }, host);

function hostThatSeesNewFiles() {
  const host = gateHost({ drift: async () => readdirSync(host.cwd) });
  return host;
}

describe("runCommandGate", () => {
  it("lets the exit code decide", async () => {
    expect(await run(["echo", "failed"])).toMatchObject({
      gate: "unit",
      command: "echo failed",
      status: "PASS",
      exit_code: 0,
      summary: "pass",
      source: "run",
      tree: "a".repeat(40),
    });
    const failed = { status: "FAIL", exit_code: 2, summary: "fail", output_tail: "ok\n\n\uFFFD" };
    expect(await run("echo ok; printf '\\377' >&2; exit 2")).toMatchObject(failed);
  });

  it.runIf(process.platform === "linux").each([
    [40, 168],
    [9, -9],
  ])("fails a command of words that dies of signal %i", async (signal, exit_code) => {
    expect(await run(["sh", "-c", `kill -${signal} $$`])).toMatchObject({ status: "FAIL", exit_code });
  });

  it("fails a command of several lines at the first that fails", async () => {
    const command = "echo one\nfalse\necho two";
    expect(await run(command)).toMatchObject({ status: "FAIL", command, output_tail: "one\n" });
  });

  it("expands nothing in a command of words", async () => {
    expect((await run(["echo", "$HOME; exit 1", "*"])).output_tail).toBe("$HOME; exit 1 *\n");
  });

  it.each([
    [["no-such-program"], {}, /could not start/],
    ["no-such-program", {}, /not found/],
    ["touch script; ./script", {}, /not executable/],
    ["sleep 600", { timeoutS: 0.05 }, /timeout_s/],
  ])("is BLOCKED when %j gives no answer", async (command, options, reason) => {
    const record = await run(command, gateHost(), { summary: "all good", ...options });
    expect(record).toMatchObject({ status: "BLOCKED", exit_code: null, summary: expect.stringMatching(reason) });
  });

  it("does not run on a checkout that differs from the subject", async () => {
    const host = gateHost({ drift: async () => ["src/a.ts"] });
    expect(await run("touch ran", host)).toMatchObject({
      status: "BLOCKED",
      summary: expect.stringContaining("src/a.ts"),
    });
    expect(readdirSync(host.cwd)).toEqual([]);
  });

  it("does not count a pass that changed the checkout, but counts such a failure", async () => {
    const blocked = { status: "BLOCKED", exit_code: null, summary: expect.stringContaining("edited.ts") };
    expect(await run("touch edited.ts", hostThatSeesNewFiles())).toMatchObject(blocked);
    expect(await run("touch edited.ts; exit 1", hostThatSeesNewFiles())).toMatchObject({ status: "FAIL" });
  });

  it("is BLOCKED when the checkout cannot be compared", async () => {
    const host = gateHost({ drift: () => Promise.reject(new Error("index is locked")) });
    expect(await run("true", host)).toMatchObject({ status: "BLOCKED", summary: expect.stringContaining("locked") });
  });

  it("hands over only the secrets that the gate lists, and records none", async () => {
    const host = gateHost({ env: { AR_API_KEY: "router-value", NPM_TOKEN: "registry-value" } });
    const options = { env: ["NPM_TOKEN"], summary: `used ${githubToken()}` };
    const record = await run(`echo "[$AR_API_KEY] $NPM_TOKEN" # ${githubToken()}`, host, options);
    expect(record.output_tail).toBe("[] [REDACTED:environment]\n");
    expect(JSON.stringify(record)).not.toContain(githubToken());
  });

  it("strips escapes, then redacts, then cuts", async () => {
    const token = githubToken();
    const text = `${token.slice(0, 9)}\x1b[31m${token.slice(9)}\x1b[0m\x07${".".repeat(3990)}`;
    expect((await run(["printf", "%s", text])).output_tail).toBe(`[REDACTED:github]${".".repeat(3990)}`.slice(-4000));
  });

  it.each([{ name: "../run" }, { command: " " }, { command: [] }])("refuses %j", async (options) => {
    await expect(run("true", gateHost(), options)).rejects.toMatchObject({ code: "usage" });
  });
});
