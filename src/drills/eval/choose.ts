// From an evaluation's flags to the cases and rules that they mean.
import { resolve } from "node:path";
import { ReviewError } from "../../domain/errors.js";
import { TIERS } from "../../domain/tiers.js";
import { authorFamilies } from "../../policy/authors.js";
import { splitNames } from "../../policy/spelling.js";
import { oneOf } from "../../policy/typed.js";
import { readUserFile } from "../../workflow/files.js";
import type { Host } from "../../workflow/host.js";
import { requireRepository } from "../../workflow/intake/intake.js";
import { bundledExamples } from "../examples.js";
import { readPanelTerms } from "../trials/terms.js";
import { pickCases, type Source } from "./cases.js";
import { corpusSource, SPLITS } from "./corpus.js";
import type { Setting } from "./evaluate.js";
import { historySource } from "./history.js";
import { jsonlSource } from "./jsonl.js";

export interface SettingFlags {
  ids: string[];
  corpus?: string;
  split?: string;
  jsonl?: string;
  history?: number;
  historyFrom?: string;
  risk?: string;
  policy?: string;
  devProviders?: string;
}

export async function chooseSetting(flags: SettingFlags, host: Host): Promise<Setting> {
  const risk = oneOf(TIERS)({ name: "--risk", source: "cli", text: flags.risk ?? "NORMAL" });
  const source = pickCases(await chooseSource(flags, host), flags.ids);
  const { policy, capabilities } = await readPanelTerms(host, flags.policy);
  const devProviders = authorFamilies(splitNames(flags.devProviders ?? ""), policy);
  return { source, risk, devProviders, policy, capabilities };
}

async function chooseSource({ corpus, split, jsonl, history, historyFrom }: SettingFlags, host: Host): Promise<Source> {
  if (history !== undefined) return historySource(await requireRepository(host), history, historyFrom);
  if (historyFrom !== undefined) throw new ReviewError("usage", "--history-from needs a count. Add --history N.");
  if (jsonl !== undefined) return jsonlSource(readUserFile(host.cwd, jsonl, "--jsonl"), jsonl);
  const dir = corpus === undefined ? bundledExamples("corpus") : resolve(host.cwd, corpus);
  const wanted = split === undefined ? undefined : oneOf(SPLITS)({ name: "--split", source: "cli", text: split });
  return corpusSource(dir, corpus ?? "the bundled corpus", wanted);
}
