import { ReviewError } from "../../domain/errors.js";
import { EXIT_CODES } from "../../domain/verdict.js";
import { line } from "../../reports/document.js";
import { verdictDocument } from "../../reports/verdict.js";
import { aggregateRun } from "../../workflow/aggregate.js";
import type { RunChoice } from "../../workflow/runs/open-run.js";
import { checkDigest } from "../../workflow/verification/digest-check.js";
import { signOutside, verifyOutside } from "../../workflow/verification/outside-signature.js";
import type { Handler } from "../wiring.js";

type Flags = RunChoice & { checkDigest?: boolean; sign?: boolean; verifySignature?: boolean };

export const aggregateCommand: Handler<Flags> = async ({ host, print }, flags) => {
  if (flags.sign && flags.verifySignature)
    throw new ReviewError("usage", "Pass --sign or --verify-signature, not both.");
  // Both of these check the digest too, so --check-digest beside one of them skips nothing.
  if (flags.sign || flags.verifySignature) {
    const result = await (flags.sign ? signOutside : verifyOutside)(flags, host);
    print(result, [line(result.message)]);
    return result.exit_code;
  }
  if (flags.checkDigest) {
    const result = await checkDigest(flags, host);
    print(result, [...result.drift.map(({ change, path }) => line(`DRIFT ${change} ${path}`)), line(result.message)]);
    return result.exit_code;
  }
  const result = await aggregateRun(flags, host);
  print(result, verdictDocument(result));
  return EXIT_CODES[result.verdict];
};
