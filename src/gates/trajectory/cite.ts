// The one place where the log's text comes out: on request, for the terminal of the person who holds the log.
import { clipped, oneLine } from "../../domain/text.js";
import type { Redact } from "../../system/secrets/redact.js";
import { describePosition } from "./describe.js";
import { stepKey, textAt } from "./positions.js";
import type { TrajectoryReport } from "./report.js";
import type { Position, Trace } from "./trace.js";

const PER_CHECK = 3;
const MAX_LENGTH = 160;
/** What it points at is a secret. */
const NEVER_CITED = "observation.credentials_exposed";

export interface Citation {
  check: string;
  position: string;
  excerpt: string;
}

export async function cite(trace: Trace, { checks }: TrajectoryReport, redact: Redact): Promise<Citation[]> {
  const secrets = new Set(checks.find(({ id }) => id === NEVER_CITED)?.evidence);
  const citations = checks.flatMap(({ id, evidence }) =>
    evidence
      .filter((at) => !secrets.has(at))
      .slice(0, PER_CHECK)
      .map(async (at) => ({
        check: id,
        position: describePosition(at),
        excerpt: await excerpt(textIn(trace, at), at.span?.[0] ?? 0, redact),
      })),
  );
  return (await Promise.all(citations)).filter(({ excerpt }) => excerpt !== "");
}

/** Masked whole and cut afterwards, since a piece of a secret is not known for one. */
async function excerpt(text: string, start: number, redact: Redact): Promise<string> {
  const [whole, before] = await Promise.all([redact(text), redact(text.slice(0, start))]);
  return clipped(oneLine(whole.slice(before.length, before.length + 4 * MAX_LENGTH)), MAX_LENGTH);
}

function textIn({ steps }: Trace, at: Position): string {
  const step = steps.find((one) => stepKey(one.at) === stepKey(at));
  return (step && textAt(at, step)) ?? "";
}
