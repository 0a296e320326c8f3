// What the hand-written records make of each finding.
import { isBlank } from "../../domain/basics.js";
import { isHigh } from "../../domain/findings.js";
import { familiesOf, sharesFamily } from "../../domain/lineage.js";
import type { FindingStatus, Settlement } from "../../domain/verdict.js";
import { judgeAcceptance } from "../acceptance.js";
import type { Facts } from "../facts.js";
import { type BareReason, blocked, failed } from "./reason.js";
import { keyOf, type Raised, type Records } from "./records.js";
import type { Validation } from "./schemas.js";

/** What one record says of one id. The id need not be a finding's, and is null in a record that lists none. */
export interface Ruling {
  key: string | null;
  status: FindingStatus;
  settlement: Settlement | null;
  objection?: BareReason;
}

interface Case {
  file: string;
  record: Validation;
  key: string | null;
  finding: Raised | undefined;
  /** Every finding that the record lists. */
  listed: Raised[];
}

type Judge = (one: Case, records: Records, facts: Facts) => Omit<Ruling, "key">;

export function isBlocking({ severity, release_blocking }: Raised): boolean {
  return isHigh(severity) || release_blocking === true;
}

export function listedIn({ finding_ids }: Validation, { findings }: Records): Raised[] {
  const keys = new Set(finding_ids);
  return findings.filter(({ key }) => keys.has(key));
}

export function isHighRecord(record: Validation, listed: Raised[]): boolean {
  return [record, ...listed].some(({ severity }) => isHigh(severity));
}

const byPerson = ({ evidence }: Validation): Settlement => ({ how: "person", by: null, evidence: evidence ?? "" });

function against({ file, finding }: Case, status: "confirmed" | "unresolved"): BareReason {
  if (!finding) {
    return failed(
      "fault-recorded",
      { file },
      `${file} records a fault (${status}) that is none of the panel's findings.`,
    );
  }
  const { id, severity } = finding;
  return failed(
    `finding-${status}`,
    { finding: id, severity },
    `${file} leaves finding ${id} (${severity}) ${status}.`,
  );
}

function stillOpen({ file, key, finding }: Case, why: string): Omit<Ruling, "key"> {
  const facts = { finding: finding?.id ?? key, severity: finding?.severity ?? null };
  return {
    status: "open",
    settlement: null,
    objection: blocked("finding-open", facts, `${file} does not settle ${facts.finding ?? "its fault"}: ${why}.`),
  };
}

const unresolved: Judge = (one) =>
  isHighRecord(one.record, one.listed) || (one.finding && isBlocking(one.finding))
    ? { status: "unresolved", settlement: byPerson(one.record), objection: against(one, "unresolved") }
    : { status: "advisory", settlement: null };

const confirmed: Judge = (one, _, { gates }) => {
  const { fixed, gates_rerun = [] } = one.record.resolution ?? {};
  const settlement = byPerson(one.record);
  if (!fixed || gates_rerun.length === 0) {
    return { status: "confirmed", settlement, objection: against(one, "confirmed") };
  }
  const unproven = gates_rerun.find(
    (key) => !gates.some(({ name, status }) => keyOf(name) === key && status === "PASS"),
  );
  return unproven
    ? stillOpen(one, `the gate that it reran, ${unproven}, has not passed`)
    : { status: "fixed", settlement };
};

const dismissed: Judge = (one, { authors, seats }) => {
  const { record, listed, finding } = one;
  const high = isHighRecord(record, listed);
  if ((high || (finding && isBlocking(finding))) && isBlank(record.evidence))
    return stillOpen(one, "it gives no evidence");
  if (!high) return { status: "dismissed", settlement: byPerson(record) };
  const { model_id = "", agrees_false_positive, reasoning = "" } = record.concurrence ?? {};
  const families = familiesOf(model_id);
  const raisers = seats.filter(({ role }) => listed.some((other) => other.role === role));
  const involved = [...authors, ...raisers.flatMap((seat) => seat.families)];
  if (!agrees_false_positive || families.length === 0 || sharesFamily(families, involved)) {
    return stillOpen(
      one,
      "it needs the concurrence of a known model whose family neither wrote the change nor raised it",
    );
  }
  return { status: "dismissed", settlement: { ...byPerson(record), concurred_by: model_id, concurrence: reasoning } };
};

const accepted: Judge = ({ file, key, finding }, { suppressions }, { asOf }) => {
  if (key === null) return { status: "advisory", settlement: null };
  const id = finding?.id ?? key;
  const entry = suppressions.get(key) ?? { finding_id: key };
  const { owner: by = null, evidence, expires } = entry;
  const settlement: Settlement = { how: "person", by, evidence: evidence ?? "", expires: expires ?? "" };
  const state = judgeAcceptance(entry, asOf);
  switch (state) {
    case "incomplete": {
      const sentence = `${file} accepts ${id} with no complete suppression.`;
      return {
        status: "open",
        settlement: null,
        objection: failed("acceptance-unowned", { file, finding: id }, sentence),
      };
    }
    case "malformed": {
      const sentence = `In suppressions.json, the entry for ${id} needs an expiry date that exists, written YYYY-MM-DD.`;
      return {
        status: "open",
        settlement: null,
        objection: blocked("suppression-invalid", { finding: id, state }, sentence),
      };
    }
    case "expired": {
      const sentence = `Finding ${id} was accepted only until ${expires}.`;
      return { status: "expired", settlement, objection: failed("acceptance-expired", { finding: id }, sentence) };
    }
    default:
      return { status: "accepted", settlement };
  }
};

const JUDGES = { unresolved, confirmed, false_positive: dismissed, accepted_risk: accepted };

export function listRulings(records: Records, facts: Facts): Ruling[] {
  return [...records.validations].flatMap(([file, record]) => {
    const listed = listedIn(record, records);
    const keys = record.finding_ids.length > 0 ? [...new Set(record.finding_ids)] : [null];
    return keys.map((key) => {
      const one = { file, record, key, listed, finding: listed.find((finding) => finding.key === key) };
      return { key, ...JUDGES[record.classification](one, records, facts) };
    });
  });
}

/** Every blocking finding is decided, under an id of its own, and no decision stands against the change. */
export function checkFindings({ findings }: Records, rulings: Ruling[]): BareReason[] {
  const decided = new Set(rulings.map(({ key }) => key));
  const lastWithKey = new Map(findings.map((finding) => [finding.key, finding]));
  return [
    ...findings
      .filter((finding) => lastWithKey.get(finding.key) !== finding)
      .map(({ id }) => blocked("finding-id-repeated", { finding: id }, `Two findings have the id ${id}.`)),
    ...rulings.flatMap(({ objection }) => objection ?? []),
    ...findings
      .filter((finding) => isBlocking(finding) && !decided.has(finding.key))
      .map(({ id, severity, title = "" }) =>
        blocked("finding-open", { finding: id, severity }, `Finding ${id} (${severity}) is open: ${title}`),
      ),
  ];
}
