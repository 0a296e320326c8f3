import { randomUUID } from "node:crypto";
import { accessSync, constants, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";

/** A UTF-8 file, without the byte-order mark that some editors put first. */
export function readText(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}

/**
 * Writes all of a file or leaves it as it was. The write-file-atomic package will not do: it ignores a short write,
 * so on a disk that fills it puts the first part in place and reports success.
 */
export function writeWhole(file: string, content: string | Buffer, { flush = false } = {}): void {
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, content, { flush, mode: statSync(file, { throwIfNoEntry: false })?.mode });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
