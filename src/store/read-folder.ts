// Readers take no lock, so a writer can remove its drafts between the listing and the read.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

/** Every file under a folder, by its path with forward slashes. Null marks one that is not regular, such as a link. */
export function* readFolder(dir: string, under = ""): Iterable<[string, Buffer | null]> {
  for (const entry of ifPresent(() => readdirSync(join(dir, under), { withFileTypes: true })) ?? []) {
    const path = posix.join(under, entry.name);
    if (entry.isDirectory()) {
      yield* readFolder(dir, path);
    } else {
      const bytes = entry.isFile() ? readIfPresent(join(dir, path)) : null;
      if (bytes !== undefined) yield [path, bytes];
    }
  }
}

export function readIfPresent(file: string): Buffer | undefined {
  return ifPresent(() => readFileSync(file));
}

function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
