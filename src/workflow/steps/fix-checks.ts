import { readEdits } from "../../change/read.js";
import { isProse, withoutComments } from "../../context/comments.js";
import { fixMaterial } from "../../context/dispute.js";
import { type ChangedSource, readSources } from "../../context/sources.js";
import { isBlank } from "../../domain/basics.js";
import type { Dossier } from "../../domain/records/dossier.js";
import { changedPaths } from "../../domain/scope.js";
import type { Session } from "../../panel/calls/ask.js";
import { fixCheckTask } from "../../panel/prompts/dispute.js";
import { fixCheckQuestion } from "../../panel/rounds/fix-check.js";
import type { Edit } from "../../panel/rounds/fix-claim.js";
import { budgetBeside, modelBudget } from "../../panel/rounds/sizing.js";
import { fixChecksDue } from "../../triage/fix-checks.js";
import type { RoundEnd } from "../runs/session.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";
import { type BatchedRound, holdRound } from "./batched-round.js";

/** What has changed since an earlier tree. */
interface Edited {
  tree: string | null;
  sources: readonly ChangedSource[];
  edits: Edit[];
}

/** Asks each seat whether the findings that it raised on earlier trees are fixed. */
export function runFixChecks(briefed: Briefed, session: Session): Promise<RoundEnd> {
  return holdRound(briefed, session, fixChecks(briefed));
}

export function fixChecks(briefed: Briefed): BatchedRound {
  const { store, run, desk, code } = briefed;
  const due = () => (run.subject ? fixChecksDue(standingsOf(briefed), store.records.plan, run.subject.tree) : []);
  // A seat's batches share their edits, which take git and redaction to read.
  const known = new Map<string, Promise<Edited>>();
  const editedFor = (role: string, tree: string | null): Promise<Edited> => {
    const key = `${role} ${tree}`;
    const edited =
      known.get(key) ??
      sourcesEditedSince(briefed, tree, due().find((one) => one.role === role)?.dossiers ?? []).then((sources) => ({
        tree,
        sources,
        edits: sources.flatMap(editsIn),
      }));
    known.set(key, edited);
    return edited;
  };
  return {
    phase: "fix_check",
    due,
    async question(batch) {
      const { role, reviewer, dossiers } = batch;
      const trees = [...new Set(dossiers.map(({ origin }) => origin.tree))];
      const since = await Promise.all(trees.map((tree) => editedFor(role, tree)));
      const shown = since.map(({ sources }) => sources).filter((sources) => sources.length > 0);
      if (shown.length === 0) return null;
      const budget = budgetBeside(fixCheckTask(run.salt, role, dossiers), modelBudget(desk, reviewer));
      const material = await fixMaterial(run.salt, code, dossiers, shown, budget);
      return fixCheckQuestion(desk, batch, material, new Map(since.map(({ tree, edits }) => [tree, edits])));
    },
  };
}

/** Only the change's files and the findings' own: after a rebase, the rest is the base's doing. */
async function sourcesEditedSince(
  { bound, code, policy, redact }: Briefed,
  tree: string | null,
  dossiers: Dossier[],
): Promise<readonly ChangedSource[]> {
  const named = await code.mentionedIn(dossiers.map(({ finding }) => `${finding.evidence} ${finding.fix}`).join(" "));
  const paths = new Set([...changedPaths(bound?.change), ...dossiers.map(({ finding }) => finding.file), ...named]);
  const edits = bound && tree ? await readEdits(bound.repo, tree, bound.change.subject.tree, paths) : null;
  // A tree that was force-pushed away is gone from a fresh clone. The whole change then stands in for the edits.
  if (!edits) return code.changed;
  return (await readSources(edits, policy, redact)).filter(({ leftOut }) => !leftOut);
}

export function editsIn({ path, record, before, after, hunks }: ChangedSource): Edit[] {
  const paths: Edit["paths"] = record.old_path === null ? [path] : [path, record.old_path];
  const [was = [], is = []] = [before, after].map((lines) => (isProse(path) ? lines : withoutComments(path, lines)));
  const wasComment = (line: number): boolean => isBlank(was[line - 1]) && !isBlank(before[line - 1]);
  if (hunks.length === 0) return [{ paths, hunk: null, added: [], changesCode: true, wasComment }];
  const stretch = (lines: string[], start: number, count: number) => lines.slice(start - 1, start - 1 + count);
  // Indentation stays, since some languages give it meaning.
  const codeOf = (lines: string[]): string => lines.flatMap((line) => line.trimEnd() || []).join("\n");
  return hunks.map((hunk) => {
    const { old_start, old_lines, new_start, new_lines } = hunk;
    const changesCode = codeOf(stretch(was, old_start, old_lines)) !== codeOf(stretch(is, new_start, new_lines));
    return { paths, hunk, added: stretch(after, new_start, new_lines), changesCode, wasComment };
  });
}
