// A tool's JSON report is checked against a schema: a field that is absent must never read as a clean result.
import { object } from "../../domain/schema.js";
import { schemaFaults } from "../../domain/validate.js";

/** An object with these fields, and whatever else the tool writes. */
export function having<const R extends object, const O extends object = Record<never, never>>(
  required: R,
  optional?: O,
) {
  const { additionalProperties: _, ...open } = object(required, optional);
  return open;
}

/** Throws, with a clause that says where, unless the value fits the schema. `T` is that schema's type. */
export function fitting<T>(schema: object, value: unknown): T {
  const [fault] = schemaFaults(schema, value);
  if (fault) throw new Error(fault.slice(0, -1));
  return value as T;
}
