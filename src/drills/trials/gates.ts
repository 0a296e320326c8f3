// A trial's gates. Nothing of a fixture is executed, installed or fetched, so only those that read text run.
import type { RunRecords } from "../../domain/layout.js";
import { planGates } from "../../gates/plan.js";
import { gateRecord } from "../../gates/record.js";
import type { Bound, Matter } from "../../workflow/intake/matter.js";
import { type PreparedGates, recordGate, runPlannedGates } from "../../workflow/steps/gates.js";

const INDICATORS = "change-indicators";
const REAL_GATES = [INDICATORS, "secrets"];
const STUB = "(stub)";

export async function prepareTrialGates({
  settings,
  policy,
  bound,
}: Matter & { bound: Bound }): Promise<PreparedGates> {
  const plan = planGates({ settings, policy, applicable: REAL_GATES, waive: [], authorizedBy: null, now: new Date() });
  const { tree } = bound.change.subject;
  const summary = "Not run: a trial takes this gate as passing.";
  return {
    plan,
    async run(workspace) {
      for (const gate of plan.required.filter((name) => !REAL_GATES.includes(name))) {
        const record = gateRecord({
          gate,
          command: STUB,
          source: "record",
          status: "PASS",
          exit_code: 0,
          summary,
          tree,
        });
        recordGate(workspace, record);
      }
      await runPlannedGates(workspace, bound, { ...plan, required: REAL_GATES });
    },
  };
}

export function stubbedGates({ gates }: RunRecords): string[] {
  return [...gates.values()].flat().flatMap(({ gate, command }) => (command === STUB ? gate : []));
}

export function withoutIndicators(records: RunRecords): RunRecords {
  const { gates, gatePlan } = records;
  return {
    ...records,
    gates: new Map([...gates].filter(([name]) => name !== INDICATORS)),
    gatePlan: gatePlan && { ...gatePlan, required: gatePlan.required.filter((name) => name !== INDICATORS) },
  };
}
