import { byBytes, sum } from "../../domain/basics.js";
import type { Artifact, Journey, Observation, OutcomeStatus } from "./schemas.js";

/** An observation beside the journey that it claims to follow. */
export interface Walk {
  journey: Journey;
  observation: Observation;
}

export interface MissingEvidence {
  step_id: string;
  kind: Artifact["kind"];
}

export function isDecided({ status }: { status: OutcomeStatus }): boolean {
  return status === "pass" || status === "fail";
}

export function missingEvidence({ journey, observation }: Walk): MissingEvidence[] {
  const kinds = new Map(observation.artifacts.map(({ id, kind }) => [id, kind]));
  return journey.steps.flatMap(({ id: step_id, evidence_required }, at) => {
    const cited = new Set(observation.steps[at]?.artifact_ids.map((id) => kinds.get(id)));
    return evidence_required.filter((kind) => !cited.has(kind)).map((kind) => ({ step_id, kind }));
  });
}

export function isCovered(walk: Walk): boolean {
  const { status, steps } = walk.observation;
  const isAllDecided = steps.every(({ outcomes }) => outcomes.every(isDecided));
  return status === "complete" && isAllDecided && missingEvidence(walk).length === 0;
}

/** One artifact for each path, in the order of the paths. */
export function distinctFiles(walks: Walk[]): Artifact[] {
  const byPath = new Map(walks.flatMap(({ observation }) => observation.artifacts).map((file) => [file.path, file]));
  return [...byPath.values()].sort((a, b) => byBytes(a.path, b.path));
}

export function totalBytes(artifacts: Artifact[]): number {
  return sum(artifacts.map(({ size_bytes }) => size_bytes));
}
