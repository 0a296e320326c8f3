// Who reviewed the change, what each seat said of it, and why it was they.
import type { Report } from "../../../domain/records/findings.js";
import { type PanelPlan, seatsOf } from "../../../domain/records/plan.js";
import { plural } from "../../../domain/text.js";
import type { ShownRun } from "../../renderer.js";
import { type Content, html } from "../markup.js";
import { badge, facts, fold, list, notice, table } from "../page.js";
import { inStretches, moment, mono, muted, prose, sentence, words } from "../parts.js";

export function panelSection(run: ShownRun): Content {
  const { plan, panelFailure, reports } = run.records;
  const { degraded } = run.verdict.coverage.panel;
  const stops = panelFailure?.stops ?? [];
  const substitutions = (plan?.substitutions ?? []).map(({ role, from, to, why, at }) => [
    words(role),
    from,
    to,
    why,
    moment(at),
  ]);
  return [
    html`<p>${authors(run)}</p>`,
    degraded &&
      notice(
        `${degraded.authorized_by} accepted a panel without ${degraded.missing_roles.map(words).join(", ")}.`,
        "warning",
      ),
    stops.map(({ role, message }) =>
      notice([role && `The ${words(role)} seat stopped. `, sentence(message)], "warning"),
    ),
    seats(run),
    [...reports].map(([role, report]) => fold(`What the ${words(role)} seat said`, review(report))),
    substitutions.length > 0 && html`<h3>Substitutions</h3>`,
    table("Substitutions", ["Seat", "From", "To", "Why", "When"], substitutions),
    families(plan?.families ?? []),
  ];
}

function authors({ verdict, records }: ShownRun): string {
  const excluded = verdict.coverage.panel.dev_families_excluded.map((family) => {
    const signs = records.run?.authors.filter((author) => author.family === family).map(({ evidence }) => evidence);
    return signs?.length ? `${family} (${signs.join("; ")})` : family;
  });
  return excluded.length > 0
    ? `The model families that wrote the change may not review it: ${excluded.join(", ")}.`
    : "No model family is on record as an author of the change.";
}

function seats({ verdict: { coverage, findings }, records }: ShownRun): Content {
  const { roles_required, roles_filled, seats } = coverage.panel;
  const planned = seatsOf(records.plan);
  const rows = [...new Set([...roles_required, ...seats.map(({ role }) => role)])].map((role) => {
    const seat = seats.find((one) => one.role === role);
    if (!seat) return [words(role), null, null, badge("empty", "warning")];
    const isPinned = planned.some((one) => one.role === role && one.seat.pinned);
    const raised = findings.filter((finding) => finding.role === role).length;
    const review = roles_filled.includes(role) ? plural(raised, "finding") : badge("none that counts", "warning");
    return [words(role), [mono(seat.model), isPinned && muted("pinned")], seat.family, review];
  });
  return table("Seats", ["Seat", "Model", "Family", "Review"], rows);
}

function review(report: Report): Content {
  return facts([
    ["Summary", prose(report.summary)],
    ["Reviewed", list(report.areas_reviewed)],
    ["Not reviewed", list(report.areas_not_reviewed)],
    ["Assumptions", list(report.assumptions)],
    ["Remaining risks", list(report.top_residual_risks)],
    ["Tests to add", list(report.additional_tests)],
  ]);
}

function families(all: PanelPlan["families"]): Content {
  const show = (some: PanelPlan["families"]): Content =>
    table(
      "Families",
      ["Family", "Outcome", "Why"],
      some.map(({ family, seated, why }) => [family, seated ? badge("seated", "good") : badge("left out"), why]),
    );
  const seatedFirst = all.toSorted((a, b) => Number(b.seated) - Number(a.seated));
  const rows = inStretches(seatedFirst, ({ family }) => family, show);
  return all.length > 0 && html`<h3>Why each family was seated or left out</h3>${rows}`;
}
