import { readFileSync } from "node:fs";

/** A UTF-8 file, without the byte-order mark that some editors put first. */
export function readText(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}
