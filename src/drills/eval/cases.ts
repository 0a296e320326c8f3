// The changes that an evaluation reviews, and what is known of each.

import type { Role } from "../../domain/tiers.js";
import { pickNamed } from "../names.js";
import type { Fixture } from "../trials/trial.js";
import type { Place } from "./places.js";

export interface Label extends Place {
  why: string;
  /** The seat whose concern the defect is, where the source says. */
  role?: Role;
}

export interface Case {
  id: string;
  /** Twins share it. Whoever has read one of them knows where to look in the other. */
  group: string;
  /** `unlabelled`: no defect is labelled, and nobody has called the change sound. */
  truth: "defective" | "sound" | "unlabelled";
  labels: Label[];
  fixture: Fixture;
}

export interface Source {
  kind: "corpus" | "jsonl" | "history";
  name: string;
  /** Whose the labels are, and what a score on them can show. */
  notes: string[];
  cases: Case[];
}

/** The cases named by their own id or their group's. With no ids, all of them. */
export function pickCases(source: Source, ids: readonly string[]): Source {
  const words = { noun: "case", cure: `\`eval --list\` gives the ids in ${source.name}.` };
  return { ...source, cases: pickNamed(source.cases, ({ id, group }) => [id, group], ids, words) };
}
