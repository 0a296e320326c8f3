// What each function of the library takes.
import { callback, flag, integer, kind, oneOf, required, text, texts } from "./check.js";

export const RUN = { run: text };

const SETTLING = {
  risk: text,
  devProviders: text,
  gates: texts,
  policy: text,
  trajectory: text,
  evidence: text,
  product: text,
  rebuttalPolicy: text,
  request: kind<never>("left out. To review a request by its number, call ci.review", () => false),
};
const SEATING = { pins: texts, catalogFile: text, allowDegraded: flag, authorizedBy: text };
const NOTES = { contextFile: text, context: text };

export const INTAKE = { ...SETTLING, range: text, require: text, pins: texts };
export const REVIEW = { ...INTAKE, ...SEATING, ...NOTES, full: flag };
export const SCAN = {
  range: text,
  staged: flag,
  each: flag,
  trajectory: text,
  cite: flag,
  devProviders: text,
  policy: text,
};
export const VERIFY = { ...RUN, key: text, commit: text, base: text, strict: flag, anyVerdict: flag };
export const SETUP = { devProviders: text, gates: texts, notApplicable: texts, by: text, force: flag, ask: callback };

export const TRIAGE = {
  ...RUN,
  decision: required(oneOf("confirm", "dismiss", "accept", "fixed")),
  id: required(text),
  evidence: text,
  by: text,
  byAgent: flag,
  expires: text,
};
export const EXPORT = { ...RUN, id: required(text), out: text };

export const REPORT = { ...RUN, format: text, out: text };
export const TRENDS = { root: text, outDir: text, stamp: text };
export const PUBLISH = {
  ...RUN,
  host: text,
  repo: text,
  pr: kind<string | number>("a number", (value) => text.fits(value) || integer.fits(value)),
  sha: text,
  failOn: text,
  apiUrl: text,
  targetUrl: text,
  dryRun: flag,
};

export const CI_GATES = { ...INTAKE, names: texts, part: text, out: required(text) };
export const CI_REVIEW = {
  ...REVIEW,
  gateRecords: text,
  gateJobs: text,
  request: text,
  head: text,
  failOn: text,
  publish: flag,
  reports: text,
};

export const INIT = { ...SETTLING, diffRef: text, bind: flag };
export const ASSIGN = { ...RUN, ...SEATING };
export const PREPARE = { ...RUN, ...NOTES };
export const RUN_PANEL = { ...PREPARE, force: flag };
export const INGEST = {
  ...RUN,
  responseFile: text,
  response: text,
  phase: oneOf("panel", "rebuttal", "concurrence", "fix_check"),
  role: text,
  shard: integer,
  finding: text,
};
export const REBUTTAL = { ...RUN, prepare: flag };
export const CONCUR = { ...REBUTTAL, promptFile: text, prompt: text, finding: text, excludeFamilies: text };

export const GATE_PLAN = { ...RUN, require: text, waive: texts, authorizedBy: text };
export const GATE_RUN = { ...RUN, name: text, command: texts, summary: text, onOutput: callback };
export const GATE_RECORD = {
  ...RUN,
  name: required(text),
  summary: required(text),
  exitCode: integer,
  status: text,
  authorizedBy: text,
  command: text,
};

export const EVIDENCE = {
  pack: required(text),
  manifest: required(text),
  repository: required(text),
  fixture: required(texts),
  root: text,
  revision: text,
};
export const EVIDENCE_RUN = { ...EVIDENCE, runId: required(text) };
