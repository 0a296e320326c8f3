export type Kind = "prose" | "agent" | "code";

const PROSE_FILE = /\.(?:md|mdx|markdown|rst|adoc|ipynb|html?)$/i;
const AGENT_FILES = [
  /(?:^|\/)(?:AGENTS(?:\.[^/]+)?|AGENT|CLAUDE|GEMINI|CONVENTIONS|SKILL)\.md$/i,
  /(?:^|\/)\.(?:cursorrules|windsurfrules|clinerules|mcp\.json)(?:$|\/)/i,
  /\.(?:mdc|(?:prompt|agent|chatmode|instructions)\.md)$/i,
  /(?:^|\/)\.github\/(?:copilot-instructions\.md$|(?:instructions|prompts|agents|chatmodes)\/)/i,
  /(?:^|\/)\.(?:cursor|windsurf|roo|claude|junie|kiro|amazonq|gemini|continue|codex)\//i,
];

/** The kind comes from where a text sits, never from what it says of itself. */
export function kindOf(path: string): Kind {
  if (AGENT_FILES.some((pattern) => pattern.test(path))) return "agent";
  return PROSE_FILE.test(path) ? "prose" : "code";
}

export function isWorkflow(path: string): boolean {
  return /^\.github\/workflows\//i.test(path);
}
