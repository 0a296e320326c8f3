import type { Tree } from "../change/objects.js";
import type { FileVersion } from "../domain/change.js";
import { groupBy } from "../domain/groups.js";
import { fileNameOf, globMatcher, isSecretFile } from "../domain/paths.js";
import type { Policy } from "../domain/policy.js";
import type { Cites } from "../domain/records/findings.js";
import { toLines } from "../domain/text.js";
import type { Redact } from "../system/secrets/redact.js";
import type { ChangedSource, Source } from "./sources.js";

/** The part of a git tree that this folder reads. */
export type TreeReader = Pick<Tree, "blobs" | "read">;

const MAX_MENTIONS = 8;

/** The code that may be shown to a model: the change, and on request any other file that no rule withholds. */
export class CodeView {
  readonly changed: readonly ChangedSource[];
  readonly #changed: ReadonlyMap<string, ChangedSource>;
  readonly #stored = new Map<string, Promise<Source | undefined>>();
  readonly #isExcluded: (path: string) => boolean;

  constructor(
    sources: readonly ChangedSource[],
    private readonly tree: TreeReader,
    policy: Policy,
    private readonly redact: Redact,
  ) {
    this.changed = sources.filter(({ leftOut }) => !leftOut);
    this.#isExcluded = globMatcher(policy.exclude ?? []);
    this.#changed = new Map(sources.map((source) => [source.path, source]));
  }

  /** The file that a model means by this name: models add `./`, `b/` and line numbers, or use a file's old name. */
  async open(name: string): Promise<Source | null> {
    const bare = name.trim().replace(/^\.?\/|:\d+(?:-\d+)?$/g, "");
    const renamed = this.changed.find(({ record }) => record.old_path === bare);
    for (const path of new Set([name, bare, bare.replace(/^[ab]\//, "")])) {
      const source = await this.#open(path);
      if (source) return source;
    }
    return renamed ?? null;
  }

  /** The files of the tree that a text names, by path or by a file name that only one of them has. */
  async mentionedIn(text: string): Promise<string[]> {
    const words = new Set(text.match(/[\p{L}\p{N}_@./-]+/gu)?.map((word) => word.replace(/^\.\/|\.+$/g, "")));
    const paths = [...(await this.tree.blobs()).keys()];
    const named = paths.filter((path) => words.has(fileNameOf(path)));
    const unique = [...groupBy(named, fileNameOf).values()].filter(({ length }) => length === 1).flat();
    return [...new Set([...paths.filter((path) => words.has(path)), ...unique])].slice(0, MAX_MENTIONS);
  }

  /** Pins these files as they are in the subject. */
  async cite(paths: Iterable<string>): Promise<Cites> {
    const blobs = await this.tree.blobs();
    return [...new Set(paths)].map((file) => ({ file, blob: blobs.get(file) ?? null }));
  }

  /** The object id at every path of the subject. */
  paths(): Promise<ReadonlyMap<string, string>> {
    return this.tree.blobs();
  }

  /** Whether no rule withholds the file at this exact path. */
  mayShow(path: string): boolean {
    const changed = this.#changed.get(path);
    return changed ? !changed.leftOut : !isSecretFile(path) && !this.#isExcluded(path);
  }

  /** Those of these exact paths that can be shown, read at once, each with its own lines and never a stand-in. */
  async openWhole(paths: readonly string[]): Promise<Source[]> {
    const shown = paths.filter((path) => this.mayShow(path));
    const asListed = (path: string): Source | undefined => {
      const source = this.#changed.get(path);
      return source?.standIn ? undefined : source;
    };
    const unread = shown.filter((path) => !asListed(path) && !this.#stored.has(path));
    const files = this.#read(unread);
    for (const path of unread)
      this.#stored.set(
        path,
        files.then((read) => this.#toSource(path, read.get(path))),
      );
    const sources = await Promise.all(shown.map((path) => asListed(path) ?? this.#stored.get(path)));
    return sources.filter((source) => source !== undefined);
  }

  async #open(path: string): Promise<Source | undefined> {
    if (!this.mayShow(path)) return undefined;
    return this.#changed.get(path) ?? (await this.openWhole([path]))[0];
  }

  async #read(paths: string[]): Promise<ReadonlyMap<string, FileVersion>> {
    if (paths.length === 0) return new Map();
    const blobs = await this.tree.blobs();
    const files = await this.tree.read(paths.filter((path) => blobs.has(path)));
    // Another blob means that a link was followed, and it could lead to a file that is withheld.
    return new Map([...files].filter(([path, { blob }]) => blob === blobs.get(path)));
  }

  async #toSource(path: string, file: FileVersion | undefined): Promise<Source | undefined> {
    if (!file?.text) return undefined;
    return { path, before: [], after: toLines(await this.redact(file.text)), hunks: [] };
  }
}
