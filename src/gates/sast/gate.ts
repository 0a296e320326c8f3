import { sortedSet } from "../../domain/basics.js";
import type { ChangedFile } from "../../domain/change.js";
import { ReviewError } from "../../domain/errors.js";
import { plural } from "../../domain/text.js";
import type { BuiltinGate } from "../builtin-gate.js";
import { newIfRenamedIn, presentFiles } from "../changed-files.js";
import { onChangedLines, tally, toHits, unreadable } from "../scanner/result.js";
import { ANALYZERS } from "./analyzers.js";
import { type Analyzer, analyzerFor, languageOf } from "./languages.js";

/** Fails a change whose own lines a security scanner objects to. */
export const sastGate: BuiltinGate = {
  async run(scope) {
    const sources = presentFiles(scope.change)
      .filter(({ path }) => languageOf(path))
      .map((file) => newIfRenamedIn(file, ({ path }) => languageOf(path)))
      .filter(({ hunks, content }) => hunks.length > 0 || content === "opaque");
    if (sources.length === 0) return { hits: [], summary: "The change edits no source in a language that is scanned." };

    const readable = sources.filter(({ content }) => content === "text");
    const jobs = new Map<Analyzer, ChangedFile[]>();
    const missing: string[] = [];
    for (const language of new Set(readable.flatMap(({ path }) => languageOf(path) ?? []))) {
      const analyzer = analyzerFor(language, scope.tools);
      const files = readable.filter(({ path }) => languageOf(path) === language);
      if (analyzer) jobs.set(analyzer, [...(jobs.get(analyzer) ?? []), ...files]);
      else missing.push(`No scanner for ${language.name} is installed. Run \`${language.install}\`.`);
    }
    if (missing.length > 0) throw new ReviewError("blocked", missing.join(" "));

    const found = await Promise.all([...jobs].map(([analyzer, files]) => ANALYZERS[analyzer](scope, files)));
    const unread = sources
      .filter(({ content }) => content === "opaque")
      .map(({ path }) => unreadable(path, "it is not text."));
    const hits = toHits("sast", [...onChangedLines(found.flat(), readable), ...unread], readable);
    const scanners = sortedSet(jobs.keys()).join(", ") || "Nothing";
    return { hits, summary: `${scanners} scanned ${plural(readable.length, "changed file")}: ${tally(hits)}` };
  },
};
