import { noRecords, PATHS, type RunRecords } from "../../domain/layout.js";
import type { GateRecord } from "../../domain/records/gates.js";
import type { Facts } from "../facts.js";
import { gateStates } from "../gate-states.js";
import { termsOf } from "../terms.js";
import type { Records } from "./records.js";
import type { Gate } from "./schemas.js";

/** The gates as the facts of a run that has nothing else, since both formats judge gates by the same rules. */
export function gateFacts({ tier, gatePlan, gates }: Records, asOf: string): Facts {
  const records: RunRecords = {
    ...noRecords(),
    hashes: new Map([...gates.keys()].map((name) => [PATHS.gate(name), ""])),
    gates: new Map([...gates].map(([name, gate]) => [name, [toAttempt(name, gate)]])),
    gatePlan: gatePlan && {
      tier,
      required: gatePlan.required,
      requested: gatePlan.requested ?? [],
      requested_source: "default",
      waived: (gatePlan.waived ?? []).map(({ name, authorized_by }) => ({ name, authorized_by: authorized_by ?? "" })),
      planned_at: "",
    },
  };
  const terms = { ...termsOf(records, asOf), tier };
  return { ...terms, gates: gateStates(terms), seats: [], files: [], standings: [] };
}

function toAttempt(name: string, gate: Gate): GateRecord {
  return {
    gate: name,
    command: gate.command ?? "",
    exit_code: gate.exit_code ?? null,
    status: gate.status ?? (gate.exit_code ? "FAIL" : "PASS"),
    summary: gate.summary ?? "",
    output_tail: gate.output_tail ?? "",
    recorded_at: gate.recorded_at ?? "",
    source: gate.source ?? "record",
    authorized_by: gate.authorized_by ?? "",
  };
}
