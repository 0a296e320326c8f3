// A finding's proof: what it shows, then the test and every trial of it.
import type { Trial } from "../../../domain/records/proofs.js";
import type { ProofSummary } from "../../../domain/verdict.js";
import { failureOf, proofSentence } from "../../proofs.js";
import { type Content, html } from "../markup.js";
import { fold } from "../page.js";
import { listing, mono, prose } from "../parts.js";

const RESULTS: Record<Trial["result"], string> = {
  assertion_failed: "fails an assertion",
  passed: "passes",
  errored: "ends in an error",
  stopped: "was stopped at a limit",
};

export function proofOf(proof: ProofSummary): Content {
  const { test, model, runner, check, on_change, on_base, on_subject } = proof;
  const record = test && [
    html`<p>${mono(test.path)}, written by ${model} for ${mono(runner)}:</p>`,
    listing(test.source),
    trial("the change that it was written for", on_change),
    trial("the base", on_base),
    on_subject?.tree !== on_change?.tree && trial("this change", on_subject),
    check && [
      html`<p>${check.model} <strong>${check.agrees ? "agrees" : "does not agree"}</strong> that it asserts the intended behaviour.</p>`,
      prose(check.reasoning),
    ],
  ];
  return [
    html`<div class="state">${proofSentence(proof).replace(/^Proof: /, "")}</div>`,
    listing(failureOf(proof) ?? ""),
    record && fold("The test and its trials", record),
  ];
}

function trial(where: string, run: Trial | null): Content {
  if (!run) return null;
  const result = html`On ${where} (${mono(run.tree.slice(0, 12))}) it <strong>${RESULTS[run.result]}</strong>`;
  const output = listing(run.output_tail);
  return output ? fold(result, output) : html`<p>${result}</p>`;
}
