// The keyless path: a request is written to the run, and whoever holds a model answers it.
import { join } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import type { Phase } from "../../domain/records/calls.js";
import { storeMaterial } from "../../panel/calls/record.js";
import { buildRequest, FIRST_ATTEMPT } from "../../panel/calls/request.js";
import { type Numbered, numbered } from "../../panel/rounds/round.js";
import { toJson } from "../../store/run-store.js";
import type { Briefed } from "../runs/workspace.js";
import { type BatchedRound, batchesOf } from "../steps/batched-round.js";

/** A proof is written, run and checked in one step, which needs a router. */
export type KeylessPhase = Exclude<Phase, "proof" | "proof_check">;

const FOLDERS: Record<Phase, string> = {
  panel: "panel",
  rebuttal: "rebuttal",
  concurrence: "concurrence",
  fix_check: "fixes",
  proof: "proofs",
  proof_check: "proofs",
};

export interface PreparedRequest {
  phase: Phase;
  /** The role to ingest the answer under, or for a concurrence the finding. */
  topic: string;
  /** Which of the topic's `shards` requests this is, from 1. Both are absent when it has only one. */
  shard?: number;
  shards?: number;
  model: string;
  /** Holds the body of a `POST /chat/completions`. */
  file: string;
}

export interface Prepared {
  run_dir: string;
  requests: PreparedRequest[];
  warnings: string[];
}

type Address = Pick<PreparedRequest, "phase" | "topic" | "shard">;

const stem = ({ phase, topic }: Address): string => `${FOLDERS[phase]}/requests/${topic}.`;

export function requestPath(address: Address): string {
  return `${stem(address)}${address.shard === undefined ? "" : `${address.shard}.`}json`;
}

/** The requests that stand for a topic, whatever their numbers. */
export function requestsFor({ store }: Briefed, address: Address): string[] {
  return [...store.files.keys()].filter((path) => path.startsWith(stem(address)));
}

/** A line of finding ids for each batch. Every answer leaves fewer to ask, so the numbers cannot be worked out again. */
const batchListPath = ({ phase, topic }: Address): string => `${FOLDERS[phase]}/batches/${topic}.txt`;

export function findingsInBatch({ store }: Briefed, address: Required<Address>): string[] {
  return store.readText(batchListPath(address))?.split("\n")[address.shard - 1]?.split(" ") ?? [];
}

/** The questions that a round has due, numbered for each seat, with the list of its batches put on the record. */
export async function listBatches(briefed: Briefed, round: BatchedRound): Promise<Numbered<unknown>[]> {
  const seats = await Promise.all(
    round.due().map(async (due) => {
      const batches = await batchesOf(briefed, round, due);
      const list = batches.map(({ findingIds }) => `${findingIds.join(" ")}\n`).join("");
      if (batches.length > 1) briefed.store.writeText(batchListPath({ phase: round.phase, topic: due.role }), list);
      return numbered(batches.map(({ question }) => question));
    }),
  );
  return seats.flat();
}

export function writeRequests(briefed: Briefed, questions: readonly Numbered<unknown>[]): Prepared {
  const { store, desk, settings, run } = briefed;
  const built = questions.map((question) => ({ question, request: buildRequest(question, settings, FIRST_ATTEMPT) }));
  const tooLong = built.find(({ request }) => !request.fits)?.question.reviewer.model;
  if (tooLong)
    throw new ReviewError(
      "blocked",
      `Even the smallest request does not fit ${tooLong}. Pin a model with a larger window.`,
    );
  const topics = new Map(questions.map((question) => [stem(question), question]));
  const current = new Set(questions.map(requestPath));
  // One left from another division would be carried, and paid for, with the rest.
  for (const last of topics.values()) {
    for (const path of requestsFor(briefed, last)) if (!current.has(path)) store.retire(path);
  }
  const requests = built.map(({ question, request }) => {
    const { phase, topic, shard, reviewer } = question;
    storeMaterial(desk, question);
    store.writeText(requestPath(question), toJson(request.body));
    const place = shard === undefined ? {} : { shard, shards: topics.get(stem(question))?.shard };
    return { phase, topic, ...place, model: reviewer.model, file: join(store.dir, requestPath(question)) };
  });
  const privacy = `At ${run.risk} these requests ask for "${settings.privacy.value}" privacy routing. Honouring it is up to whatever carries them.`;
  return { run_dir: store.dir, requests, warnings: run.risk !== "NORMAL" && requests.length > 0 ? [privacy] : [] };
}
