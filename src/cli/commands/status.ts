import { ReviewError } from "../../domain/errors.js";
import { plural } from "../../domain/text.js";
import { EXIT_CODES } from "../../domain/verdict.js";
import { type Block, code, item, section } from "../../reports/document.js";
import { findingBlocks } from "../../reports/findings.js";
import { hitLine, verdictTitle } from "../../reports/verdict.js";
import { type ExportedProof, exportProof } from "../../workflow/proofs/export.js";
import type { RunChoice } from "../../workflow/runs/open-run.js";
import { findings, status } from "../../workflow/status.js";
import type { Handler } from "../wiring.js";

const STORED = {
  current: [],
  outdated: [item("verdict.json is out of date: it, the records or the date have changed since it was written.")],
  none: [item("No verdict has been written yet.")],
};

export const statusCommand: Handler<RunChoice> = async ({ host, print }, choice) => {
  const result = await status(choice, host);
  const moved = result.moved ? [item("This run is about code that has since been changed.")] : [];
  print(result, [
    verdictTitle(result),
    ...section("Why", [...moved, ...result.reasons.map(item), ...STORED[result.stored_verdict]]),
    ...section(
      "Caveats",
      result.caveats.map(({ message }) => item(message)),
    ),
    ...section("Next", result.next_steps.map(item)),
  ]);
  return EXIT_CODES[result.verdict];
};

type FindingsFlags = RunChoice & { export?: string; out?: string };

export const findingsCommand: Handler<FindingsFlags> = async ({ host, print }, { export: id, out, ...choice }) => {
  if (id !== undefined) {
    const exported = await exportProof({ ...choice, id, out }, host);
    print(exported, exportBlocks(exported, out !== undefined));
    return 0;
  }
  if (out !== undefined) throw new ReviewError("usage", "--out is for a proof. Name its finding with --export ID.");
  const result = await findings(choice, host);
  const summary = `${result.run_id}: ${plural(result.findings.length, "finding")}, ${plural(result.hits.length, "hit")}`;
  const title: Block = {
    kind: "title",
    tone: "plain",
    text: result.moved ? `${summary} (the code has changed since)` : summary,
  };
  print(result, [
    title,
    ...section("Findings", findingBlocks(result.findings, result.run_id)),
    ...section("Hits", result.hits.map(hitLine)),
  ]);
  return 0;
};

function exportBlocks({ id, out, path, command, warning }: ExportedProof, isPlacedByHand: boolean): Block[] {
  return [
    { kind: "title", tone: "plain", text: `Wrote the proof of ${id} to ${out}` },
    item(warning),
    ...(isPlacedByHand
      ? [item(`It was written to be at ${path}. In another folder, its imports may need mending.`)]
      : []),
    item(command ? "Run it from the top of the repository:" : "Run it with the project's other tests."),
    ...code(command ?? ""),
  ];
}
