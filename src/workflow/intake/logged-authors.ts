// A family that an agent's log has shown stays an author while its work is in the change, with or without that log.
import { basename } from "node:path";
import { readBlobs } from "../../change/blobs.js";
import { isObjectId } from "../../change/refs.js";
import { isBlank } from "../../domain/basics.js";
import type { Author, Change, ChangedFile } from "../../domain/change.js";
import { distinct } from "../../domain/groups.js";
import type { ChangeRecord, FileRecord, RunRecord } from "../../domain/records/run.js";
import { toChangeRecord } from "../../domain/scope.js";
import { peekChange, peekRun } from "../../store/peek.js";
import { listRuns } from "../../store/run-root.js";
import { tiedTo, tiesOf } from "../continuation/ties.js";
import type { Bound } from "./matter.js";

interface LoggedRun {
  authors: Author[];
  change: ChangeRecord;
}

/**
 * The authors that the logs of earlier runs under `root` showed, but for the families of this run's own log. An author
 * can only keep a family off the panel, so an unsigned run counts too.
 */
export async function loggedAuthors(root: string, bound: Bound, own: readonly string[]): Promise<Author[]> {
  const logged = listRuns(root).flatMap((dir) => loggedRunIn(dir, own) ?? []);
  if (logged.length === 0) return [];
  const ours = toChangeRecord(bound.change);
  const isTied = tiedTo(ours);
  const { request } = tiesOf(ours);
  const isPending = ({ change }: LoggedRun): boolean =>
    (request !== null && request === tiesOf(change).request) || isUnmerged(change, bound.change);
  const tied = logged.filter(({ change }) => isTied(tiesOf(change)));
  const rebased = await sharingAnEdit(
    tied.filter((run) => !isPending(run)),
    bound,
  );
  const authors = [...tied.filter(isPending), ...rebased].flatMap((run) => run.authors);
  return distinct(authors, ({ family }) => family);
}

function loggedRunIn(dir: string, own: readonly string[]): LoggedRun | null {
  const run = peekRun(dir);
  const authors = run ? authorsByLog(run, basename(dir)).filter(({ family }) => !own.includes(family)) : [];
  if (!run?.subject || authors.length === 0) return null;
  return { authors, change: peekChange(dir) ?? { subject: run.subject, commits: [], files: [] } };
}

/** With those that it inherited, since the run that was given the log may be gone. */
function authorsByLog({ attached, authors }: RunRecord, id: string): Author[] {
  const shown = attached?.trajectory?.families ?? [];
  return [
    ...shown.map((family) => ({ family, evidence: `the agent's log in ${id}`, carried_from: id })),
    ...authors.filter(({ carried_from }) => carried_from),
  ];
}

/** The base has not moved, or still lacks what the earlier change did to some file of this one. */
function isUnmerged(earlier: ChangeRecord, now: Change): boolean {
  if (earlier.subject.merge_base === now.subject.merge_base) return true;
  const written = new Set(earlier.files.map(({ new_blob }) => new_blob));
  return (
    now.files.some(({ before, after }) => !before && after && !isBlank(after.text) && written.has(after.blob)) ||
    commonFiles(earlier, now).some(([then, { before }]) => then.old_blob === (before?.blob ?? null))
  );
}

/** The base has moved under every common file, by a rebase or because the earlier change was merged. Lines tell which. */
async function sharingAnEdit(runs: LoggedRun[], { repo, change: now }: Bound): Promise<LoggedRun[]> {
  const files = runs.flatMap(({ change }) => commonFiles(change, now));
  const ids = files.flatMap(([{ old_blob, new_blob }]) => [old_blob ?? "", new_blob ?? ""]).filter(isObjectId);
  const texts = new Map<string | null, string | undefined>([[null, ""]]);
  const offline = { ...repo, env: { ...repo.env, GIT_NO_LAZY_FETCH: "1" } };
  await readBlobs(offline, [...new Set(ids)], ({ id, bytes }) => texts.set(id, bytes?.toString()));

  const sharesEdit = ([{ old_blob, new_blob }, { before, after }]: [FileRecord, ChangedFile]): boolean => {
    const [from, to] = [texts.get(old_blob), texts.get(new_blob)];
    // Git prunes what was never committed, and a pruned run would otherwise count on its branch for ever.
    if (from === undefined || to === undefined) return false;
    const ours = new Set(editedLines(before?.text ?? "", after?.text ?? ""));
    return editedLines(from, to).some((line) => ours.has(line));
  };
  return runs.filter(({ change }) => commonFiles(change, now).some(sharesEdit));
}

function commonFiles(earlier: ChangeRecord, now: Change): [FileRecord, ChangedFile][] {
  const byPath = new Map(earlier.files.map((file) => [file.path, file]));
  return now.files.flatMap((file) => {
    const then = byPath.get(file.path) ?? byPath.get(file.before?.path ?? file.path);
    return then ? [[then, file]] : [];
  });
}

/** The lines that only one side has, each after `+` or `-`. */
function editedLines(before: string, after: string): string[] {
  const linesOf = (text: string) => new Set(text.match(/\S(?:.*\S)?/g));
  const [had, has] = [linesOf(before), linesOf(after)];
  return [
    ...[...has].filter((line) => !had.has(line)).map((line) => `+${line}`),
    ...[...had].filter((line) => !has.has(line)).map((line) => `-${line}`),
  ];
}
