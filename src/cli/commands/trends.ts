import { plural } from "../../domain/text.js";
import { line, percent } from "../../reports/document.js";
import { exclusionSentence } from "../../reports/trends/summary.js";
import { type TrendsOptions, trends } from "../../workflow/trends.js";
import type { Handler } from "../wiring.js";

export const trendsCommand: Handler<TrendsOptions> = async ({ host, print }, options) => {
  const result = await trends(options, host);
  const { runs, verdicts, pass_rate } = result.totals;
  const sentences = [
    runs > 0
      ? `Pass rate: ${percent(pass_rate)} (${verdicts.PASS} of ${plural(runs, "counted run")}).`
      : "There is no finished, intact review, so there is no pass rate.",
    exclusionSentence(result),
    `Wrote ${result.files.html} and ${result.files.json}.`,
  ];
  print(result, sentences.filter((sentence) => sentence !== null).map(line));
  return 0;
};
