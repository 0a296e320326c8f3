// Files that hold one JSON value to a line.
import { isBlank } from "../domain/basics.js";
import { messageOf, ReviewError } from "../domain/errors.js";
import { schemaFaults } from "../domain/validate.js";

export interface JsonLine<T> {
  value: T;
  /** Ends the reading with a sentence about this line. */
  refuse(fault: string): never;
}

/** Each value fits the schema for its place among the values. Blank lines are skipped. */
export function readJsonLines<T>(text: string, file: string, schemaAt: (index: number) => object): JsonLine<T>[] {
  const lines = [...text.split("\n").entries()].filter(([, line]) => !isBlank(line));
  return lines.map(([at, line], index) => {
    const refuse = (fault: string): never => {
      throw new ReviewError("usage", `${file}: line ${at + 1}: ${fault} Mend or remove that line.`);
    };
    const value = parse(line, refuse);
    const [fault] = schemaFaults(schemaAt(index), value);
    return fault ? refuse(fault) : { value: value as T, refuse };
  });
}

function parse(line: string, refuse: (fault: string) => never): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    return refuse(`this is not valid JSON (${messageOf(error)}).`);
  }
}
