// From a git remote to a repository on a code host, outside CI.
import type { Environment } from "../domain/basics.js";
import type { Address, CodeHost } from "./code-host.js";
import { CODE_HOSTS } from "./registry.js";

/**
 * Null unless the remote is on the server that a host's token is meant for. Anyone can hand out a clone, so a remote
 * only picks among the servers that the environment names, and never supplies one.
 */
export function addressOfRemote(remote: string, env: Environment): (Address & Pick<CodeHost, "name">) | null {
  const url = parseRemote(remote);
  if (!url) return null;
  for (const { name, defaultApiUrl, apiUrlIn } of CODE_HOSTS) {
    const apiUrl = apiUrlIn(env) || defaultApiUrl;
    const repository = URL.canParse(apiUrl) && repositoryOn(new URL(apiUrl), url);
    if (repository) return { name, apiUrl, repository };
  }
  return null;
}

function parseRemote(remote: string): URL | null {
  // git@host:path is short for an SSH address.
  const text = remote.includes("://") ? remote : remote.replace(/^([^/:]+):\/?/, "ssh://$1/");
  return URL.canParse(text) ? new URL(text) : null;
}

function repositoryOn(api: URL, remote: URL): string | null {
  const server = remote.hostname.toLowerCase();
  if (![server, `api.${server}`].includes(api.hostname)) return null;
  // A server under a path prefix has it in web addresses, but not in SSH ones.
  const prefix = remote.protocol.startsWith("http") ? api.pathname.replace(/(?:\/api\/v\d+)?\/*$/, "/") : "/";
  if (!remote.pathname.startsWith(prefix)) return null;
  const path = remote.pathname.slice(prefix.length).replace(/(?:\.git)?\/?$/, "");
  return /^[\w.-]+(?:\/[\w.-]+)+$/.test(path) ? path : null;
}
