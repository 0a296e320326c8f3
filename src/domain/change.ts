import type { FromSchema } from "json-schema-to-ts";
import type { ChangeRequest } from "./request.js";
import { boolean, integer, nullableString, object, string } from "./schema.js";

const objectId = { type: "string", pattern: "^([0-9a-f]{40}|[0-9a-f]{64})$" } as const;

/** The exact code that a verdict is about: `tree` and `merge_base`. The rest says where they came from. */
export const subjectSchema = object({
  tree: objectId,
  merge_base: objectId,
  base_ref: string,
  base_commit: objectId,
  head_commit: objectId,
  branch: nullableString,
  working_tree: boolean,
});
export type Subject = FromSchema<typeof subjectSchema>;

/**
 * A run of removed and added lines, with no context. Starts count from 1; on a side with no lines, the start is the
 * line that follows the gap.
 */
export const hunkSchema = object({ old_start: integer, old_lines: integer, new_start: integer, new_lines: integer });
export type Hunk = FromSchema<typeof hunkSchema>;

export const FILE_STATUSES = ["added", "modified", "deleted", "renamed"] as const;

/** `binary`: of a known binary type and not executable. `opaque`: not text either, so nobody can vouch for it. */
export const CONTENT_KINDS = ["text", "binary", "opaque", "submodule"] as const;

export const EXECUTABLE_MODE = "100755";

export interface FileVersion {
  path: string;
  mode: string;
  blob: string;
  /** Empty unless this version is text. */
  text: string;
}

export interface ChangedFile {
  /** The new path, or the old one of a deleted file. */
  path: string;
  status: (typeof FILE_STATUSES)[number];
  content: (typeof CONTENT_KINDS)[number];
  before: FileVersion | null;
  after: FileVersion | null;
  hunks: Hunk[];
}

export interface Commit {
  id: string;
  /** `Name <address>` */
  author: string;
  committer: string;
  message: string;
}

export interface Change {
  subject: Subject;
  files: ChangedFile[];
  /** Oldest first. */
  commits: Commit[];
  /** The pull or merge request that proposes it. */
  request?: ChangeRequest;
}

/** Neighbouring lines that one commit added, whether or not they are still there. */
export interface AddedLines {
  commit: string;
  path: string;
  firstLine: number;
  text: string;
}

/** Why a family counts as an author of the change. */
export const authorSchema = object(
  { family: string, evidence: string },
  {
    /** The earlier run whose agent's log showed it. */
    carried_from: string,
  },
);
export type Author = FromSchema<typeof authorSchema>;
