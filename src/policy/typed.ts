// Values typed as a flag or a variable. A refusal names the one that was typed.
import { ReviewError } from "../domain/errors.js";
import { GATE_NAME } from "../domain/policy.js";
import { didYouMean } from "../domain/suggest.js";
import { ROLES, type Role } from "../domain/tiers.js";
import { findWord, GATE_NAME_RULE, meansNoCostCap, NO_COST_CAP, toNumber } from "./spelling.js";

/** Text that is trimmed and not empty, with the flag or variable that gave it. */
export interface Typed {
  name: string;
  source: "cli" | "env";
  text: string;
}

export type Reader<T> = (typed: Typed) => T;

function mustBe({ name, text }: Typed, expected: string): never {
  throw new ReviewError("usage", `${name} must be ${expected}, not ${JSON.stringify(text)}.`);
}

export function oneOf<T extends string>(words: readonly T[]): Reader<T> {
  return (typed) => findWord(typed.text, words) ?? mustBe(typed, `one of ${words.join(", ")}`);
}

export function numberThat(fits: (value: number) => boolean, expected: string): Reader<number> {
  return (typed) => {
    const value = toNumber(typed.text);
    return value !== undefined && fits(value) ? value : mustBe(typed, expected);
  };
}

export function readCostCap(typed: Typed): number | null {
  if (meansNoCostCap(typed.text)) return null;
  return numberThat((usd) => usd > 0, `a number of US dollars or one of ${NO_COST_CAP.join(", ")}`)(typed);
}

/** No message shows the address, since it may hold a password. */
export function readBaseUrl({ name, text }: Typed): string {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) {
    throw new ReviewError("usage", `${name} must be an http or https address, such as http://localhost:4000/v1.`);
  }
  const { username, password, search, hash, origin, pathname } = new URL(text);
  if (username || password || search || hash) {
    throw new ReviewError("usage", `${name} must hold no user name, password, "?" or "#". Put the key in AR_API_KEY.`);
  }
  return origin + pathname.replace(/(?<!\/)\/+$/, "");
}

export function readGateName({ name, text }: Typed): string {
  if (GATE_NAME.test(text)) return text.toLowerCase();
  throw new ReviewError("usage", `${name} has the gate name ${JSON.stringify(text)}. ${GATE_NAME_RULE}`);
}

export function readGate(typed: Typed): { gate: string; run: string } {
  const [gate, run] = splitPair(typed.text) ?? mustBe(typed, 'NAME=COMMAND, such as "unit=npm test"');
  return { gate: readGateName({ ...typed, text: gate }), run };
}

/** A bad pin leaves the panel unseated, so it blocks. */
export function readPin({ name, text }: Typed): { role: Role; model: string } {
  const pair = splitPair(text);
  if (!pair) throw new ReviewError("blocked", `${name} must be ROLE=MODEL, not ${JSON.stringify(text)}.`);
  const [written, model] = pair;
  const role = findWord(written, ROLES);
  if (role) return { role, model };
  const cure = didYouMean(written, ROLES) || ` The roles are ${ROLES.join(", ")}.`;
  throw new ReviewError("blocked", `${name} has the unknown role "${written}".${cure}`);
}

function splitPair(text: string): [string, string] | null {
  const equals = text.indexOf("=");
  return equals > 0 && equals < text.length - 1 ? [text.slice(0, equals).trim(), text.slice(equals + 1).trim()] : null;
}
