// Annotations for the formats in which everything needs a file and a line, and an empty list means "clean".
import { sha256 } from "../../domain/basics.js";
import type { FileRecord } from "../../domain/records/run.js";
import { clipped, oneLine } from "../../domain/text.js";
import type { Verdict } from "../../domain/verdict.js";
import { type Annotation, annotationsOf } from "../annotations.js";
import type { ReportedRun } from "../renderer.js";

interface Place {
  file: string;
  line: number;
}

export interface Alert extends Place, Pick<Annotation, "fingerprint" | "rule" | "severity" | "effect" | "settled"> {
  message: string;
}

const MAX_MESSAGE = 2000;

/** For a run that names no changed file. Most projects have this one, and a host does not insist. */
const LAST_RESORT: Place = { file: ".adversarial-review.yml", line: 1 };

/** The most urgent first. Unless the verdict is PASS, it leads the list itself, since its cause may be in no file. */
export function alertsOf({ verdict, records }: ReportedRun): Alert[] {
  const files = records.change?.files ?? [];
  const byPath = new Map(files.map((file) => [file.path, file]));
  const standIn = firstChangedPlace(files);
  const alerts = annotationsOf(verdict, records).map((annotation): Alert => {
    const { fingerprint, rule, severity, effect, settled, file } = annotation;
    const place = file === null ? null : placeIn(file, annotation, byPath.get(file));
    const message = messageOf(annotation, place !== null);
    return { fingerprint, rule, severity, effect, settled, message, ...(place ?? standIn) };
  });
  return [...verdictAlert(verdict, standIn), ...alerts];
}

function verdictAlert({ verdict, reasons, next_steps, subject, run_id }: Verdict, place: Place): Alert[] {
  if (verdict === "PASS") return [];
  return [
    {
      // A host hides what the target branch has too, so no other code may share this fingerprint.
      fingerprint: sha256(`${verdict} ${subject?.tree ?? run_id}`).slice(0, 32),
      rule: `verdict/${verdict.toLowerCase()}`,
      severity: "high",
      effect: verdict,
      settled: null,
      message: joined([`The change as a whole is ${verdict}.`, ...reasons, ...next_steps]),
      ...place,
    },
  ];
}

/** A request shows only the alerts that lie on an added line. */
function firstChangedPlace(files: readonly FileRecord[]): Place {
  const present = files.filter(({ status }) => status !== "deleted");
  const file = present.find(firstAddedLine) ?? present[0] ?? files[0];
  return file ? { file: file.path, line: firstAddedLine(file) ?? 1 } : LAST_RESORT;
}

function firstAddedLine({ hunks }: FileRecord): number | undefined {
  return hunks.find(({ new_lines }) => new_lines > 0)?.new_start;
}

/** Null in a file that is gone. Removed code is shown at what replaced it, or at the line before the gap. */
function placeIn(file: string, { line, side }: Annotation, changed: FileRecord | undefined): Place | null {
  if (changed?.status === "deleted") return null;
  if (line === null) return { file, line: (changed && firstAddedLine(changed)) ?? 1 };
  const hunk = side === "old" && changed?.hunks.find(({ old_start, old_lines }) => line < old_start + old_lines);
  return { file, line: hunk ? Math.max(hunk.new_start - Number(hunk.new_lines === 0), 1) : line };
}

function messageOf(annotation: Annotation, isPlaced: boolean): string {
  const { id, status, severity, title, settled, details, file, line, side } = annotation;
  const remarks = {
    new: "",
    old: `It is about removed code, which was at line ${line}.`,
    earlier: "Its line is as it was in earlier code.",
  };
  const elsewhere =
    file === null ? "It is not about this line, nor any one file." : `It is about ${file}, now deleted.`;
  const remark = isPlaced ? remarks[side] : elsewhere;
  return joined([`${id} [${status}] ${severity}: ${title}`, settled ?? "", remark, ...details]);
}

function joined(parts: string[]): string {
  const sentences = parts.filter((part) => part !== "").map((part) => (/[.!?]$/.test(part) ? part : `${part}.`));
  return clipped(oneLine(sentences.join(" ")), MAX_MESSAGE);
}
