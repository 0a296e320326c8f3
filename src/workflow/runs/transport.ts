import { ReviewError } from "../../domain/errors.js";
import type { Host } from "../host.js";

/** `AR_TRANSPORT=mcp` says that the caller carries the requests, so no step may send one. */
export function isKeyless({ host }: { host: Host }): boolean {
  const transport = host.env.AR_TRANSPORT?.trim().toLowerCase() || "http";
  if (transport === "http" || transport === "mcp") return transport === "mcp";
  throw new ReviewError("usage", `AR_TRANSPORT must be http or mcp, not "${host.env.AR_TRANSPORT}".`);
}

/** For a command that has no keyless form. `instead` names the steps that do. */
export function requireOwnTransport(host: Host, instead: string): void {
  if (!isKeyless({ host })) return;
  throw new ReviewError(
    "usage",
    `AR_TRANSPORT=mcp says that nothing is sent to a router. Unset it, or use ${instead}.`,
  );
}
