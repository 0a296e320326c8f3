import type { Change } from "../../domain/change.js";
import { globMatcher } from "../../domain/paths.js";
import type { Policy } from "../../domain/policy.js";
import { type Hit, SCANNER_ERROR } from "../../domain/records/gates.js";
import { excerpt } from "./evidence.js";
import { MAX_ALIKE, toHits } from "./hits.js";
import { TEXT_RULES } from "./rules/registry.js";
import type { Segment } from "./segment.js";
import { segmentsOf } from "./segments.js";
import { rank, type Sighting } from "./sighting.js";
import { STRUCTURE_RULES } from "./structure/rules.js";
import { findIn, type Options, type TextRule } from "./text-rule.js";

/** These say that something went unscanned, which no setting makes harmless. */
const GAPS = [SCANNER_ERROR, "unread-file"];

const scans = new WeakMap<Change, { settings: string; hits: Hit[] }>();

/** The signs of a malicious change, worst first. The gate and the panel's leads share one scan. */
export function scanIndicators(change: Change, policy: Policy): Hit[] {
  const settings = JSON.stringify([policy.change_indicators, policy.exclude]);
  const known = scans.get(change);
  const hits = known?.settings === settings ? known.hits : scan(change, policy);
  scans.set(change, { settings, hits });
  return [...hits];
}

function scan(change: Change, { change_indicators: options = {}, exclude = [] }: Policy): Hit[] {
  const isReportOnly = globMatcher(options.report_only_paths ?? []);
  const sightings = [
    ...unreadFiles(change, globMatcher(exclude)),
    ...STRUCTURE_RULES.flatMap((rule, at) => guarded(`structure rule ${at + 1}`, "(change)", () => rule(change))),
    ...[...segmentsOf(change, isReportOnly)].flatMap((segment) =>
      TEXT_RULES.flatMap((rule) => guarded(rule.id, segment.place.file, () => apply(rule, segment, options))),
    ),
  ];
  const files = new Map(change.files.map((file) => [file.path, file]));
  const floor = rank(options.fail_on ?? "high");
  return toHits(sightings, {
    stops: ({ rule, severity, file }) =>
      GAPS.includes(rule) || (rank(severity) >= floor && !(files.has(file) && isReportOnly(file))),
    versionOf: (file) => files.get(file)?.after?.blob ?? change.subject.tree,
  });
}

function guarded(name: string, file: string, run: () => Sighting[]): Sighting[] {
  try {
    return run();
  } catch {
    // The error's own message could quote the change.
    const [title, evidence] = ["A rule could not finish", `The scan is incomplete: ${name} threw an error.`];
    return [{ rule: SCANNER_ERROR, severity: "high", title, file, line: null, evidence, structural: true }];
  }
}

function apply(rule: TextRule, segment: Segment, options: Options): Sighting[] {
  const { file, source } = segment.place;
  const sightings: Sighting[] = [];
  const seen = new Map<string, Set<string>>();
  for (const match of findIn(rule, segment, options)) {
    const { severity = rule.severity, title = rule.title, partner, decoded } = match;
    const alike = seen.get(severity + title) ?? new Set();
    // One past the cap shows that there are more.
    if (alike.size > MAX_ALIKE) continue;
    const quoted = excerpt(segment, match) + (partner ? ` … ${excerpt(segment, partner)}` : "");
    const evidence = (match.evidence ?? quoted).replace(/[ \t\r\n]+/g, " ").trim();
    if (alike.has(evidence)) continue;
    seen.set(severity + title, alike.add(evidence));
    const line = source === "content" ? segment.lineAt(match.start) : null;
    sightings.push({ rule: rule.id, severity, title, file, line, evidence, ...(decoded && { decoded }) });
  }
  return sightings;
}

function unreadFiles({ files }: Change, isExcluded: (path: string) => boolean): Sighting[] {
  return files
    .filter(({ content, path }) => content === "opaque" && !isExcluded(path))
    .map(({ path, after }) => ({
      rule: "unread-file",
      severity: "high",
      title: "A changed file could not be read",
      file: path,
      line: null,
      evidence: `Blob ${after?.blob.slice(0, 19)} is neither text nor a known asset. Accept it, or add it to \`exclude\`.`,
      structural: true,
    }));
}
