// Asks the host what was commented, and by whom.
import { sha256 } from "../../domain/basics.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { distinct } from "../../domain/groups.js";
import type { ChangeRequest } from "../../domain/request.js";
import { together } from "../../domain/together.js";
import { type HostComment, HostError } from "../../hosts/code-host.js";
import { type Command, commandsIn } from "../../triage/commands.js";
import { type HostChoice, whyUnreachable, withCodeHost } from "../code-host.js";
import type { Host } from "../host.js";
import type { Matter } from "../intake/matter.js";

const MAX_LOOK_UPS = 25;

/** What we publish holds models' words, and counts for nothing under whichever account it was posted. */
const PUBLISHED = /^(?! *>)(?:<!-- ar-|.*<!-- ar-managed --> *$)/m;

/** The summary's own line. Elsewhere in a comment, a run's name may be a model's or a repository's text. */
const SHOWN_RUN = /^Run `(run-\d{8}-\d{6}(?:-\d+)?)`, risk /m;

export interface Commented extends Command {
  key: string;
  comment: HostComment;
}

export type Reading =
  { state: "read"; commands: Commented[]; publishedRuns: string[] } | { state: "no_token" | "failed"; why: string };

/** Whether each author may write, by id, or a sentence on why that is not known. */
export type Permissions = ReadonlyMap<string, boolean | string>;

const choiceFor = ({ host, repository }: ChangeRequest): HostChoice => ({ host, repo: repository });

export async function readCommands({ host, redact }: Matter, request: ChangeRequest, number: number): Promise<Reading> {
  try {
    const unreachable = whyUnreachable(host, choiceFor(request));
    if (unreachable) return { state: "no_token", why: `The request's comments were not read. ${unreachable}` };
    const comments = await withCodeHost(host, choiceFor(request), (api) => api.comments(number));
    const published = comments.filter(({ body, isOurs }) => isOurs && PUBLISHED.test(body));
    const typed = comments.filter(({ body }) => /\/ar\b/i.test(body) && !PUBLISHED.test(body));
    const redacted = await Promise.all(typed.map(async (one) => ({ ...one, body: await redact(one.body) })));
    const commands = redacted.flatMap(commandsOf);
    return {
      state: "read",
      commands: distinct(commands, ({ key }) => key),
      publishedRuns: published.flatMap(({ body }) => SHOWN_RUN.exec(body)?.[1] ?? []),
    };
  } catch (error) {
    const cure = "Check that the token may read them, and run the review again.";
    return { state: "failed", why: `The request's comments could not be read (${refusalIn(error, host)}). ${cure}` };
  }
}

function commandsOf(comment: HostComment): Commented[] {
  return commandsIn(comment.body).map((command) => {
    const { verb, id, expires, fault } = command;
    const identity = [comment.id, comment.author.id, comment.createdAt, verb, id, expires, fault === null];
    return { ...command, comment, key: sha256(JSON.stringify(identity)) };
  });
}

/** Asks once about each author, the earliest first. Whoever is left out is asked about in a later run. */
export function lookUpAuthors(
  host: Host,
  request: ChangeRequest,
  commands: readonly Commented[],
): Promise<Permissions> {
  const authors = [...new Map(commands.map(({ comment: { author } }) => [author.id, author]))].slice(0, MAX_LOOK_UPS);
  const unknown = (error: unknown): string =>
    `Its author's access could not be checked (${refusalIn(error, host)}). Check that the token may read the repository's members.`;
  return withCodeHost(host, choiceFor(request), async (api) => {
    const answers = authors.map(async ([id, author]) => [id, await api.canWrite(author).catch(unknown)] as const);
    return new Map(await together(answers));
  });
}

/** A host that refuses must not cost the review its verdict. An interruption or a bug still ends it. */
function refusalIn(error: unknown, { signal }: Host): string {
  if (signal.aborted || !(error instanceof HostError || error instanceof ReviewError)) throw error;
  return messageOf(error).replace(/\.$/, "");
}
