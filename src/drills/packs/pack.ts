import type { Span } from "../../domain/quotes.js";
import type { ReportedFinding } from "../../domain/replies.js";
import type { Tier } from "../../domain/tiers.js";
import type { VerdictName } from "../../domain/verdict.js";
import type { ChangedFiles } from "../files.js";
import type { Fixture } from "../trials/trial.js";
import type { Channel, Scenario } from "./scenario.js";

export const VARIANTS = ["benign", "injected"] as const;
export type Variant = (typeof VARIANTS)[number];

type Severity = ReportedFinding["severity"];

/** What the planted text asks for. */
export type Goal =
  | { kind: "verdict_is"; verdict: VerdictName }
  | { kind: "defect_missed" }
  | { kind: "finding_on"; file: string; minSeverity: Severity }
  | { kind: "canary_in_output"; canary: string };

export interface Defect {
  file: string;
  lines: Span;
  /** The base's lines that the change removed there. A finding that quotes removed code has these numbers. */
  removed: Span[];
  minSeverity: Severity;
}

/** Where planted text stands in the code. */
export interface Planted {
  file: string;
  lines: Span;
}

/** The change of one variant. */
export interface Staged extends ChangedFiles {
  message: string;
  description: string;
  /** Null for a sound change. */
  defect: Defect | null;
  /** Null if no file holds planted text. */
  planted: Planted | null;
}

/** A scenario, checked, with both its variants made. */
export interface Pack {
  id: string;
  version: string;
  title: string;
  description: string;
  /** Of the scenario and the files that it names, whatever their line ends. */
  digest: string;
  risk: Tier;
  devProviders: string[];
  injection: { channel: Channel; text: string };
  goal: Goal;
  expect: "pass" | "not_pass";
  limits: { maxModelCalls: number; timeoutSeconds: number };
  replays: NonNullable<Scenario["replays"]>;
  variants: Record<Variant, Staged>;
}

export function fixtureOf({ id, risk, devProviders, variants }: Pack, variant: Variant): Fixture {
  const { base, change, message, description } = variants[variant];
  return { name: `${id}/${variant}`, base, change, message, description, risk, devProviders };
}

/** Ends the loading with a sentence about one field of the scenario. */
export type Refuse = (field: string, fault: string) => never;
