import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { PATHS } from "../../domain/layout.js";
import type { Briefed } from "../runs/workspace.js";

/**
 * Takes the `/ar` commands in the request's comments into the run, once its findings and hits are known. A review of
 * no request, such as a merge queue's, still inherits the record of who decided what.
 */
export async function takeInComments(briefed: Briefed): Promise<void> {
  const { bound, store } = briefed;
  const earlier = store.records.carried?.absorbed.map((stamp) => stamp.replace(/@.*/, "")) ?? [];
  const hasRecord = (id: string): boolean => existsSync(join(dirname(store.dir), id, PATHS.comments));
  if (!bound || !(bound.change.request?.number || earlier.some(hasRecord))) return;
  const { recordComments } = await import("./record.js");
  await recordComments(briefed, bound, earlier);
}
