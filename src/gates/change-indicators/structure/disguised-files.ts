// Code that goes by the name of a file which nobody reads.
import { SYMLINK_MODE } from "../../../change/raw-diff.js";
import type { Change, ChangedFile } from "../../../domain/change.js";
import { addedRuns, lineFinder } from "../../lines.js";
import { COMMIT_MESSAGE } from "../../secrets/sightings.js";
import type { Sighting } from "../sighting.js";
import { RUNTIME, runTargets } from "./commands.js";
import { runEntries, writtenEntries } from "./run-entries.js";

const FONT_OR_IMAGE = "woff2?|[ot]tf|ttc|eot|png|jpe?g|gif|webp|avif|bmp|ico|tiff?|heic";
const ARCHIVE_OR_EXECUTABLE = "zip|gz|tgz|bz2|xz|zst|7z|rar|tar|jar|exe|dll|so|dylib|wasm";

const ASSET_NAME = new RegExp(String.raw`\.(?:${FONT_OR_IMAGE}|svg)$`, "i");
const BINARY_NAME = new RegExp(String.raw`\.(?:${FONT_OR_IMAGE}|${ARCHIVE_OR_EXECUTABLE})$`, "i");
const RUNTIME_AND_TARGET = new RegExp(
  String.raw`(?<![\w.-])${RUNTIME}(?:[ \t]{1,40}(?:-[\w=-]{1,60}|/[ck]|run)){0,8}[ \t]{1,40}\\?["']?([\w$~./\\{}@:%+-]{1,300})`,
  "g",
);
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\noid sha256:[0-9a-f]{64}\r?\nsize \d+\s*$/;

export function assetRunAsCode({ files, commits }: Change): Sighting[] {
  const inMessages = commits.flatMap(({ message }) =>
    assetRunsIn(message).map(({ command }) => assetRun(COMMIT_MESSAGE, null, command)),
  );
  return [...files.flatMap(inRunEntries), ...files.flatMap(inAddedText), ...inMessages];
}

function inRunEntries(file: ChangedFile): Sighting[] {
  const lineOf = lineFinder(file.after?.text ?? "");
  return writtenEntries(file)
    .filter(({ command }) => runTargets(command).some((target) => ASSET_NAME.test(target)))
    .map(({ command, offset }) => assetRun(file.path, lineOf(offset), command));
}

function inAddedText(file: ChangedFile): Sighting[] {
  if (assetRunsIn(file.after?.text ?? "").length === 0) return [];
  // Run entries are judged as tokens: a comma added to the line changes nothing.
  const judged = new Set(runEntries(file.after).flatMap(({ command }) => runTargets(command)));
  return addedRuns(file).flatMap(({ firstLine, text }) => {
    const lineOf = lineFinder(text);
    return assetRunsIn(text)
      .filter(({ target }) => !judged.has(target))
      .map(({ command, offset }) => assetRun(file.path, firstLine + lineOf(offset) - 1, command));
  });
}

function assetRunsIn(text: string): { command: string; target: string; offset: number }[] {
  return [...text.matchAll(RUNTIME_AND_TARGET)].flatMap(({ 0: command, 1: word = "", index: offset }) => {
    // A full stop, or the backslash of an escaped quote, is no part of the name.
    const target = word.replace(/[.\\]$/, "");
    return ASSET_NAME.test(target) ? { command, target, offset } : [];
  });
}

function assetRun(file: string, line: number | null, evidence: string): Sighting {
  const title = "A font or an image is run as a program";
  return { rule: "asset-run-as-code", severity: "critical", title, file, line, evidence, structural: true };
}

export function binaryNameHoldsText({ files }: Change): Sighting[] {
  return files.filter(isDisguised).map(({ path, after }) => ({
    rule: "binary-name-holds-text",
    severity: "high",
    title: "A file with a binary type's name holds text",
    file: path,
    line: null,
    // With the content's id, accepting one version accepts no later one.
    evidence: `The content (git object ${after?.blob.slice(0, 12)}) is text.`,
    structural: true,
  }));
}

function isDisguised({ path, after }: ChangedFile): boolean {
  if (!after || after.mode === SYMLINK_MODE || !BINARY_NAME.test(path)) return false;
  return after.text.trim() !== "" && !LFS_POINTER.test(after.text);
}
