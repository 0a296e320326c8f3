// Tells comments from code, well enough to refuse a comment as evidence. In doubt it calls text a comment.

/** A `'` may open no string, as in Rust's `&'a`, and must not pair with the apostrophe of a comment after it. */
const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|(?! (?://|/\*|#|--) )[^'\\\n])*'`;
const BLOCK = String.raw`/\*[^]*?(?:\*/|$)`;
const SLASHES = String.raw`//[^\n]*`;
const HASH = String.raw`#[^\n]*`;
const DASHES = String.raw`--[^\n]*`;
const MARKUP = "<!--[^]*?(?:-->|$)";
const DOCSTRING = `"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;

/** Strings are matched too, so that the `//` of a URL starts no comment. The first group is the comment. */
const syntax = (...comments: string[]): RegExp => new RegExp(`(${comments.join("|")})|${QUOTED}`, "g");

const SYNTAX_BY_NAME: [RegExp, RegExp][] = [
  [
    /\.(?:[cm]?[jt]sx?|java|kts?|scala|groovy|gradle|go|rs|swift|dart|c|h|[ch]pp|cc|cs|zig|proto|s?css|jsonc?)$/i,
    syntax(BLOCK, SLASHES),
  ],
  [/\.pyi?$/i, syntax(DOCSTRING, HASH)],
  [/\.(?:sh|bash|zsh|ya?ml|toml)$|(?:^|\/)(?:Dockerfile|Makefile)$/i, syntax(HASH)],
  [/\.rb$/i, syntax(String.raw`(?<=^|\n)=begin[^]*?(?:\n=end|$)`, HASH)],
  [/\.(?:html?|xml|svg|vue|svelte)$/i, syntax(MARKUP, BLOCK, SLASHES)],
];

const ANY_SYNTAX = syntax(DOCSTRING, MARKUP, BLOCK, SLASHES, HASH, DASHES, String.raw`(?<=^|\n)[ \t]*[;%][^\n]*`);

export function isProse(path: string): boolean {
  return /\.(?:mdx?|markdown|rst|adoc|txt)$|(?:^|\/)(?:README|CHANGELOG|NOTES)$/i.test(path);
}

/** The same lines with their comments taken out. */
export function withoutComments(path: string, lines: readonly string[]): string[] {
  const pattern = SYNTAX_BY_NAME.find(([name]) => name.test(path))?.[1] ?? ANY_SYNTAX;
  return lines
    .join("\n")
    .replace(pattern, (match, comment?: string) => (comment === undefined ? match : comment.replace(/[^\n]/g, "")))
    .split("\n");
}
