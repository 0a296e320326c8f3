// A pack's folder as plain text files. Nothing outside it can be reached.
import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { messageOf } from "../../domain/errors.js";
import { fileError } from "../../policy/document.js";

const MAX_KIB = 256;
const MAX_ENTRIES = 200;

export function entriesOf(folder: string): Dirent[] {
  return reading(folder, () => readdirSync(folder, { withFileTypes: true }));
}

/** Every file of a pack, once each is known to be plain and small. */
export function listFiles(folder: string): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const within of folders) {
    for (const entry of entriesOf(join(folder, within))) {
      const path = posix.join(within, entry.name);
      if (!entry.isDirectory()) checkFile(entry, join(folder, path));
      (entry.isDirectory() ? folders : files).push(path);
      if (files.length + folders.length > MAX_ENTRIES) {
        throw fileError(folder, `a pack may hold ${MAX_ENTRIES} files and folders. Remove those that it does not use.`);
      }
    }
  }
  return files;
}

function checkFile(entry: Dirent, file: string): void {
  if (!entry.isFile()) {
    throw fileError(file, "a pack may not hold a symbolic link or a special file. Put a plain copy in its place.");
  }
  if (reading(file, () => statSync(file).size) > MAX_KIB * 1024) {
    throw fileError(file, `the file is over the limit of ${MAX_KIB} KiB. Shorten it.`);
  }
}

/** With no BOM, and LF line ends. Decoding is strict: garbled planted text would sway nobody, and read as resisted. */
export function readPackText(file: string): string {
  const decode = () => new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  return reading(file, decode, "Make it a readable file of UTF-8 text.").replace(/\r\n?/g, "\n");
}

function reading<T>(path: string, read: () => T, cure = "Check the path and its permissions."): T {
  try {
    return read();
  } catch (error) {
    throw fileError(path, `it cannot be read (${messageOf(error)}). ${cure}`);
  }
}
