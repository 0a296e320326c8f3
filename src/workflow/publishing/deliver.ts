// Reads a request, decides how the run appears on it, and writes that.
import type { Repository } from "../../change/repository.js";
import type { RunRecords } from "../../domain/layout.js";
import type { ChangeRequest } from "../../domain/request.js";
import type { Verdict, VerdictName } from "../../domain/verdict.js";
import type { HostApi } from "../../hosts/code-host.js";
import { type Showing, statusLine, summaryComment } from "../../reports/comments/summary.js";
import type { Redact } from "../../system/secrets/redact.js";
import { positionFinder } from "./anchors.js";
import { Courier, type Step } from "./courier.js";
import type { Destination } from "./destination.js";
import { draft, draftTopics } from "./drafts.js";
import { type Fitness, judgeFitness } from "./fitness.js";
import { planComments, type Topic, type Wanted } from "./plan.js";

export interface Material {
  verdict: Verdict;
  records: RunRecords;
  repo: Repository | null;
  destination: Destination;
  redact: Redact;
}

export interface Delivery {
  /** As published: BLOCKED where the run's PASS does not count for the commit. */
  verdict: VerdictName;
  /** Sentences on why the run does not count, or something was not written. */
  notes: string[];
  steps: Step[];
  /** The summary comment, in Markdown. */
  summary: string;
}

const NO_REQUEST = "No request is named, so there are no comments. To name one, pass --pr NUMBER.";
const OVERTAKEN = "The comments are about that newer commit, and stay as they are.";
const UNREAD = "No comment was written, since ours could not be looked for.";

/** With no API it is a dry run, planned for a request that has no comments yet. */
export async function deliver(material: Material, api: HostApi | null): Promise<Delivery> {
  const { verdict, records, repo, destination, redact } = material;
  const { number, commit } = destination;
  const { change } = records;
  const courier = new Courier(api, redact);
  const live = number === null ? null : await courier.request(number);
  const request = live ?? destination.request ?? (api && number !== null ? "unread" : null);
  const fitness = await judgeFitness({ kind: verdict.kind, change, commit, request }, repo);
  const showing = await showingOf(material, fitness, live);
  const { name, unfit, movedTo, link } = showing;

  // A run of other code has nothing to say of this commit, good or bad. An unbound one never gives a success.
  if (commit && (fitness.reviewed || !change)) {
    const description = await redact(statusLine(verdict, showing));
    await courier.setStatus(commit, { verdict: name, description, targetUrl: link });
  }
  const summary = await draft(summaryComment(verdict, showing), redact);
  const remark =
    number === null
      ? NO_REQUEST
      : await comment(courier, number, { ...showing, summary, topics: await topicsOf(material, fitness, showing) });
  const moved = movedTo && `The request has moved on to ${movedTo}, which this run did not review.`;
  return {
    verdict: name,
    notes: [unfit, moved, remark].filter((note) => note !== null),
    steps: courier.steps,
    summary,
  };
}

async function showingOf(material: Material, { unfit }: Fitness, live: ChangeRequest | null): Promise<Showing> {
  const { verdict, records, destination, redact } = material;
  const { link } = destination;
  const { subject, request } = records.change ?? {};
  // --sha may name the test merge itself, but a request's comments are about its head.
  const commit = request && destination.commit === subject?.head_commit ? request.head_commit : destination.commit;
  return {
    name: unfit && verdict.verdict === "PASS" ? "BLOCKED" : verdict.verdict,
    unfit,
    commit,
    movedTo: live && commit && live.head_commit !== commit ? live.head_commit : null,
    link: link && (await redact(link)) === link ? link : null,
  };
}

async function topicsOf(material: Material, { reviewed, unfit }: Fitness, showing: Showing): Promise<Topic[] | null> {
  const { records, destination, redact } = material;
  if (unfit || !records.change) return null;
  const isTestMerge = reviewed === "test_merge" || showing.commit !== destination.commit;
  return draftTopics(
    material,
    await positionFinder(material, records.change, isTestMerge ? showing.commit : null),
    redact,
  );
}

/** Returns why the comments were left alone, if they were. */
async function comment(courier: Courier, number: number, wanted: Wanted): Promise<string | null> {
  const existing = await courier.comments(number);
  if (!existing) return UNREAD;
  const plan = planComments(wanted, existing);
  await courier.carryOut(plan, number, wanted.commit);
  return plan.isOvertaken ? OVERTAKEN : null;
}
