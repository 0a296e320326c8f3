import { boolean, nonBlank, object } from "../../domain/schema.js";
import { aggregateRun } from "../../workflow/aggregate.js";
import { status } from "../../workflow/status.js";
import { checkDigest } from "../../workflow/verification/digest-check.js";
import { standingVerdict } from "../../workflow/verification/standing-verdict.js";
import { verify } from "../../workflow/verify.js";
import { described, run } from "../arguments.js";
import { result, verdictResult } from "../results.js";
import { defineTool } from "../tool.js";

const input = object({}, { run });

export const VERDICT_TOOLS = [
  defineTool({
    name: "ar_status",
    description: "Says where a run stands now, and what to do next.",
    effect: "reads",
    input,
    call: async (args, host) => result(await status(args, host)),
  }),

  defineTool({
    name: "ar_aggregate",
    description: "Computes the verdict from the run's records, and writes and signs it. Relay it word for word.",
    effect: "writes",
    input,
    call: async (args, host) => verdictResult(await aggregateRun(args, host)),
  }),

  defineTool({
    name: "ar_check_digest",
    description: "Checks that the run's files match its digest and give its verdict. ar_verify checks who signed it.",
    effect: "reads",
    input,
    async call(args, host) {
      const check = await checkDigest(args, host);
      return result({ intact: check.intact }, JSON.stringify(check));
    },
  }),

  defineTool({
    name: "ar_get_verdict",
    description: "Returns the stored verdict. It is an error if there is none, or it is edited or out of date.",
    effect: "reads",
    input,
    call: async (args, host) => verdictResult(await standingVerdict(args, host)),
  }),

  defineTool({
    name: "ar_verify",
    description: "Checks the signature, digest and verdict, offline. `ok` is true for an authentic PASS.",
    effect: "reads",
    input: object(
      {},
      {
        run,
        commit: described(nonBlank, "The run must be about this commit's tree."),
        base: described(nonBlank, "With commit: the branch to merge into. The default is the default branch."),
        strict: described(boolean, "Refuse a verdict that has a caveat."),
      },
    ),
    call: async (args, host) => result(await verify(args, host)),
  }),
];
