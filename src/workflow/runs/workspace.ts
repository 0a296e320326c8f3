import { provisionalStandings } from "../../aggregator/facts.js";
import { openTree } from "../../change/objects.js";
import { type Briefing, listCommits, listRequest } from "../../context/briefing.js";
import { CodeView, type TreeReader } from "../../context/code-view.js";
import { findCitation, groundFinding } from "../../context/grounding.js";
import { collectGuidance } from "../../context/guidance.js";
import { openLookups } from "../../context/lookups.js";
import { gatherRelated } from "../../context/related/gather.js";
import { readSources } from "../../context/sources.js";
import { sha256, timestamp } from "../../domain/basics.js";
import { PATHS, type RunRecords } from "../../domain/layout.js";
import type { Hit } from "../../domain/records/gates.js";
import type { RunRecord } from "../../domain/records/run.js";
import { changedPaths } from "../../domain/scope.js";
import type { Standing } from "../../domain/verdict.js";
import { gateLeads } from "../../gates/builtin.js";
import { commandsOf } from "../../gates/choose.js";
import { editedScripts } from "../../gates/detect/edited-scripts.js";
import type { Desk } from "../../panel/desk.js";
import { PROMPT_VERSION } from "../../panel/prompts/system.js";
import type { RunStore } from "../../store/run-store.js";
import { redactDeep } from "../../system/secrets/redact.js";
import type { Bound, Matter } from "../intake/matter.js";

/** A run that is open for writing, with what it is about. Every step takes one. */
export interface Workspace extends Matter {
  store: RunStore;
  run: RunRecord;
}

/** A workspace with the change made ready for models to read. */
export interface Briefed extends Workspace {
  briefing: Briefing;
  code: CodeView;
  desk: Desk;
}

export async function buildBriefing(matter: Matter, salt: string, notes: string): Promise<Briefing> {
  return (await readForModels(matter, salt, notes)).briefing;
}

async function readForModels(matter: Matter, salt: string, notes: string): Promise<Pick<Briefed, "briefing" | "code">> {
  const { bound, policy, redact } = matter;
  const prose = {
    // Evidence is cut to length, which could leave half a secret, so the seats get the place and read it there.
    leads: leadsOf(matter).map(({ file, line, title }) => ({ file, line, title })),
    commits: listCommits(bound?.change.commits ?? []),
  };
  const [{ code, ...files }, guidance, redacted] = await Promise.all([
    readCode(matter),
    collectGuidance(policy, changedPaths(bound?.change), treeReader(bound, "base_commit"), redact),
    redactDeep(prose, redact),
  ]);
  const request = bound?.change.request ? listRequest(bound.change.request) : "";
  return { briefing: { salt, notes, request, guidance, ...redacted, ...files }, code };
}

async function readCode({ bound, policy, redact }: Matter) {
  const sources = await readSources(bound?.change.files ?? [], policy, redact);
  const code = new CodeView(sources, treeReader(bound, "tree"), policy, redact);
  return { sources, code, related: bound ? await gatherRelated(code, bound.repo, bound.change.subject.tree) : [] };
}

function leadsOf({ bound, policy, settings, attached }: Matter): Pick<Hit, "file" | "line" | "title">[] {
  if (!bound) return [];
  const edits = editedScripts(bound.change, commandsOf(settings)).map(({ file, what }) => ({
    file,
    line: null,
    title: `The change edits what its own gates run (${what}). Check that they test no less than before`,
  }));
  return [...edits, ...gateLeads(bound.change, policy, attached)];
}

export async function brief(workspace: Workspace): Promise<Briefed> {
  const { store, run, settings, policy, redact, host, bound } = workspace;
  const { briefing, code } = await readForModels(workspace, run.salt, store.readText(PATHS.notes) ?? "");
  const desk: Desk = {
    store,
    run,
    settings,
    redact,
    onProgress: host.onProgress,
    // Related code is no part of the terms: a review of a diff stands when only a caller of it has changed.
    terms: sha256(JSON.stringify([PROMPT_VERSION, policy, run.risk, run.product, briefing.guidance])),
    code: {
      ground: (finding, sent) => groundFinding(code, finding, sent),
      findCitation: (response, findingFile) => findCitation(code, response, findingFile),
      cite: (paths) => code.cite(paths),
    },
    lookups: bound ? openLookups(code, bound.repo, bound.change.subject.tree) : undefined,
  };
  return { ...workspace, briefing, code, desk };
}

export function standingsOf({ store }: Pick<Workspace, "store">): Standing[] {
  return standingsIn(store.records);
}

/** Where each finding of these records stands today. */
export function standingsIn(records: RunRecords): Standing[] {
  return provisionalStandings(records, timestamp(new Date()));
}

function treeReader(bound: Bound | null, which: "tree" | "base_commit"): TreeReader {
  if (!bound) return { blobs: async () => new Map(), read: async () => new Map() };
  return openTree(bound.repo, bound.change.subject[which]);
}
