import { ReviewError } from "./errors.js";

const formsOf = (stem: string): readonly string[] => [`${stem}.yml`, `${stem}.yaml`, `${stem}.json`];

export const POLICY_FILES = formsOf(".adversarial-review");
export const CAPABILITY_FILES = formsOf(".adversarial-review.capabilities");

/** Those of `names` that are forms of a file. Letter case is forgiven, as some disks do and git does not. */
export function formsAmong(forms: readonly string[], names: Iterable<string>): string[] {
  return [...names].filter((name) => forms.includes(name.toLowerCase()));
}

/** The one form of a file that is present. With two, nobody could tell which rules hold. */
export function pickOne(forms: readonly string[], names: Iterable<string>): string | undefined {
  const found = formsAmong(forms, names).sort();
  if (found.length <= 1) return found[0];
  throw new ReviewError("policy", `${found.join(" and ")} are forms of the same file. Keep one of them.`);
}
