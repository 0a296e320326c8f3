import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { ReviewError } from "../domain/errors.js";
import { discardDrafts } from "./drafts.js";

const POLL_MS = 100;

/** A holder renews its lock every second; one that has not for this long was killed. */
const STALE_MS = 10_000;

/** Runs `work` as the only writer of a run, waiting for any other to finish. */
export async function withLock<T>(dir: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const release = await acquire(dir, signal);
  try {
    // Any that are there now are a killed writer's.
    discardDrafts(dir);
    return await work().finally(() => discardDrafts(dir));
  } finally {
    // Releasing fails only if the lock is already gone, which must not hide the result of the work.
    await release().catch(() => {});
  }
}

async function acquire(dir: string, signal: AbortSignal): Promise<() => Promise<void>> {
  for (;;) {
    try {
      // The seal catches what a second writer does after a lost lock; the default handler would crash the process.
      return await lock(dir, { stale: STALE_MS, update: 1000, onCompromised: () => {} });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw error;
    }
    await sleep(POLL_MS, undefined, { signal }).catch((cause) => {
      throw new ReviewError("interrupted", `Interrupted while waiting for another command to finish with ${dir}.`, {
        cause,
      });
    });
  }
}
