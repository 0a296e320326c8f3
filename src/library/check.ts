// Plain JavaScript has no compiler to catch a misspelt option, and one that is ignored could drop a gate or spend money.
import { isObject, own } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { didYouMean } from "../domain/suggest.js";

export interface Kind<Value> {
  expected: string;
  fits(value: unknown): value is Value;
  isRequired?: true;
}

/** The compiler holds a table of this type to its options: every key, and no other. */
export type Kinds<Options> = { [Key in keyof Options]-?: Kind<NonNullable<Options[Key]>> };

export function kind<Value>(expected: string, fits: (value: unknown) => boolean): Kind<Value> {
  return { expected, fits: (value): value is Value => fits(value) };
}

export const text = kind<string>("a string", (value) => typeof value === "string");
export const texts = kind<string[]>("an array of strings", (value) => Array.isArray(value) && value.every(text.fits));
export const flag = kind<boolean>("true or false", (value) => typeof value === "boolean");
export const integer = kind<number>("a whole number", Number.isInteger);
export const callback = kind<never>("a function", (value) => typeof value === "function");
export const record = kind<never>("an object", isObject);

export function oneOf<const Word extends string>(...words: Word[]): Kind<Word> {
  return kind(`one of ${words.join(", ")}`, (value) => words.includes(value as Word));
}

export function required<Value>(optional: Kind<Value>): Kind<Value> {
  return { ...optional, isRequired: true };
}

export function checkOptions(options: unknown, kinds: Record<string, Kind<unknown>>): void {
  if (!isObject(options)) throw new ReviewError("usage", 'Pass the options as one object, such as { cwd: "shop" }.');
  const known = Object.keys(kinds);
  const unknown = Object.keys(options).find((name) => options[name] !== undefined && !own(kinds, name));
  if (unknown !== undefined) {
    const cure = `This function takes ${known.join(", ")}.`;
    throw new ReviewError("usage", `There is no option "${unknown}".${didYouMean(unknown, known)} ${cure}`);
  }
  for (const [name, { expected, fits, isRequired }] of Object.entries(kinds)) {
    const value = options[name];
    if (value === undefined ? isRequired : !fits(value)) {
      throw new ReviewError("usage", `The option "${name}" must be ${expected}.`);
    }
    if (value !== undefined && options[`${name}File`] !== undefined) {
      throw new ReviewError("usage", `Give "${name}" or "${name}File", not both.`);
    }
  }
}
