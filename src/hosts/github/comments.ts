// A pull request's comments. REST has their text; only GraphQL knows of threads.
import { byBytes, fieldsOf, textOf } from "../../domain/basics.js";
import type { HostComment } from "../code-host.js";
import { type Fields, idOf, itemsOf, unexpected } from "../fields.js";
import type { Client } from "./client.js";

// `viewer` answers for every kind of token, where REST's /user refuses a workflow's and an app's.
const THREADS = `query Threads($owner: String!, $name: String!, $number: Int!, $after: String) {
  viewer { databaseId }
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id isResolved comments(first: 100) { nodes { fullDatabaseId lastEditedAt } } }
      }
    }
  }
}`;
const MOST_PAGES = 100;

/** A line comment as its thread shows it. */
interface Place {
  thread: NonNullable<HostComment["thread"]>;
  isEdited: boolean;
}

export async function listComments(client: Client, number: number): Promise<HostComment[]> {
  const { rest, repo } = client;
  const onPage = itemsOf(await rest.list(`${repo}/issues/${number}/comments`));
  const onLines = itemsOf(await rest.list(`${repo}/pulls/${number}/comments`));
  const { viewerId, places } = await readThreads(client, number);

  const inThreads = onLines.flatMap((raw) => {
    const comment = toComment(raw, viewerId);
    // REST's `updated_at` also moves when a draft review is sent, so the thread's word on edits is taken.
    const place = places.get(comment.id);
    if (place) return [{ ...comment, ...place }];
    // A reply past a thread's hundredth, or else a comment that has just been deleted.
    const first = places.get(idOf(raw.in_reply_to_id));
    return first ? [{ ...comment, thread: { ...first.thread, isFirst: false } }] : [];
  });
  const comments = [...onPage.map((raw) => toComment(raw, viewerId)), ...inThreads];
  return comments.sort((a, b) => byBytes(a.createdAt, b.createdAt));
}

function toComment(raw: Fields, viewerId: number): HostComment {
  if (typeof raw.id !== "number" || typeof raw.created_at !== "string") return unexpected("a comment");
  // A deleted account leaves no user.
  const { id, login } = fieldsOf(raw.user);
  return {
    id: String(raw.id),
    body: textOf(raw.body) ?? "",
    author: { id: idOf(id) ?? "", name: textOf(login) ?? "ghost" },
    isOurs: id === viewerId,
    createdAt: raw.created_at,
    isEdited: raw.updated_at !== raw.created_at,
    thread: null,
  };
}

async function readThreads({ graphql, owner, name }: Client, number: number) {
  const places = new Map<string | null, Place>();
  let after: unknown = null;
  for (let page = 1; page <= MOST_PAGES; page++) {
    const data = await graphql(THREADS, { owner, name, number, after });
    const viewerId = fieldsOf(data.viewer).databaseId;
    const { nodes, pageInfo } = fieldsOf(fieldsOf(fieldsOf(data.repository).pullRequest).reviewThreads);
    if (typeof viewerId !== "number" || !Array.isArray(nodes)) break;
    for (const [id, place] of itemsOf(nodes).flatMap(placesIn)) places.set(id, place);
    if (!fieldsOf(pageInfo).hasNextPage) return { viewerId, places };
    after = fieldsOf(pageInfo).endCursor;
  }
  return unexpected(`the threads of pull request ${number}`);
}

function placesIn({ id, isResolved, comments }: Fields): [string, Place][] {
  return itemsOf(fieldsOf(comments).nodes).map(({ fullDatabaseId, lastEditedAt }, index) => [
    idOf(fullDatabaseId) ?? unexpected("a thread"),
    {
      thread: { id: idOf(id) ?? unexpected("a thread"), isFirst: index === 0, isResolved: isResolved === true },
      isEdited: lastEditedAt !== null,
    },
  ]);
}

export async function setResolved({ graphql }: Client, { thread }: HostComment, resolved: boolean): Promise<void> {
  if (!thread) return;
  const field = resolved ? "resolveReviewThread" : "unresolveReviewThread";
  const mutation = `mutation Resolve($id: ID!) { ${field}(input: { threadId: $id }) { thread { id } } }`;
  const cure =
    "GitHub lets only a token with contents: write resolve or reopen a thread. Grant that, or do it by hand.";
  await graphql(mutation, { id: thread.id }, cure);
}
