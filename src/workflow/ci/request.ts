import { isObjectId } from "../../change/refs.js";
import { ReviewError } from "../../domain/errors.js";
import type { ChangeRequest } from "../../domain/request.js";
import { HostError } from "../../hosts/code-host.js";
import { requestNumber, withCodeHost } from "../code-host.js";
import type { Host } from "../host.js";

/** The request that `--request` names, if its head is still the one that `--head` names. */
export async function fetchRequest(
  { request: typed, head }: { request?: string; head?: string },
  host: Host,
): Promise<ChangeRequest | undefined> {
  if (!typed && !head) return undefined;
  const number = requestNumber(typed ?? "", "--request");
  // In full, since whoever wrote the request could make another commit that starts with the same few digits.
  if (head && !isObjectId(head.toLowerCase())) throw new ReviewError("usage", "Give --head the whole id of a commit.");

  const request = await withCodeHost(host, {}, (api) => api.request(number)).catch((cause) => {
    if (!(cause instanceof HostError)) throw cause;
    const cure = "Check the number, and that the token may read requests.";
    throw new ReviewError("blocked", `Request ${number} could not be read. ${cure} ${cause.message}`, { cause });
  });
  if (!head || head.toLowerCase() === request.head_commit) return request;
  throw new ReviewError(
    "blocked",
    `Request ${number} is now at ${request.head_commit}, not at ${head}. Read what has changed, then start the review with the new head.`,
  );
}
