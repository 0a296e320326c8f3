// Runs the built program once, with the mishap that the plan has for it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, statSync } from "node:fs";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../../tests/support/repository.js";
import { filesUnder } from "./remains.js";

const PROGRAM = fileURLToPath(new URL("../../dist/adversarial-review.js", import.meta.url));
const WITNESS = fileURLToPath(new URL("witness.cjs", import.meta.url));
const PAGE = 4096;
const HANG_MS = 120_000;

/** After a line on stdin, another program takes all the free space, and whatever comes free later. */
const ON_SMALL_DISK = `
  real=$1 small=$2; shift 2
  cp -R "$real/." "$small"
  exec 4<&0
  (cd /; read line && while :; do cat /dev/zero >>"$small/filler"; done) <&4 >/dev/null 2>&1 3>&- &
  "$@" </dev/null 4<&-; code=$?
  kill $! 2>/dev/null
  cp -R "$small/." "$real"; rm -f "$real/filler"
  exit $code`;

/** The runs move to a small tmpfs that only this command sees, and back when it ends. */
function onSmallDisk(command, root, freePages) {
  mkdirSync(root, { recursive: true });
  const pages = filesUnder(root).reduce((sum, file) => sum + Math.ceil(statSync(file).size / PAGE), freePages);
  const real = scratchFolder();
  const mounts = ["--dev-bind", "/", "/", "--bind", root, real, "--size", String(pages * PAGE), "--tmpfs", root];
  const shell = ["sh", "-c", ON_SMALL_DISK, "sh", real, root];
  return ["bwrap", "--unshare-user", "--die-with-parent", ...mounts, ...shell, ...command];
}

/** Adds to `review` how it ended, and to each of its calls how far the reply got. */
export async function runReview(review, { dir, env, root, routerUrl }) {
  const command = [process.execPath, "--require", WITNESS, PROGRAM, "review", "--json"];
  const [program, ...args] = review.freePages ? onSmallDisk(command, root, review.freePages) : command;
  const child = spawn(program, args, {
    cwd: dir,
    env: { ...env, AR_BASE_URL: `${routerUrl}/${review.name}/v1` },
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    timeout: HANG_MS,
    killSignal: "SIGKILL",
  });
  // The review may have ended by the time that its disk is to fill.
  child.stdin.on("error", () => {});
  const strike = ({ signal }) => {
    if (signal) review.signalled = child.kill(signal);
    else child.stdin.write("fill\n");
  };
  let requests = 0;
  let isAiming = review.blow?.fromReplyMs !== undefined;
  review.onRequest = (raiserRepliesInMs) => {
    const { blow } = review;
    if (requests++ === blow?.afterRequests) setTimeout(strike, blow.delayMs, blow);
    if (!isAiming || raiserRepliesInMs === undefined) return;
    isAiming = false;
    setTimeout(strike, raiserRepliesInMs + blow.fromReplyMs, blow);
  };
  review.onRequest();
  const [[code, signal], stdout, stderr, witnessed] = await Promise.all([
    once(child, "close"),
    ...child.stdio.slice(1).map((stream) => text(stream)),
  ]);
  for (const [, event, number] of witnessed.matchAll(/(\w+) (\d+)/g)) review.calls[number - 1][event] = true;
  const printed = stdout.endsWith("}\n") ? JSON.parse(stdout) : {};
  Object.assign(review, { code, signal, stderr, result: printed.verdict ? printed : null });
}
