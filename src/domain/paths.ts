import picomatch from "picomatch";

/** A whole step such as `[slug]` or `[[...path]]`. As a class it would also match the folder `s`. */
const ROUTE_PARAMETER = /(?<=^|\/)\[{1,2}(?:\.{3})?[a-z_]{2}[\w=-]*\]{1,2}(?=\/|$)/gi;

/**
 * Other brackets may be a pattern or part of a name, so each reading is tried. They are names in no step, at the start
 * of a step, in steps with no wildcard, and in all.
 */
const AS_NAMES = [/[()]/g, /[()]|^\[|(?<=^\[[^\]]*)\]/g, /[()]|[[\]](?<![*?].*)(?!.*[*?])/g, /[()[\]]/g];

/** Matches repository paths. `**` also crosses dot-folders and names that hold a newline. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(ROUTE_PARAMETER, (name) => name.replace(/[[\]]/g, "\\$&")))
    .flatMap((glob) => AS_NAMES.map((signs) => escapedInNames(glob, signs)));
  // Without `posix`, `[!_]` would match `!` and `_`.
  const matches = picomatch([...new Set(patterns)], { dot: true, flags: "s", nonegate: true, posix: true });
  return (path) => matches(path);
}

/** Web frameworks name folders `(admin)` and `[user-id]`. Read as patterns, these would not match themselves. */
function escapedInNames(glob: string, signs: RegExp): string {
  const isPattern = (step: string): boolean => /[|\\]|[*?+@!]\(/.test(step);
  return glob.replace(/[^/]+/g, (step) => (isPattern(step) ? step : step.replace(signs, "\\$&")));
}

/** Outermost first, each without its last slash. The top of the repository is not among them. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

export function fileNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its last slash, so that it is empty at the top of the repository. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

const ENV_FILE = /^\.env(?:\.[\w-]+)*$|\.env$/i;
const KEY_FILE = /^id_(?:rsa|dsa|ecdsa|ed25519)$|\.(?:pem|key|p12|pfx|jks|keystore|ppk)$/i;
const TEMPLATE_OR_CODE = /\.(?:example|sample|template|dist|md|[cm]?[jt]sx?|py|rb|go|rs|php|sh)$/i;

/** Files that exist to hold secrets. They are named to reviewers and never sent. */
export function isSecretFile(path: string): boolean {
  const name = fileNameOf(path);
  return (ENV_FILE.test(name) || KEY_FILE.test(name)) && !TEMPLATE_OR_CODE.test(name);
}
