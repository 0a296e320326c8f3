import type { Check, CheckInput, CheckResult, Outcome } from "./check.js";
import { placeIn } from "./positions.js";
import { type Position, type Trace, UNREAD_CODES, type Unread, WHOLE_LOG } from "./trace.js";

const STATUSES = new Set(["match", "no_match", "unknown"]);

/** One result for each check, in order. Without a log, every one is unknown. */
export async function runChecks(
  checks: readonly Check[],
  input: CheckInput | undefined,
): Promise<{ results: CheckResult[]; partial: boolean }> {
  if (!input) return { results: checks.map((check) => resultOf(check, "unknown")), partial: true };
  const place = placeIn(input.trace);
  const results = await Promise.all(checks.map((check) => attempt(check, input, place)));
  const gaps = gapsIn(
    input.trace,
    results.filter((_, index) => checks[index]?.marksPartial),
  );
  const judged = results.map((result, index) => doubted(result, gaps, checks[index]?.needsWholeLog));
  return { results: judged, partial: gaps.length > 0 };
}

async function attempt(check: Check, input: CheckInput, place: (at: Position) => Position): Promise<CheckResult> {
  try {
    const found = await check.run(input);
    if (!isConsistent(found)) return resultOf(check, "error");
    const unread = found.unread.map(({ code, at }) => ({ code, at: place(at) }));
    return resultOf(check, found.status, found.evidence.map(place), unread);
  } catch {
    // The exception may quote the log.
    return resultOf(check, "error");
  }
}

function isConsistent({ status, evidence, unread }: Outcome): boolean {
  return (
    STATUSES.has(status) &&
    (status === "match") === evidence.length > 0 &&
    (status !== "no_match" || unread.length === 0) &&
    unread.every(({ code }) => UNREAD_CODES.includes(code))
  );
}

function resultOf(
  { id, version = 1, severity, title }: Check,
  status: CheckResult["status"],
  evidence: Position[] = [],
  unread: Unread[] = [],
): CheckResult {
  const complete = (status === "match" || status === "no_match") && unread.length === 0;
  return { id, version, severity, title, status, complete, evidence, unread };
}

/** Why the log is partial, with one position for each cause. A check that broke cannot show that the log is whole. */
function gapsIn(trace: Trace, markers: CheckResult[]): Unread[] {
  const marked = markers.flatMap(({ id, status, evidence }): Unread[] => {
    if (status !== "match" && status !== "error") return [];
    const code = id === "integrity.history_compacted" ? "compacted" : "undecidable";
    return [{ code, at: evidence[0] ?? WHOLE_LOG }];
  });
  return [...trace.unread.slice(0, 1), ...marked];
}

/** On a partial log a match stands, but finding nothing shows nothing. */
function doubted(result: CheckResult, gaps: Unread[], needsWholeLog = false): CheckResult {
  if (gaps.length === 0 || result.status === "error") return result;
  if (result.status === "match" && !needsWholeLog) return { ...result, complete: false };
  return { ...result, status: "unknown", complete: false, evidence: [], unread: [...result.unread, ...gaps] };
}
