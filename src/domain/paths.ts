import picomatch from "picomatch";

/** Brackets may be a pattern or part of a name, so each reading is tried: in no step, in those with no wildcard, in all. */
const AS_NAMES = [/[()]/g, /[()]|[[\]](?<![*?].*)(?!.*[*?])/g, /[()[\]]/g];

/** Matches repository paths. `**` also crosses dot-folders and names that hold a newline. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.flatMap((glob) => AS_NAMES.map((signs) => escapedInNames(glob, signs)));
  const matches = picomatch([...new Set(patterns)], { dot: true, flags: "s", nonegate: true });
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
