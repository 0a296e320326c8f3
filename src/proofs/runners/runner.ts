import type { Policy } from "../../domain/policy.js";
import type { TreeFiles } from "../../domain/tree.js";

/** The file that a finding is about, in its tree. */
export interface Target {
  file: string;
  paths: ReadonlySet<string>;
  read: TreeFiles["read"];
  settings: NonNullable<Policy["proofs"]>;
}

/** How one test ended. `assertion` is a failed assertion in the proof itself; any other failure is an `error`. */
export type Ending = "passed" | "assertion" | "error" | "skipped";

/** One execution of a test, at the top of the tree. */
export interface Job {
  command: string[];
  files?: Record<string, string>;
  env?: Record<string, string>;
  /** Where the command leaves its report. */
  report?: string;
  /** Throws if the report cannot be read. */
  endings(left: { report: string; output: string }): Ending[];
}

export interface Runner {
  name: string;
  /** What the seat has to know to write a test that this runner can judge. */
  howToWrite: string;
  timeoutS?: number;
  /** The policy's `exclude`. A test's output goes to a model, so the test gets none of these files. */
  withheld?: string[];
  /** A path that the tree does not have. */
  placeFor(finding: { id: string }): string;
  /** `scratch` is a folder in the copy, for whatever the runner brings and leaves. */
  job(testPath: string, scratch: string): Job;
}

/** Null for a file that is not its kind. */
export type RunnerKind = (target: Target) => Promise<Runner | null> | Runner | null;
