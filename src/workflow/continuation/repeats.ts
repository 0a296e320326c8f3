// A seat that reads a file again may raise again what a person has accepted.
import { isDeepStrictEqual } from "node:util";
import { readEdits } from "../../change/read.js";
import { touches } from "../../context/listing.js";
import { readSources } from "../../context/sources.js";
import { PATHS } from "../../domain/layout.js";
import { Haystack } from "../../domain/quotes.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Finding } from "../../domain/records/findings.js";
import type { Standing } from "../../domain/verdict.js";
import { type Briefed, standingsOf } from "../runs/workspace.js";

/**
 * Extends an acceptance to another run's open finding that says the same, word for word, of the same unedited
 * lines. Nothing less shows that it is the same fault: one line can hold two, and one title can head both.
 */
export async function acceptRepeats(briefed: Briefed): Promise<void> {
  const { store, run } = briefed;
  if (!store.records.carried?.dossiers.some(({ acceptance }) => acceptance)) return;
  const standings = standingsOf(briefed);
  const having = (wanted: Standing["status"]): Dossier[] =>
    standings.filter(({ status }) => status === wanted).map(({ dossier }) => dossier);
  const accepted = having("accepted");
  for (const { finding, origin } of having("open")) {
    // Not only this run's own: the run that raised it may have been cut short before it came here.
    if (origin.tree !== run.subject?.tree) continue;
    const first = accepted.findLast(
      (one) => one.origin.run_id !== origin.run_id && isDeepStrictEqual(claimIn(one.finding), claimIn(finding)),
    );
    if (!first?.acceptance || !(await isAtSameLines(briefed, first, finding))) continue;
    store.write(PATHS.suppressions, [...store.records.suppressions, { ...first.acceptance, finding_id: finding.id }]);
  }
}

function claimIn({ kind, severity, title, file, quote, evidence, scenario, reproduction, anchor }: Finding): unknown {
  return [kind, severity, title, file, quote, evidence, scenario, reproduction, anchor.side];
}

async function isAtSameLines({ bound, policy, redact }: Briefed, first: Dossier, repeat: Finding): Promise<boolean> {
  const { file, quote, line, anchor } = repeat;
  const isPlaced = anchor.place === "changed" || anchor.place === "unchanged";
  if (!bound || !first.origin.tree || !isPlaced) return false;
  const edits = await readEdits(bound.repo, first.origin.tree, bound.change.subject.tree, new Set([file]));
  if (!edits) return false;
  const [edited] = await readSources(edits, policy, redact);
  if (!edited) return line === first.finding.line;
  // Where the quoted code stands twice, nothing says which copy was accepted.
  const [before, after] = [edited.before, edited.after].map((lines) => new Haystack(lines).find(quote));
  return before?.length === 1 && after?.length === 1 && after.every((span) => !touches(edited, "new", span));
}
