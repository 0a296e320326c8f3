import type { Change, ChangedFile } from "../../domain/change.js";
import { COMMIT_MESSAGE } from "../secrets/sightings.js";
import { isWorkflow, kindOf } from "./kinds.js";
import { Segment } from "./segment.js";

type PathTest = (path: string) => boolean;

/** The texts of a change: each file's path and content, the branch name, each commit message, and the request's. */
export function* segmentsOf(change: Change, isReportOnly: PathTest): Generator<Segment> {
  const { files, commits, subject, request } = change;
  for (const file of files) yield* segmentsOfFile(file, isReportOnly);
  // Only someone with write access can put a branch in the repository itself.
  const byMaintainer = !!request?.author && !request.from_fork;
  for (const branch of new Set([subject.branch, request?.source_branch])) {
    if (branch) yield new Segment({ source: "branch", kind: "code", file: "(branch name)", byMaintainer }, branch);
  }
  for (const { message } of commits) {
    yield new Segment({ source: "message", kind: "prose", file: COMMIT_MESSAGE }, message);
  }
  if (!request) return;
  // A title is no prose: workflows paste it into shell commands.
  yield new Segment({ source: "title", kind: "code", file: "(request title)" }, request.title);
  const file = "(request description)";
  yield new Segment({ source: "description", kind: "prose", file, byMaintainer }, request.description);
}

function* segmentsOfFile({ path, before, after, hunks }: ChangedFile, isReportOnly: PathTest): Generator<Segment> {
  const oldPath = before?.path ?? path;
  for (const file of new Set([path, oldPath])) {
    // A name that is not new has brought nothing in. Only the rules on what was touched look at it.
    const isNew = after?.path === file && before?.path !== file;
    yield new Segment({ source: "path", kind: "code", file, blob: after?.blob }, file, isNew ? undefined : []);
  }
  if (!after?.text) return;
  // Text that was harmless where it stood may not be where it was moved to.
  const isAllNew = !before || [kindOf, isWorkflow, isReportOnly].some((trait) => trait(oldPath) !== trait(path));
  yield new Segment({ source: "content", kind: kindOf(path), file: path }, after.text, isAllNew ? undefined : hunks);
}
