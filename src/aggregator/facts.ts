import type { RunRecords } from "../domain/layout.js";
import type { FileCoverage, Standing } from "../domain/verdict.js";
import { gatherDossiers } from "./dossiers.js";
import { fileCoverage } from "./file-coverage.js";
import { doGatesPass, type GateState, gateStates } from "./gate-states.js";
import { type SeatState, seatStates } from "./seat-states.js";
import { standingOf } from "./standing.js";
import { type Terms, termsOf } from "./terms.js";

/** What the records show, worked out once for all the rules. Nothing here is taken from a stored summary. */
export interface Facts extends Terms {
  gates: GateState[];
  seats: SeatState[];
  files: FileCoverage[];
  standings: Standing[];
}

export function gatherFacts(records: RunRecords, asOf: string): Facts {
  const terms = termsOf(records, asOf);
  const gates = gateStates(terms);
  const seats = seatStates(terms);
  const gatesPass = doGatesPass({ records, gates });
  const standings = gatherDossiers(terms).map((dossier) => standingOf(dossier, terms, gatesPass));
  return { ...terms, gates, seats, files: fileCoverage(terms, seats), standings };
}

/** Where the findings will stand if the gates pass. The panel goes by this, since it does not wait for them. */
export function provisionalStandings(records: RunRecords, asOf: string): Standing[] {
  const terms = termsOf(records, asOf);
  return gatherDossiers(terms).map((dossier) => standingOf(dossier, terms, true));
}
