import { line } from "../../reports/document.js";
import { type ReportOptions, report } from "../../workflow/report.js";
import type { Handler } from "../wiring.js";

export const reportCommand: Handler<ReportOptions> = async ({ host, print, warn }, options) => {
  const result = await report(options, host);
  const { format, verdict, out, text, warning } = result;
  if (warning) warn(warning);
  print(result, out ? [line(`Wrote the ${format} report of a ${verdict} run to ${out}.`)] : text);
  return 0;
};
