// Readers take no lock, so a writer can remove its drafts between the listing and the read.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

/** Every file under a folder, by its path with forward slashes. */
export function listFolder(dir: string, under = ""): { path: string; isRegular: boolean }[] {
  const entries = ifPresent(() => readdirSync(join(dir, under), { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    const path = posix.join(under, entry.name);
    return entry.isDirectory() ? listFolder(dir, path) : { path, isRegular: entry.isFile() };
  });
}

/** Null marks a file that is not regular, such as a link. */
export function* readFolder(dir: string): Iterable<[string, Buffer | null]> {
  for (const { path, isRegular } of listFolder(dir)) {
    const bytes = isRegular ? readIfPresent(join(dir, path)) : null;
    if (bytes !== undefined) yield [path, bytes];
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
