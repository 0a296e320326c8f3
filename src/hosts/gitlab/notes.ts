// A merge request's comments. GitLab calls them notes, and groups them in discussions.
import { fieldsOf, textOf } from "../../domain/basics.js";
import type { HostComment, LineComment } from "../code-host.js";
import { type Project, requestPath, unlessRefused } from "./project.js";

type Fields = Record<string, unknown>;

export async function listNotes(project: Project, number: number): Promise<HostComment[]> {
  const [account, discussions] = await Promise.all([
    project.rest.get("/user"),
    project.rest.list(`${requestPath(project, number)}/discussions`),
  ]);
  return discussions
    .flatMap((discussion) => commentsOf(fieldsOf(discussion), fieldsOf(account).id))
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt) || Number(a.id) - Number(b.id));
}

function commentsOf(discussion: Fields, ourId: unknown): HostComment[] {
  // A system note stands under a person's name and can quote a title or a commit, but nobody said it.
  const notes = (Array.isArray(discussion.notes) ? discussion.notes : []).map(fieldsOf).filter(({ system }) => !system);
  // A reply turns a note on the page into a discussion too, so only the type tells which are on lines.
  const isOnLine = notes[0]?.type === "DiffNote";
  const isResolved = notes.every(({ resolvable, resolved }) => !resolvable || resolved === true);
  return notes.map((note, at) => {
    const author = fieldsOf(note.author);
    return {
      id: String(note.id),
      body: textOf(note.body) ?? "",
      author: { id: String(author.id), name: textOf(author.username) ?? "" },
      isOurs: ourId !== undefined && author.id === ourId,
      createdAt: textOf(note.created_at) ?? "",
      // Resolving a thread moves this time as well, and the API gives no way to tell that from an edit.
      isEdited: note.updated_at !== note.created_at,
      thread: isOnLine ? { id: String(discussion.id), isFirst: at === 0, isResolved } : null,
    };
  });
}

export async function addNote(project: Project, number: number, body: string): Promise<void> {
  await project.rest.send("POST", `${requestPath(project, number)}/notes`, { body });
}

export async function editNote(project: Project, number: number, { id }: HostComment, body: string): Promise<void> {
  await project.rest.send("PUT", `${requestPath(project, number)}/notes/${encodeURIComponent(id)}`, { body });
}

export async function setResolved(
  project: Project,
  number: number,
  { thread }: HostComment,
  resolved: boolean,
): Promise<void> {
  if (!thread) return;
  const path = `${requestPath(project, number)}/discussions/${encodeURIComponent(thread.id)}`;
  await project.rest.send("PUT", path, { resolved });
}

export async function addLineNotes(
  project: Project,
  number: number,
  commit: string,
  comments: readonly LineComment[],
): Promise<LineComment[]> {
  if (comments.length === 0) return [];
  const path = requestPath(project, number);
  // The request's own `diff_refs` follow the newest push, whose lines may not be the reviewed ones.
  const versions = (await project.rest.list(`${path}/versions`)).map(fieldsOf);
  const version = versions.find(({ head_commit_sha }) => head_commit_sha === commit);
  if (!version) return [...comments];
  const unplaced: LineComment[] = [];
  for (const comment of comments) {
    const thread = { body: comment.body, position: positionOf(comment, version) };
    const placed = await unlessRefused([400], project.rest.send("POST", `${path}/discussions`, thread));
    if (placed === null) unplaced.push(comment);
  }
  return unplaced;
}

function positionOf({ oldPath, newPath, oldLine, newLine }: LineComment, version: Fields): Fields {
  return {
    position_type: "text",
    base_sha: version.base_commit_sha,
    start_sha: version.start_commit_sha,
    head_sha: version.head_commit_sha,
    old_path: oldPath,
    new_path: newPath,
    old_line: oldLine ?? undefined,
    new_line: newLine ?? undefined,
  };
}
