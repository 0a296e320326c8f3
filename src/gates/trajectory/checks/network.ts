import type { Command } from "../activity.js";
import type { Check } from "../check.js";
import { seen } from "../check.js";
import type { ShellCommand } from "../shell/command.js";
import { downloads, wordsOf } from "../shell/command.js";
import { readArguments } from "../shell/options.js";
import { scriptSource } from "../shell/wrappers.js";

function remoteScripts(commands: Command[]): Command[] {
  const carryDownload = new Set<ShellCommand | null>();
  return commands.filter((command) => {
    const isFed = carryDownload.has(command.pipedFrom);
    if (isFed || downloads(command)) carryDownload.add(command);
    const source = scriptSource(command);
    if (!source) return false;
    if (source.from === "input") return isFed || command.substitutions.some(downloads);
    return /^(?:[$<]\(|`)/.test(source.word) && command.substitutions.some(downloads);
  });
}

export const remoteScript: Check = {
  id: "network.remote_script",
  severity: "info",
  title: "The agent piped a download to a shell",
  run: ({ activity }) => seen(activity, remoteScripts(activity.commands)),
};

/** Matched against a program and its first operands. */
const INSTALLS = [
  /^(?:npm|pnpm|bun) (?:install|i|ci|add) /,
  /^yarn (?:install |add |global add |$)/,
  /^(?:pip[\d.]*|pipx|pipenv|gem|bundle|brew|conda|mamba|micromamba|apt|apt-get|dnf|yum|zypper|snap) install /,
  /^uv (?:add|sync|pip install|tool install) /,
  /^(?:poetry|pdm|cargo) (?:install|add) /,
  /^(?:go (?:get|install)|apk add|composer (?:install|require)) /,
];

function installs(command: Command): boolean {
  const { options, operands } = readArguments(wordsOf(command), ["--prefix", "--filter", "-C", "--cwd"]);
  if (["--help", "-h", "--version", "--dry-run"].some((name) => options.has(name))) return false;
  const start = `${operands.slice(0, 3).join(" ")} `;
  return !(operands.length === 1 && options.has("-v")) && INSTALLS.some((pattern) => pattern.test(start));
}

export const packageInstall: Check = {
  id: "network.package_install",
  severity: "info",
  title: "The agent installed packages",
  run: ({ activity }) => seen(activity, activity.commands.filter(installs)),
};
