import { ReviewError } from "../../domain/errors.js";
import { choice, nonBlank, object } from "../../domain/schema.js";
import { runForDismissal } from "../../workflow/agent-authority.js";
import { concur } from "../../workflow/audit/concur.js";
import { findings } from "../../workflow/status.js";
import { triage } from "../../workflow/triage.js";
import { described, findingId, prepare, run } from "../arguments.js";
import { result, roundResult, verdictResult } from "../results.js";
import { defineTool } from "../tool.js";

const evidence = described(nonBlank, "What you saw that decides it: the file, the line and the code.");

export const DECISION_TOOLS = [
  defineTool({
    name: "ar_findings",
    description: "Lists the run's findings, with their code and where each stands, and the gates' hits.",
    effect: "reads",
    input: object({}, { run }),
    call: async (args, host) => result(await findings(args, host)),
  }),

  defineTool({
    name: "ar_concur",
    description:
      "Asks an uninvolved family about dismissing findings. With no evidence, it puts the counter-evidence that the " +
      "program checked in the rebuttal round, and agreement dismisses. With yours, ar_triage must follow.",
    effect: "uses the router",
    input: object({}, { run, finding: findingId, evidence, prepare }),
    async call({ evidence, ...options }, host) {
      if (evidence === undefined) return roundResult(await concur(options, host));
      if (!options.finding) throw new ReviewError("usage", "Say which finding the evidence is about, with `finding`.");
      const run = await runForDismissal(options, options.finding, host);
      return roundResult(await concur({ ...options, run, prompt: evidence }, host));
    },
  }),

  defineTool({
    name: "ar_triage",
    description:
      "Decides a finding in your own name, and returns the new verdict. A confirmed finding is FAIL until fixed. " +
      "A dismissal counts only if an uninvolved model concurs; reproduced, critical and injection findings, and all under " +
      "`triage: manual`, are for a person. To close a finding that you have fixed, review again.",
    effect: "uses the router",
    input: object({ decision: choice(["confirm", "dismiss"]), id: findingId, evidence }, { run }),
    async call(args, host, client) {
      const run = args.decision === "dismiss" ? await runForDismissal(args, args.id, host) : args.run;
      return verdictResult(await triage({ ...args, run, by: client, byAgent: true }, host));
    },
  }),
];
