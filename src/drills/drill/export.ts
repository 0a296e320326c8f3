// A drill as one redacted file, for sharing.
import { ReviewError } from "../../domain/errors.js";
import { groupBy } from "../../domain/groups.js";
import { redactDeep } from "../../system/secrets/redact.js";
import type { Host } from "../../workflow/host.js";
import { redactorFor } from "../../workflow/intake/intake.js";
import { type DrillResult, resultOf } from "./result.js";
import { readLog, readRecordings } from "./store.js";

interface Bundle {
  schema_version: number;
  /** How many places were redacted, by rule. */
  redactions: Record<string, number>;
  report: DrillResult;
  replies: { trial: string; phase: string; topic: string; attempt: number; content: string | null }[];
}

/** It holds no prompt, since those carry the policy's own instructions. */
export async function bundleOf(dir: string, secrets: readonly string[], host: Host): Promise<Bundle> {
  const spellings = spellingsOf(secrets);
  const redactKnown = redactorFor(host);
  const redact = async (text: string): Promise<string> =>
    spellings.reduce((rest, secret) => rest.replaceAll(secret, "[REDACTED:named]"), await redactKnown(text));
  const report = resultOf(readLog(dir));
  const replies = [...readRecordings(dir)].flatMap(([trial, { exchanges }]) =>
    exchanges.map(({ phase, topic, attempt, reply }) => ({
      trial,
      phase,
      topic,
      attempt,
      content: reply?.content ?? null,
    })),
  );
  const contents = await redactDeep({ report, replies }, redact);
  const marks = groupBy(JSON.stringify(contents).matchAll(/\[REDACTED:([\w-]+)\]/g), ([, rule]) => rule);
  const redactions = Object.fromEntries([...marks].map(([rule, found]) => [rule, found.length]));
  return { schema_version: report.schema_version, redactions, ...contents };
}

/** Each line as typed, and as it stands inside a reply's JSON. The longest go first, since one may hold another. */
function spellingsOf(secrets: readonly string[]): string[] {
  if (secrets.some((secret) => secret.trim() === "")) {
    throw new ReviewError("usage", "A --secret is empty, as from an unset variable. Give the text to remove.");
  }
  const lines = secrets.flatMap((secret) => secret.split("\n").map((line) => line.trim())).filter(Boolean);
  const spellings = new Set(lines.flatMap((line) => [line, JSON.stringify(line).slice(1, -1)]));
  return [...spellings].sort((a, b) => b.length - a.length);
}
