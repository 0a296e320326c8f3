// Who read each file. What nobody read comes first.

import { groupBy } from "../../../domain/groups.js";
import { named, plural } from "../../../domain/text.js";
import type { Coverage, FileCoverage, UnreadLines } from "../../../domain/verdict.js";
import type { ShownRun } from "../../renderer.js";
import { isExcused, isReadByAll } from "../../verdict.js";
import { type Content, html } from "../markup.js";
import { badge, list, table } from "../page.js";
import { inStretches, mono, muted, words } from "../parts.js";

const GROUPS = {
  unread: "Not read by every seat",
  excused: "Left out by a rule",
  read: "Read by every seat",
};

const RULES: Record<NonNullable<FileCoverage["left_out"]>, string> = {
  policy: "The policy excludes it.",
  secret_file: "It is named like a file of secrets, so it is never sent.",
  binary: "It is binary.",
  submodule: "It is a submodule.",
  lockfile: "Given as a list of changed packages, not as text.",
};

export function coverageSection({ verdict: { coverage } }: ShownRun): Content {
  const { files, panel, areas_not_reviewed } = coverage;
  const grouped = groupBy(files, (file): string => {
    if (isReadByAll(file, panel)) return GROUPS.read;
    return isExcused(file) ? GROUPS.excused : GROUPS.unread;
  });
  const groups = Object.values(GROUPS).map((heading) => {
    const members = grouped.get(heading) ?? [];
    const row = (file: FileCoverage): Content[] => [
      mono(file.path),
      words(file.status),
      [heading !== GROUPS.excused && readers(file, panel), file.left_out && muted(RULES[file.left_out])],
    ];
    const show = (some: FileCoverage[]): Content => table(heading, ["File", "Change", "Reading"], some.map(row));
    const count = badge(plural(members.length, "file"), heading === GROUPS.unread ? "warning" : "plain");
    return members.length > 0 && [html`<h3>${heading} ${count}</h3>`, inStretches(members, ({ path }) => path, show)];
  });
  return [
    files.length > 0 ? groups : html`<p>The run has no list of changed files.</p>`,
    areas_not_reviewed.length > 0 && html`<h3>What seats say they did not review</h3>${list(areas_not_reviewed)}`,
  ];
}

function readers(file: FileCoverage, panel: Coverage["panel"]): Content {
  if (isReadByAll(file, panel)) return plural(panel.seats.length, "seat");
  const behind = panel.seats.filter(({ role }) => !file.read_by.some((reader) => reader === role));
  const who =
    file.read_by.length > 0
      ? `Not read whole by ${named(behind.map(({ role }) => words(role)))}.`
      : "No seat read it whole.";
  return [who, file.unread?.map((lines) => muted(unread(lines)))];
}

function unread({ role, of, added, removed }: UnreadLines): string {
  const sides = [added.length > 0 && `lines ${named(added)}`, removed.length > 0 && `removed lines ${named(removed)}`];
  return `The ${words(role)} seat has not read ${sides.filter(Boolean).join(" and ") || "all"} of the ${words(of)}.`;
}
