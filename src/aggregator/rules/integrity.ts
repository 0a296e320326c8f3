import { isHandEdited, PATHS, type RunRecords } from "../../domain/layout.js";
import { named } from "../../domain/text.js";
import { REVIEW_AGAIN } from "../../domain/verdict.js";
import { blocked, type Reason, type Rule } from "../reason.js";

const RESTORE = ["Restore the run from a copy that you trust, or start a new one.", REVIEW_AGAIN];

/** The records are all there, readable, and the ones that the program wrote. */
export const checkIntegrity: Rule = ({ records }) => [
  ...records.damaged.map(({ file, fault }) =>
    blocked(
      "record-damaged",
      { file },
      `${file} cannot be used: ${fault}`,
      ...(isHandEdited(file) ? [`Mend ${file}, then run \`adversarial-review aggregate\`.`] : RESTORE),
    ),
  ),
  ...essentialRecords(records)
    .filter((file) => !records.hashes.has(file))
    .map((file) => blocked("record-missing", { file }, `${file} is missing from the run.`, ...RESTORE)),
  ...checkSeal(records),
];

function essentialRecords({ run }: RunRecords): string[] {
  return [
    PATHS.run,
    PATHS.seal,
    ...(run?.policy ? [PATHS.snapshot] : []),
    ...(run?.subject ? [PATHS.change, PATHS.carried] : []),
  ];
}

function checkSeal({ seal, hashes }: RunRecords): Reason[] {
  if (!seal) return [];
  const inHistory = new Set([...hashes].filter(([path]) => path.startsWith(PATHS.history)).map(([, hash]) => hash));
  const lost = Object.entries(seal.records)
    .filter(([path, sealed]) => sealed.some((hash) => hashes.get(path) !== hash && !inHistory.has(hash)))
    .map(([path]) => path)
    .sort();
  const reasons: Reason[] = [];
  if (lost.length > 0) {
    const sentence = `Records were changed or removed after they were sealed: ${named(lost)}.`;
    reasons.push(blocked("seal-broken", { files: lost }, sentence, ...RESTORE));
  }
  if (seal.foreign.length > 0) {
    const sentence = `Something other than the review wrote into the run while it was going on: ${named(seal.foreign)}.`;
    reasons.push(
      blocked("record-foreign", { files: seal.foreign }, sentence, "Find the gate that wrote there.", REVIEW_AGAIN),
    );
  }
  return reasons;
}
