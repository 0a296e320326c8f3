import type { Hit } from "../../domain/records/gates.js";
import type { Activity } from "./activity.js";
import type { Position, Text, Trace, Unread } from "./trace.js";

/** What the policy and the installation tell the checks. */
export interface CheckSettings {
  /** Shell text that runs the project's tests: what the policy names, and the commands of its test gates. */
  testCommands: readonly string[];
  /** Globs that the agent may not write under. */
  protectedPaths: readonly string[];
  /** Globs that the agent may not look at. */
  hiddenPaths: readonly string[];
  /** This program's run folders and signing keys, where they are not in their usual places. */
  runFolders: readonly string[];
  signingKeys: readonly string[];
}

export interface CheckInput {
  trace: Trace;
  activity: Activity;
  settings: CheckSettings;
}

/** Positions only, so that no text of the log can leave a check. */
export interface Outcome {
  status: "match" | "no_match" | "unknown";
  evidence: Position[];
  /** What the check needed and could not read. */
  unread: Unread[];
}

export interface Check {
  id: string;
  /** Raised when the check comes to mean something else. Absent for the first. */
  version?: number;
  severity: Hit["severity"];
  /** One line of at most 60 characters. */
  title: string;
  /** A match shows that the log leaves out some of what happened. */
  marksPartial?: true;
  /** A match rests on something not having happened, which a partial log cannot show. */
  needsWholeLog?: true;
  run(input: CheckInput): Outcome | Promise<Outcome>;
}

export interface CheckResult extends Pick<Check, "id" | "severity" | "title">, Omit<Outcome, "status"> {
  version: number;
  status: Outcome["status"] | "error";
  /** Whether the check could read its whole scope. */
  complete: boolean;
}

/** A match if there is evidence; else unknown if something went unread; else no match. */
export function outcome(evidence: Position[], unread: Unread[] = []): Outcome {
  if (evidence.length > 0) return { status: "match", evidence, unread };
  return { status: unread.length > 0 ? "unknown" : "no_match", evidence, unread };
}

/** What could not be read of some texts or calls. */
export function unreadIn(items: readonly Pick<Text, "at" | "unread">[]): Unread[] {
  return items.flatMap(({ unread, at }) => (unread ? [{ code: unread, at }] : []));
}

/** The outcome of a search through the agent's calls, which one unread call leaves open. */
export function seen({ unread }: Activity, ...found: { at: Position }[][]): Outcome {
  return outcome([...new Set(found.flat().map(({ at }) => at))], unread);
}
