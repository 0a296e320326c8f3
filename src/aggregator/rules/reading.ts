import { PATHS } from "../../domain/layout.js";
import { isUnreadable } from "../../domain/scope.js";
import { named } from "../../domain/text.js";
import { REVIEW_AGAIN, type UnreadLines } from "../../domain/verdict.js";
import type { Facts } from "../facts.js";
import { blocked, type Reason, type Rule } from "../reason.js";

/** Every seat has read every changed line that no named rule leaves out. */
export const checkReading: Rule = (facts) => [...checkContext(facts), ...checkUnreadable(facts), ...checkUnread(facts)];

function checkContext(facts: Facts): Reason[] {
  const { run, hashes } = facts.records;
  if (hashes.has(PATHS.notes)) return checkContextRead(facts);
  if (run?.subject !== null) return [];
  const nextStep = "Give one: `adversarial-review panel run --context-file FILE`.";
  return [blocked("context-missing", {}, "This unbound run has no context to review.", nextStep)];
}

function checkContextRead(facts: Facts): Reason[] {
  return reviewers(facts)
    .filter(({ readings }) => !readings.hasReadNotes())
    .map(({ role, stop }) => {
      const sentence = `The ${role} seat has read only part of the context. ${stop?.message ?? ""}`.trim();
      return blocked("context-unread", { role }, sentence, REVIEW_AGAIN);
    });
}

/** A seat with no review at all has a reason of its own. */
function reviewers({ seats }: Facts): Facts["seats"] {
  return seats.filter(({ reviews }) => reviews.length > 0);
}

function unreadablePaths({ records }: Facts): Set<string> {
  return new Set(records.change?.files.filter(isUnreadable).map(({ path }) => path));
}

function checkUnreadable(facts: Facts): Reason[] {
  const unreadable = unreadablePaths(facts);
  const files = facts.files.filter(({ path, left_out }) => !left_out && unreadable.has(path)).map(({ path }) => path);
  if (files.length === 0) return [];
  const sentence = `Nobody can read ${named(files)}: not text and of no known binary type, or executable and either not text or named like a file of secrets.`;
  const nextStep =
    "Take such files out of the change, clear an executable bit that is a mistake, or list them under `exclude` in the base branch's policy.";
  return [blocked("file-unreadable", { files }, sentence, nextStep)];
}

function checkUnread(facts: Facts): Reason[] {
  const unreadable = unreadablePaths(facts);
  const toRead = facts.files.filter(({ path, left_out }) =>
    left_out ? left_out === "lockfile" : !unreadable.has(path),
  );
  return reviewers(facts).flatMap(({ role, stop }) => {
    const gaps = toRead
      .filter(({ read_by }) => !read_by.includes(role))
      .map(({ path, unread }) => ({ path, left: unread?.find((lines) => lines.role === role) }));
    if (gaps.length === 0) return [];
    const files = gaps.map(({ path }) => path);
    const lines = gaps.flatMap(({ path, left }) =>
      left ? [{ file: path, of: left.of, removed: left.removed, added: left.added }] : [],
    );
    const places = gaps.map(({ path, left }) => (left ? `${path} (${inWords(left)})` : path));
    const sentence = `The ${role} seat has not read ${named(places)}. ${stop?.message ?? ""}`.trim();
    return [blocked("file-unread", { role, files, ...(lines.length > 0 && { lines }) }, sentence, REVIEW_AGAIN)];
  });
}

const MAX_RANGES = 5;

function inWords({ of, removed, added }: UnreadLines): string {
  const some = (lead: string, ranges: string[]): string[] =>
    ranges.length > 0 ? [`${lead} ${named(ranges, MAX_RANGES)}`] : [];
  const words = [...some("lines", added), ...some("removed lines", removed)].join("; ");
  return of === "package_list" ? `${words} of its list of packages` : words || "the change to the file itself";
}
