import { GATE_STATUSES } from "../../domain/records/gates.js";
import { choice, integer, list, object, string } from "../../domain/schema.js";
import { refuseToOverrule } from "../../workflow/agent-authority.js";
import { planGateStep, recordGateStep } from "../../workflow/audit/gates.js";
import { authorizedBy, described, gateName, run } from "../arguments.js";
import { result } from "../results.js";
import { defineTool } from "../tool.js";

export const GATE_TOOLS = [
  defineTool({
    name: "ar_gate_plan",
    description: "Records which gates the run must pass. The tier's floor is always among them.",
    effect: "writes",
    input: object(
      {},
      {
        run,
        require: described(list(gateName), "Gates beside the floor. An unbound run needs a list."),
        waive: described(list(gateName), "Gates that a person has excused. Needs authorized_by."),
        authorized_by: authorizedBy,
      },
    ),
    call: async ({ require: names, authorized_by, ...same }, host) =>
      result(await planGateStep({ ...same, require: names?.join(","), authorizedBy: authorized_by }, host)),
  }),

  defineTool({
    name: "ar_gate_record",
    description: "Records the real result of a gate that you ran elsewhere. It runs nothing, and the verdict says so.",
    effect: "writes",
    input: object(
      { name: gateName, summary: described(string, "What happened.") },
      {
        run,
        exit_code: described(integer, "Needed unless the status is BLOCKED or NOT_APPLICABLE."),
        status: described(choice(GATE_STATUSES), "The default follows the exit code."),
        command: described(string, "What was run, for the record only."),
        authorized_by: authorizedBy,
      },
    ),
    async call({ exit_code, authorized_by, ...same }, host) {
      await refuseToOverrule(same, host);
      return result(await recordGateStep({ ...same, exitCode: exit_code, authorizedBy: authorized_by }, host));
    },
  }),
];
