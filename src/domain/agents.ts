/** How one coding agent shows in a commit. */
export interface Agent {
  key: string;
  /** The family that it runs as a rule; null if it hides its model. */
  family: string | null;
  /** Whole addresses and bot logins, in lower case. People commit from the same domains, and under the same names. */
  identities: string[];
  /** Matches a line of the message, or the author or committer. */
  line?: RegExp;
  branch?: RegExp;
}

/** What a tool that hides its model may be running, unless the policy's `agents` says. */
export const LIKELY_FAMILIES = ["anthropic", "openai", "google", "xai"];

export const AGENTS: readonly Agent[] = [
  {
    key: "claude",
    family: "anthropic",
    identities: ["noreply@anthropic.com", "claude[bot]"],
    line: /^claude-session:|generated with \[?claude code\b|^https:\/\/claude\.ai\/code\/session_/i,
    branch: /^claude\//,
  },
  {
    key: "codex",
    family: "openai",
    identities: ["noreply@openai.com", "codex@openai.com", "chatgpt-codex-connector[bot]"],
    branch: /^codex\//,
  },
  {
    key: "copilot",
    family: null,
    identities: ["copilot@users.noreply.github.com", "copilot@github.com", "copilot-swe-agent[bot]", "copilot[bot]"],
    line: /^agent-logs-url:|copilot autofix powered by ai </i,
    branch: /^copilot\//,
  },
  {
    key: "cursor",
    family: null,
    identities: ["cursoragent@cursor.com", "cursor[bot]"],
    line: /^made-with:\s*cursor\b/i,
    branch: /^cursor\//,
  },
  {
    key: "aider",
    family: null,
    identities: ["aider@aider.chat", "noreply@aider.chat", "noreply@aider.dev"],
    line: /^aider: | \(aider\) </i,
  },
  {
    key: "gemini",
    family: "google",
    identities: ["gemini-cli@google.com", "gemini-cli[bot]", "gemini-code-assist[bot]"],
  },
  { key: "jules", family: "google", identities: ["google-labs-jules[bot]"], branch: /^jules[-/]/ },
  { key: "devin", family: null, identities: ["devin-ai-integration[bot]"], branch: /^devin\/\d{10}-/ },
  { key: "openhands", family: null, identities: ["openhands@all-hands.dev"], branch: /^openhands[-/]/ },
  { key: "amp", family: null, identities: ["amp@ampcode.com"], line: /^amp-thread(?:-id)?:/i },
  { key: "opencode", family: null, identities: ["noreply@opencode.ai", "opencode-agent[bot]"], branch: /^opencode\// },
  { key: "qwen", family: "qwen", identities: ["qwen-coder@alibabacloud.com"] },
];
