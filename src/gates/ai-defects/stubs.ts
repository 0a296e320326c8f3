import type { Change } from "../../domain/change.js";
import type { Hit } from "../../domain/records/gates.js";
import { addedLinesOf } from "../lines.js";
import { languageOf } from "../sast/languages.js";
import { type ScanResult, toHits } from "../scanner/result.js";

const SIGNS = [
  {
    rule: "unfinished-stub",
    message: "This looks like a stub where working code should be",
    pattern:
      /\b(?:todo|unimplemented)!\(|\bNotImplemented(?:Error|Exception)\b(?<=(?:raise|new) \w{19,23})|\b(?:Error|Exception|panic)\(["'`](?:todo|not (?:yet )?implemented|unimplemented)|\b(?:todo|fixme):? (?:implement|fill in)\b/i,
  },
  {
    rule: "elided-code",
    message: "This comment stands in for code that was left out",
    pattern:
      /(?:\/\/|#|\/\*) ?(?:\.\.\. ?\(?(?:rest of|existing|remaining)\b|(?:your )?(?:code|logic|implementation) goes here|in a real (?:implementation|app))/i,
  },
  {
    rule: "type-check-off",
    message: "This comment switches the type check off",
    pattern: /(?:\/\/|\/\*) ?@ts-(?:nocheck|ignore)\b|# ?mypy: ?ignore-errors/,
  },
];

const MAX_QUOTE = 120;

/** A stub may be meant, as in an abstract method, so only a reviewer can judge it. */
export function stubLeads({ files }: Change): Hit[] {
  const sources = files.filter(({ path }) => languageOf(path));
  const results = sources.flatMap((file) =>
    addedLinesOf(file).flatMap(({ line, text }): ScanResult[] => {
      const sign = SIGNS.find(({ pattern }) => pattern.test(text));
      if (!sign) return [];
      // Only the matched words are quoted: the rest of the line may hold a secret.
      const message = `${sign.message}: ${sign.pattern.exec(text)?.[0].slice(0, MAX_QUOTE)}`;
      return [{ rule: sign.rule, severity: "low", message, file: file.path, line, endLine: line }];
    }),
  );
  return toHits("stub", results, sources);
}
