// A merge request's comments. GitLab calls them notes, and groups them in discussions.
import { fieldsOf, textOf } from "../../domain/basics.js";
import { type HostComment, type LineComment, unlessRefused } from "../code-host.js";
import { type Fields, idOf, itemsOf, unexpected } from "../fields.js";
import { type Project, requestPath } from "./project.js";

export async function listNotes(project: Project, number: number): Promise<HostComment[]> {
  const [account, discussions] = await Promise.all([
    project.rest.get("/user"),
    project.rest.list(`${requestPath(project, number)}/discussions`),
  ]);
  // Without it our summary would be posted again, and a command of our own account would count.
  const ourId = idOf(fieldsOf(account).id) ?? unexpected("the token's account");
  return itemsOf(discussions)
    .flatMap((discussion) => commentsOf(discussion, ourId))
    .sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt) || Number(a.id) - Number(b.id));
}

function commentsOf(discussion: Fields, ourId: string): HostComment[] {
  // A system note stands under a person's name and can quote a title or a commit, but nobody said it.
  const notes = itemsOf(discussion.notes).filter(({ system }) => !system);
  // A reply turns a note on the page into a discussion too, so only the type tells which are on lines.
  const isOnLine = notes[0]?.type === "DiffNote";
  const isResolved = notes.every(({ resolvable, resolved }) => !resolvable || resolved === true);
  return notes.map((note, at) => {
    const author = fieldsOf(note.author);
    return {
      id: idOf(note.id) ?? unexpected("a note"),
      body: textOf(note.body) ?? "",
      author: { id: idOf(author.id) ?? "", name: textOf(author.username) ?? "" },
      isOurs: idOf(author.id) === ourId,
      createdAt: textOf(note.created_at) ?? unexpected("a note"),
      // Resolving a thread moves this time as well, and the API gives no way to tell that from an edit.
      isEdited: note.updated_at !== note.created_at,
      thread: isOnLine ? { id: idOf(discussion.id) ?? unexpected("a thread"), isFirst: at === 0, isResolved } : null,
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
  const versions = itemsOf(await project.rest.list(`${path}/versions`));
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
