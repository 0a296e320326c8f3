// What the verdict is about, and how a reader checks it without trusting the page.

import type { Subject } from "../../../domain/change.js";
import { plural } from "../../../domain/text.js";
import type { ShownRun } from "../../renderer.js";
import { TOOL_NAME } from "../../renderer.js";
import { isVerifiable } from "../../verdict.js";
import { type Content, html } from "../markup.js";
import { facts, table } from "../page.js";
import { listing, moment, mono, muted, words } from "../parts.js";

export function subjectSection(shown: ShownRun): Content {
  const { subject, risk, rules_version } = shown.verdict;
  const { run, change, damaged } = shown.records;
  const request = change?.request;
  const policy = run?.policy;
  return [
    !subject && html`<p>${whyNoCode(shown)}, so nothing ties its verdict to a commit.</p>`,
    facts([
      ["Product", run?.product],
      ["Request", request && [request.repository, request.number && ` #${request.number}`, `: ${request.title}`]],
      ...(subject ? codeFacts(subject) : []),
      ["Risk", risk && [risk, run && ` (${run.sources.risk})`]],
      [
        "Policy",
        policy && [mono(policy.file), ` from the ${words(policy.origin)}`, muted(["SHA-256 ", mono(policy.sha256)])],
      ],
      ["Started", run && moment(run.created_at)],
      ["Rules", `Version ${rules_version}`],
    ]),
    damaged.length > 0 && html`<h3>Damaged records</h3>`,
    table(
      "Damaged records",
      ["File", "Fault"],
      damaged.map(({ file, fault }) => [mono(file), fault]),
    ),
  ];
}

function whyNoCode({ isFormat1, records }: ShownRun): string {
  if (isFormat1) return "The run is of format 1";
  return records.run ? "The run is unbound" : "The run has no run.json that can be read";
}

function codeFacts(subject: Subject): [string, Content][] {
  return [
    ["Tree", [mono(subject.tree), subject.working_tree && ", taken from the working tree"]],
    ["Head", [mono(subject.head_commit), subject.branch && [" on ", mono(subject.branch)]]],
    ["Base", [mono(subject.base_commit), " on ", mono(subject.base_ref)]],
    ["Merge base", mono(subject.merge_base)],
  ];
}

export function verifySection(run: ShownRun): Content {
  const { attestation, signed_by } = run.verdict;
  const files = `${attestation.algorithm}, of ${plural(attestation.inputs, "file")}${run.warning ? " as they are now" : ""}`;
  const key = run.hasSignature &&
    signed_by && [mono(signed_by), muted("As the verdict names it. The signature was not checked for this page.")];
  return [
    html`<p>This page is not signed, and proves nothing. The evidence is the run's folder, ${mono("RUN")} below.</p>`,
    facts([
      ["Digest", [mono(attestation.digest), muted(files)]],
      ["Signing key", key || "None: what this page shows is not signed."],
    ]),
    html`<ol class="steps">${steps(run).map(([what, command]) => html`<li>${what}${listing(`${TOOL_NAME} ${command}`)}</li>`)}</ol>`,
  ];
}

/** No text of the run goes into a command, so none can change what it does. */
function steps({ verdict, warning, hasSignature, isFormat1 }: ShownRun): [string, string][] {
  const checkDigest = "aggregate --run RUN --check-digest";
  if (warning) return [["See how the run differs from its stored verdict, if it has one.", checkDigest]];
  const intact: [string, string] = [
    "Check that the files are intact and give this verdict. It prints the digest above.",
    checkDigest,
  ];
  if (isFormat1) return [intact];
  const authentic: [string, string] = [
    "In the repository, check the signature and that the run is about your commit. Get the public key from the signer, not from the run.",
    `verify RUN --key public.pem --commit COMMIT${verdict.verdict === "PASS" ? "" : " --any-verdict"}`,
  ];
  const faithful: [string, string] = [
    "Check this page against the run, with the release that made it. It prints nothing if they agree.",
    "report RUN --format html | cmp - PAGE.html",
  ];
  return [intact, ...(hasSignature && isVerifiable(verdict) ? [authentic] : []), faithful];
}
