// Puts a person's decision on the record, whether it was typed at a terminal or in a comment.
import { timestamp } from "../../domain/basics.js";
import { blocks } from "../../domain/findings.js";
import { PATHS } from "../../domain/layout.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { RunStore } from "../../store/run-store.js";
import { requireSameRouter } from "../runs/open-run.js";
import { openSession, withRouter } from "../runs/session.js";
import { requireOwnTransport } from "../runs/transport.js";
import type { Briefed } from "../runs/workspace.js";
import { motionFor, seekConcurrence } from "./concurrences.js";

export interface Word {
  by: string;
  /** Already redacted. */
  evidence: string;
  byAgent?: boolean;
}

const CLASSIFICATIONS = { confirm: "confirmed", dismiss: "false_positive", fixed: "fixed" } as const;

export function recordAcceptance(store: RunStore, id: string, { by, evidence }: Word, expires: string | null): void {
  store.write(PATHS.suppressions, [...store.records.suppressions, { finding_id: id, evidence, owner: by, expires }]);
}

/** Null once it is recorded, else why not. A dissent is an answer; with no answer at all, a dismissal is not recorded. */
export async function recordDecision(
  briefed: Briefed,
  decision: keyof typeof CLASSIFICATIONS,
  dossier: Dossier,
  { by, evidence, byAgent }: Word,
  checkpoint?: () => void,
): Promise<string | null> {
  const { finding } = dossier;
  const motion = await motionFor(briefed, dossier, "person", evidence);
  if (decision === "dismiss" && needsConcurrence(dossier)) {
    requireOwnTransport(briefed.host, "`panel concur --prompt-file` and `panel ingest` first");
    requireSameRouter(briefed);
    const stop = await withRouter(briefed, (router) =>
      seekConcurrence(briefed, openSession(briefed, router, checkpoint), motion),
    );
    if (stop) return `A dismissal needs an uninvolved model to concur, and none answered. ${stop.message}`;
  }
  const classification = CLASSIFICATIONS[decision];
  briefed.store.write(PATHS.validation(`${finding.id}.${classification}`), {
    finding_ids: [finding.id],
    classification,
    evidence,
    decided_by: by,
    ...(byAgent && { by_agent: true }),
    decided_at: timestamp(new Date()),
    cites: await briefed.code.cite([finding.file, ...motion.restsOn]),
  });
  return null;
}

/** `panel concur` may have got one already, which is how a dismissal is made with no key. */
export function needsConcurrence({ finding, concurrences }: Dossier): boolean {
  const last = concurrences.findLast(({ asked_by }) => asked_by === "person");
  return blocks(finding) && (!last?.agrees_false_positive || last.lapsed === true);
}
