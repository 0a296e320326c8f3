import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as library from "../../src/index.js";
import { createProject, FAULT, finding, GUARD, REFUND, raises, readRecord, responses } from "../support/project.js";

export const CURE = "if (cents > order.paid - order.refunded) throw new RangeError('too much');";
export const FIXED = REFUND.replace(FAULT, CURE);
export const INVENTED = "order.refunded = eval(request.body.amount);";

/** The first of these scripts that has an answer gives it. */
export const all =
  (...scripts) =>
  (request) =>
    scripts.map((script) => script(request)).find((answer) => answer !== undefined);

const during = (phase, answer) => (request) => (request.phase === phase ? answer(request) : undefined);

export const silent = () => undefined;
export const bug = (differences = {}) => raises("security", finding(differences));
export const refutes = (quote = GUARD, evidence = undefined) =>
  during("rebuttal", (request) => responses(request, "refute", quote, evidence));
export const concurs = during("concurrence", () => ({ reasoning: "It cannot happen.", agrees_false_positive: true }));
export const callsFixed = (quote = CURE, evidence = undefined) =>
  during("fix_check", (request) => responses(request, "refute", quote, evidence));

/** Seats that would let anything through. */
export const lenient = all(refutes(), concurs, callsFixed(""));

export const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

export const statusesOf = ({ findings }) => Object.fromEntries(findings.map(({ id, status }) => [id, status]));

export const phasesOf = (requests) => requests.map(({ phase }) => phase);

export function writeRecord({ run_dir }, path, value) {
  writeFileSync(join(run_dir, path), JSON.stringify(value));
}

export function editRecord(run, path, edit) {
  writeRecord(run, path, edit(readRecord(run, path)));
}

/** A project with the triage commands. `again` reviews with another script, and adds the requests that it `sent`. */
export async function triageProject(options = {}) {
  const project = await createProject(options);
  return Object.assign(project, {
    status: (more = {}) => library.status(project.host(more)),
    findings: (more = {}) => library.findings(project.host(more)),
    triage: (decision, more = {}) =>
      library.triage(project.host({ decision, id: "security-1", by: "Dana", evidence: "I ran it.", ...more })),
    async again(script = silent, more = {}, review = project.review) {
      const before = project.requests.length;
      project.script = script;
      return { ...(await review(more)), sent: project.requests.slice(before) };
    },
  });
}

/** A project after its first review. */
export async function reviewed(script = bug(), options = {}) {
  const project = await triageProject(options);
  return { project, first: await project.again(script) };
}

/** Moves the base on, and the branch with it. */
export function rebase(project) {
  project.git("switch", "-q", "main");
  project.commit({ "NEWS.md": "# News\n" });
  project.git("switch", "-q", "feature");
  project.git("rebase", "-q", "main");
}
