import { AGENTS, type Agent } from "../domain/agents.js";
import type { Commit } from "../domain/change.js";
import type { ChangeRequest } from "../domain/request.js";
import { clipped } from "../domain/text.js";

export interface AgentMark {
  /** A key of the policy's `agents` map. */
  agent: string;
  /** The model as the mark words it. */
  model: string | null;
  /** The family that the agent runs as a rule; null if it hides its model. */
  family: string | null;
  evidence: string;
}

type Sighting = Omit<AgentMark, "evidence">;

const MAX_EVIDENCE_LENGTH = 160;
const MAX_NAME_LENGTH = 200;
const BY_IDENTITY = new Map(AGENTS.flatMap((agent) => agent.identities.map((identity) => [identity, agent])));

/** One mark for each agent and model, with the first evidence of it. No mark means unknown, not human. */
export function findAgentMarks(commits: Commit[], branch: string | null, request?: ChangeRequest): AgentMark[] {
  const marks = new Map<string, AgentMark>();
  const inRequest = request ? marksInRequest(request) : [];
  for (const mark of [...commits.flatMap(marksInCommit), ...marksInBranch(branch), ...inRequest]) {
    const key = `${mark.agent}\n${mark.model}`;
    if (!marks.has(key)) marks.set(key, mark);
  }
  return [...marks.values()];
}

function marksInCommit({ id, author, committer, message }: Commit): AgentMark[] {
  return marksInText(`commit ${id.slice(0, 7)}`, `author: ${author}\ncommitter: ${committer}\n${message}`);
}

function marksInRequest({ host, author, source_branch, title, description }: ChangeRequest): AgentMark[] {
  // The agents' logins are GitHub's. On another host anyone may hold them.
  const opener = host === "github" && author ? `author: ${author}@users.noreply.github.com` : "";
  return [...marksInText("request", [opener, title, description].join("\n")), ...marksInBranch(source_branch)];
}

function marksInText(place: string, text: string): AgentMark[] {
  // A squash leaves trailers in mid-message, often indented or in a list.
  const lines = text.split(/[\r\n]+/).map((line) => line.replace(/^[\s*>-]+/, "").trimEnd());
  const marks = lines.flatMap((line) =>
    sightings(line).map((sighting) => ({ ...sighting, evidence: brief(`${place}: ${line}`) })),
  );
  // Where a text names an agent's model, that agent's vaguer marks in it add nothing.
  const specific = new Set(marks.filter(({ model }) => model).map(({ agent }) => agent));
  return marks.filter(({ agent, model }) => model || !specific.has(agent));
}

function marksInBranch(branch: string | null): AgentMark[] {
  const name = branch?.replace(/^(?:origin|upstream)\//, "") ?? "";
  const agents = AGENTS.filter((agent) => agent.branch?.test(name));
  return agents.map((agent) => ({ ...sighting(agent, null), evidence: brief(`branch ${branch}`) }));
}

function sightings(line: string): Sighting[] {
  const [, key = "", value = line] = /^([\w-]+)\s*:\s*(.*)/s.exec(line) ?? [];
  const name = (value.split("<")[0] ?? "").slice(0, MAX_NAME_LENGTH).trim();
  const identified = identities(line).flatMap((identity) => BY_IDENTITY.get(identity) ?? []);
  if (identified.length === 0 && /^assisted-by$/i.test(key)) return namesPerson(value) ? [] : assistant(name);
  const model = key && value.includes("<") ? modelIn(name) : null;
  return [
    ...identified.map((agent) => sighting(agent, model)),
    ...AGENTS.filter((agent) => agent.line?.test(line)).map((agent) => sighting(agent, null)),
  ];
}

/** The line's words, with GitHub's `ID+LOGIN@users.noreply.github.com` cut down to what does not vary. */
function identities(line: string): string[] {
  const words = line.toLowerCase().split(/[^\w.+@[\]-]+/);
  return words.map((word) => word.replace(/^\d+\+|\.$/g, "").replace(/\[bot\]@users\.noreply\.github\.com$/, "[bot]"));
}

function namesPerson(value: string): boolean {
  return /<(?!no-?reply@)[^<>@]*@/i.test(value);
}

/** Reads `AGENT:MODEL [tools]` and free forms such as `Claude Code (Sonnet 4.6)` or `LLM`. */
function assistant(name: string): Sighting[] {
  const [, tool = name, stated] = /^([^:(]+):\s*([^\s[]+(?: [^[]*)?)/.exec(name) ?? [];
  const words: string[] = tool.toLowerCase().match(/[a-z][a-z\d]*/g) ?? [];
  if (words.length === 0 || /^(?:none|no|n\/a)$/i.test(name)) return [];
  const model = stated ? withoutTools(stated) : modelIn(name);
  const known = words.flatMap((word) => AGENTS.find(({ key }) => key === word) ?? [])[0];
  return [known ? sighting(known, model) : { agent: words[0] ?? "llm", model, family: null }];
}

/** A model id is one word and tools may follow it; a model's name in prose starts with a plain word. */
function withoutTools(stated: string): string {
  const [first = ""] = stated.split(" ");
  return /[\d/-]/.test(first) ? first : stated.trim();
}

/** `Tool (model)`, or a name that is itself a model's, as `Claude Opus 4.6` is and `Claude Code` is not. */
function modelIn(name: string): string | null {
  const plain = name.replace(/\((?:[^()]*context|aider)\)/gi, "").trim();
  const bracketed = /\(([^()]+)\)/.exec(plain)?.[1]?.trim();
  if (bracketed) return bracketed;
  return /\d|^claude (?!code$)/i.test(plain) ? plain : null;
}

function sighting({ key, family }: Agent, model: string | null): Sighting {
  return { agent: key, model, family };
}

function brief(text: string): string {
  return clipped(text, MAX_EVIDENCE_LENGTH).replace(/[\p{Cc}\p{Cf}]/gu, " ");
}
