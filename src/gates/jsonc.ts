import { parse } from "jsonc-parser";
import { fieldsOf } from "../domain/basics.js";
import { isTooDeep } from "../domain/json.js";

/** The fields of a package.json or a tsconfig.json, as far as they can be read. A broken one is for its tool to report. */
export function readJsonc(text: string): Record<string, unknown> {
  try {
    const value = parse(text);
    return isTooDeep(value) ? {} : fieldsOf(value);
  } catch {
    // The parser reads on past errors, but runs out of stack on deep nesting.
    return {};
  }
}
