// Reads the parts of an answer or an event that nothing has checked.
import { isObjectId } from "../change/refs.js";
import { isObject, textOf } from "../domain/basics.js";
import { HostError } from "./code-host.js";

export type Fields = Record<string, unknown>;

export function itemsOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function commitOf(value: unknown): string | null {
  return typeof value === "string" && isObjectId(value) ? value : null;
}

/** Hosts give an id as a number or as text. */
export function idOf(value: unknown): string | null {
  return typeof value === "number" ? String(value) : textOf(value);
}

export function unexpected(what: string): never {
  throw new HostError(`The answer about ${what} is not in the form that the host documents. Check the API's URL.`, 200);
}
