// Gives every command an outcome, once: a later run copies it, so that no comment is a second throw of the dice.
import type { KeyObject } from "node:crypto";
import { sortedSet } from "../../domain/basics.js";
import { PATHS } from "../../domain/layout.js";
import type { CommandRecord, CommentsRecord } from "../../domain/records/comments.js";
import type { ChangeRequest } from "../../domain/request.js";
import { clipped, oneLine, plural } from "../../domain/text.js";
import { byStart, type PastRun } from "../../triage/shown.js";
import { writeCheckpoint } from "../continuation/checkpoint.js";
import type { Bound } from "../intake/matter.js";
import type { Briefed } from "../runs/workspace.js";
import { signingKeyFor } from "../steps/conclude.js";
import { keysTrustedBy } from "../verification/trust.js";
import { applyCommand, type Hearing, type Result, refused, waiting } from "./apply.js";
import { pastRuns } from "./past-runs.js";
import { type Commented, lookUpAuthors, type Permissions, type Reading, readCommands } from "./read.js";

const MAX_NEW_COMMANDS = 100;
const MAX_WORD = 100;
const MAX_STORED_EVIDENCE = 4000;

export async function recordComments(briefed: Briefed, bound: Bound, earlier: readonly string[]): Promise<void> {
  const { store, host, redact } = briefed;
  const { request } = bound.change;
  const key = signingKeyFor(host);
  const checkpoint = (): void => writeCheckpoint(store, key);
  const reading = request?.number ? await readCommands(briefed, request, request.number) : null;
  if (reading?.state === "read") noteLostRuns(briefed, earlier, reading.publishedRuns);
  const past = readPast(briefed, earlier, reading?.state === "read" && reading.commands.length > 0, key);
  const record =
    request && reading?.state === "read"
      ? await hear({ briefed, bound, past, checkpoint, asked: 0 }, request, reading.commands)
      : withoutReading(past, reading?.state === "read" ? null : reading);
  store.write(PATHS.comments, { ...record, why: await redact(record.why) });
  checkpoint();
}

/** A CI can bring back an old history, or none. Then only our summary shows that findings may have been left behind. */
function noteLostRuns({ store }: Briefed, earlier: readonly string[], published: readonly string[]): void {
  const { carried } = store.records;
  const lost = published.filter((id) => byStart(id, store.id) < 0 && !earlier.includes(id));
  if (carried && lost.length > 0)
    store.write(PATHS.carried, { ...carried, missing: sortedSet([...carried.missing, ...lost]) });
}

function readPast(
  briefed: Briefed,
  earlier: readonly string[],
  hasCommands: boolean,
  key: KeyObject | null,
): PastRun[] {
  const ids = [...earlier, ...(briefed.store.records.carried?.missing ?? [])];
  const past: PastRun[] = [];
  for (const one of pastRuns(briefed, ids, keysTrustedBy(briefed, key))) {
    past.push(one);
    if (!hasCommands && one.records?.comments) break;
  }
  return past;
}

/** The final outcomes by key. Where runs differ, the first to have given one stands. */
function settledIn(past: readonly PastRun[]): Map<string, CommandRecord> {
  const commands = past.flatMap(({ records }) => records?.comments?.commands ?? []);
  return new Map(commands.filter(({ outcome }) => outcome !== "waiting").map((command) => [command.key, command]));
}

function withoutReading(past: readonly PastRun[], failure: Exclude<Reading, { state: "read" }> | null): CommentsRecord {
  const wasRead = past.some(({ records }) => records?.comments && records.comments.reading !== "off");
  const isIncomplete = failure && (failure.state === "failed" || wasRead);
  const commands = [...settledIn(past).values()].filter(({ outcome }) => outcome === "applied");
  return { reading: isIncomplete ? "incomplete" : "off", why: failure?.why ?? "", commands };
}

async function hear(hearing: Hearing, request: ChangeRequest, seen: readonly Commented[]): Promise<CommentsRecord> {
  const { briefed } = hearing;
  const settled = settledIn(hearing.past);
  const fresh = seen.filter(({ key }) => !settled.has(key));
  const permissions: Permissions = fresh.length > 0 ? await lookUpAuthors(briefed.host, request, fresh) : new Map();
  const accessOf = ({ comment }: Commented) => permissions.get(comment.author.id);
  // Strangers cannot use up the limit, and nothing is paid for the dismissal of a finding that someone confirms.
  const rank = (command: Commented): number => (accessOf(command) !== true ? 2 : Number(command.verb !== "confirm"));
  const queue = fresh.toSorted((a, b) => rank(a) - rank(b));

  // A decision stands when its comment is deleted. A refusal goes with it.
  const keys = new Set(seen.map(({ key }) => key));
  const commands = [...settled.values()].filter(({ key, outcome }) => keys.has(key) || outcome === "applied");
  for (const command of queue.slice(0, MAX_NEW_COMMANDS))
    commands.push(await takeIn(hearing, command, accessOf(command)));

  const left = queue.slice(MAX_NEW_COMMANDS).filter((command) => accessOf(command) !== false).length;
  const why = `A run takes in ${MAX_NEW_COMMANDS} commands, which left ${plural(left, "more command")}. Run the review again.`;
  return left > 0 ? { reading: "incomplete", why, commands } : { reading: "whole", why: "", commands };
}

async function takeIn(
  hearing: Hearing,
  command: Commented,
  access: boolean | string | undefined,
): Promise<CommandRecord> {
  const { redact, store } = hearing.briefed;
  const { key, comment, verb, fault } = command;
  const stored = (text: string, most: number): string => clipped(oneLine(text), most);
  const said = {
    author: oneLine(comment.author.name),
    written_at: comment.createdAt,
    id: stored(command.id, MAX_WORD),
    evidence: stored(command.evidence, MAX_STORED_EVIDENCE) || (verb === "confirm" ? "Confirmed in a comment." : ""),
    expires: command.expires && stored(command.expires, MAX_WORD),
  };
  const result =
    barrierTo(command, access) ??
    (verb && !fault ? await applyCommand(hearing, { ...said, verb }) : refused(fault ?? ""));
  const unbound = { shown_in: null, target: null };
  return {
    key,
    comment_id: comment.id,
    verb,
    ...said,
    ...unbound,
    ...result,
    why: await redact(result.why),
    taken_in: store.id,
  };
}

function barrierTo({ comment }: Commented, access: boolean | string | undefined): Result | null {
  if (comment.isOurs)
    return refused("It was written with the account that the review itself uses. Use another account.");
  if (access === false)
    return { outcome: "unauthorized", why: "Only someone with write access decides. Ask one to comment." };
  if (access !== true) return waiting(access ?? "There were more authors than one run looks up.");
  if (!comment.isEdited) return null;
  const how = comment.thread ? "was edited, or on GitLab its thread was resolved" : "was edited";
  return { outcome: "lost", why: `Its comment ${how}, so the words may not be its author's. Write a new comment.` };
}
