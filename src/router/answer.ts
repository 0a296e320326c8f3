import { textOf } from "../domain/basics.js";
import { isTooDeep, parseJson } from "../domain/json.js";

/** What a server sent back, whatever its status. */
export interface Answer {
  status: number;
  headers: Headers;
  /** The parsed JSON, or the text if it is not JSON of a usable depth. */
  body: unknown;
}

export function parseBody(text: string): unknown {
  const body = parseJson(text);
  return body === undefined || isTooDeep(body) ? text : body;
}

/** A count or a price. Anything negative or not finite is unknown, never zero. */
export function amountOf(value: unknown): number | null {
  const amount = textOf(value) === null ? value : Number(value);
  return typeof amount === "number" && Number.isFinite(amount) && amount >= 0 ? amount : null;
}
