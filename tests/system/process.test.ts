import { describe, expect, it, onTestFinished, vi } from "vitest";
import { runProcess } from "../../src/system/process.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";
import { isRunning } from "./processes.js";

function run(command, overrides = {}) {
  const { signal } = new AbortController();
  return runProcess({
    command,
    cwd: scratchFolder(),
    env: cleanEnvironment(),
    timeoutMs: 20_000,
    signal,
    ...overrides,
  });
}

describe("runProcess", () => {
  it("runs a string in the shell, with a closed stdin", async () => {
    const result = await run("cat; echo out; echo err >&2; exit 3");
    expect(result).toMatchObject({ outcome: "exited", exitCode: 3, stdout: "out\n", stderr: "err\n" });
  });

  it("runs an array with no shell", async () => {
    expect((await run(["echo", "$HOME; exit 1"])).stdout).toBe("$HOME; exit 1\n");
  });

  it("reports death by a signal as its negative number", async () => {
    expect((await run(["sh", "-c", "kill -9 $$"])).exitCode).toBe(-9);
  });

  it.runIf(process.platform === "linux")("does not read a real-time signal in the shell as success", async () => {
    expect((await run("kill -40 $$")).exitCode).toBe(168);
  });

  it.each([[["no-such-program"]], [[]], ["echo \0"]])("reports that %j cannot start", async (command) => {
    expect(await run(command)).toMatchObject({ outcome: "not-started", exitCode: null });
  });

  it("reads output that is not UTF-8", async () => {
    expect(await run("printf 'a\\377b'; exit 1")).toMatchObject({ exitCode: 1, stdout: "a\uFFFDb" });
  });

  it("keeps only the end of long output, from the start of a word", async () => {
    const { stdout } = await run("yes abcdefghi | head -n 300000; echo end");
    expect(stdout.length).toBeLessThan(300_000);
    expect(stdout).toMatch(/^\n?abcdefghi\n[\s\S]*\nend\n$/);
  });

  it("accepts a time limit longer than a timer can hold", async () => {
    expect((await run("sleep 0.05", { timeoutMs: 2 ** 40 })).exitCode).toBe(0);
  });

  it("kills what the command leaves behind", async () => {
    const { exitCode, stdout } = await run("sleep 600 & echo $!");
    expect(exitCode).toBe(0);
    await expect.poll(() => isRunning(stdout)).toBe(false);
  });

  it("does not wait for a process that left the group and holds the pipe", async () => {
    const script = `const c = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "inherit" });
      console.log(c.pid); c.unref();`;
    const { exitCode, stdout } = await run([process.execPath, "-e", script]);
    onTestFinished(() => void process.kill(Number.parseInt(stdout, 10)));
    expect(exitCode).toBe(0);
  });

  it("calls a timeout a timeout, even if the command then exits with 0", async () => {
    const result = await run("trap 'exit 0' TERM; sleep 600 & wait", { timeoutMs: 100 });
    expect(result).toMatchObject({ outcome: "timed-out", exitCode: null });
  });

  it("on abort, kills a command that ignores the request to stop, then throws the reason", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const controller = new AbortController();
    let pid = "";
    const onOutput = (chunk) => {
      pid = chunk.toString();
      controller.abort(new Error("stop"));
      vi.advanceTimersToNextTimer();
    };
    const running = run("trap '' TERM; echo $$; sleep 600", { signal: controller.signal, onOutput });
    await expect(running).rejects.toThrow("stop");
    expect(isRunning(pid)).toBe(false);
  });
});
