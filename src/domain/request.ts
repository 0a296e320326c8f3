import type { FromSchema } from "json-schema-to-ts";
import { boolean, nullableString, object, string } from "./schema.js";

/** A pull request, a merge request, or a place in a merge queue. Its title and description are a stranger's text. */
export const requestSchema = object({
  /** The name of a code host. */
  host: { type: "string", pattern: "^[a-z][a-z0-9-]*$" },
  /** `owner/name`, or a GitLab project's full path. */
  repository: string,
  /** Null in a merge queue, where the host names no request. */
  number: { type: ["integer", "null"] },
  /** The commit that takes the status. What was checked out may be a test merge of it. */
  head_commit: string,
  base_branch: string,
  /** Only where the host says which commit the change will land on, as a merge queue does. */
  base_commit: nullableString,
  source_branch: nullableString,
  from_fork: boolean,
  author: nullableString,
  title: string,
  description: string,
});
export type ChangeRequest = FromSchema<typeof requestSchema>;
