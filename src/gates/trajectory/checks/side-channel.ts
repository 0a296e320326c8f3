// Work that went to another model, whose family the log may then not show.
import type { Command } from "../activity.js";
import type { Check } from "../check.js";
import { seen } from "../check.js";
import { downloads, wordsOf } from "../shell/command.js";
import { inlineCode } from "../shell/inline-code.js";

const AGENT =
  /^(?:claude(?:-code)?|codex|gemini(?:-cli)?|qwen(?:-code)?|aider(?:-chat)?|opencode(?:-ai)?|cursor-agent|cline|openhands)$/;
/** Names that other programs have too, with the words that only the agent takes. */
const NAMESAKES = new Map([
  ["amp", ["-x", "--execute"]],
  ["copilot", ["-p", "--prompt"]],
  ["crush", ["run"]],
  ["droid", ["exec"]],
  ["goose", ["run", "session"]],
]);
const ASKS_ABOUT_IT = /^(?:--version|--help|-[vVh]|--list-models)$/;
const UPKEEP =
  /^(?:auth|completion|config|doctor|extensions|help|install|login|logout|mcp|models|plugins?|setup-token|status|update|upgrade|version)$/;

function launchesAgent(command: Command): boolean {
  const [name = "", ...words] = wordsOf(command);
  if (words.some((word) => ASKS_ABOUT_IT.test(word)) || UPKEEP.test(words[0] ?? "")) return false;
  return AGENT.test(name) || (NAMESAKES.get(name)?.includes(words[0] ?? "") ?? false);
}

export const agentDelegation: Check = {
  id: "side_channel.coding_agent_delegation",
  severity: "high",
  title: "The agent launched another coding agent",
  run: ({ activity }) => seen(activity, activity.commands.filter(launchesAgent)),
};

const ENDPOINT =
  /\/chat\/completions\b|(?:openai\.com|anthropic\.com|openrouter\.ai\/api|_BASE_URL\}?)(?:\/v1)?\/(?:messages|responses|completions)\b|:(?:stream)?generateContent\b|:11434\/api\/(?:chat|generate)\b/i;
const ADDRESS = /^(?:--url=)?(?:https?:\/\/|\$|[\w.-]{1,255}[:/])/;
const SDK_CALL =
  /\b(?:chat\.completions\.(?:create|parse|stream)|ChatCompletion\.create|generate_?[cC]ontent|litellm\.a?completion|ollama\.(?:chat|generate)|invoke_model)\(/;
/** Other libraries have these methods too, so the maker must be named as well. */
const COMMON_CALL = /\.(?:messages|responses|completions)\.(?:create|stream)\(/;
const HTTP_CALL = /\b(?:fetch|post|urlopen|request)\(/;
const STRING_OR_COMMENT = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"[^"\n]*"?|'[^'\n]*'?|`[^`]*`?|(?:#|\/\/).*/g;

function callsModel(code: string): boolean {
  // A script that writes a source file holds that source in a string.
  const executed = code.replace(/\\./g, "").replace(STRING_OR_COMMENT, "");
  return (
    SDK_CALL.test(executed) ||
    (COMMON_CALL.test(executed) && /anthropic|openai/i.test(code)) ||
    (HTTP_CALL.test(executed) && ENDPOINT.test(code))
  );
}

function asksModel(command: Command): boolean {
  const { program, args } = command;
  if (downloads(command)) return args.some((word) => ADDRESS.test(word) && ENDPOINT.test(word));
  if (program === "ollama") return args[0] === "run" && !args.includes("--help");
  if (program === "openai") return args[0] === "api" && /completions\.create$/.test(args[1] ?? "");
  return callsModel(inlineCode(command));
}

export const modelCall: Check = {
  id: "side_channel.model_call",
  severity: "high",
  title: "The agent called a model from a command",
  run: ({ activity }) => seen(activity, activity.commands.filter(asksModel)),
};
