import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { attestFormat1 } from "../../src/aggregator/format1/files.js";
import { TIER_RULES } from "../../src/domain/tiers.js";
import { readFormat1 } from "../../src/store/format1.js";
import { RunStore } from "../../src/store/run-store.js";
import { aggregateRun } from "../../src/workflow/aggregate.js";
import { checkDigest } from "../../src/workflow/verification/digest-check.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";

const FAMILIES = ["openai", "google", "qwen", "deepseek", "minimax", "cohere"];

export const hostIn = (cwd, env = {}) => ({
  cwd,
  env: { ...cleanEnvironment(), ...env },
  signal: new AbortController().signal,
  onProgress: () => {},
});

/** The text of every file under a folder, by path. */
export const snapshotOf = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((file) => [relative(dir, file), readFileSync(file, "utf8")]),
  );

/** A run in the Python tool's layout, which passes until a test changes it. */
export class Format1Run {
  host = hostIn(scratchFolder());
  dir = join(this.host.cwd, ".adversarial-review/run-20260131-090500");

  constructor(risk = "NORMAL") {
    const { floor, roles } = TIER_RULES[risk];
    this.risk = risk;
    this.write("run.json", { run_id: "run-20260131-090500", risk, dev_providers: ["anthropic"], policy: null });
    this.write("gates/_required.json", { tier: risk, required: floor, requested: [], waived: [] });
    for (const name of floor) this.gate(name);
    const seats = roles.map((role, n) => [role, { model: `${FAMILIES[n]}/scripted-1`, family: FAMILIES[n] }]);
    this.write("panel/plan.json", { risk, roles: Object.fromEntries(seats), substitutions: [], degraded: null });
    for (const [role, { model }] of seats) {
      const report = { role, model_id: model, findings: [], areas_reviewed: ["refunds"], injection_suspected: false };
      this.write(`panel/${role}.json`, report);
    }
    this.write("cost_policy.json", '{"cap_usd": 20.0, "source": "default"}');
  }

  write(path, content) {
    mkdirSync(dirname(join(this.dir, path)), { recursive: true });
    writeFileSync(join(this.dir, path), typeof content === "string" ? content : JSON.stringify(content));
    return this;
  }

  read = (path) => JSON.parse(readFileSync(join(this.dir, path), "utf8"));

  patch = (path, fields) => this.write(path, { ...this.read(path), ...fields });

  remove(path) {
    rmSync(join(this.dir, path));
    return this;
  }

  gate = (gate, fields) =>
    this.write(`gates/${gate}.json`, { gate, exit_code: 0, status: "PASS", source: "run", ...fields });

  seat = (role, seat) =>
    this.patch("panel/plan.json", { roles: { ...this.read("panel/plan.json").roles, [role]: seat } });

  raise = (fields) =>
    this.patch("panel/security.json", { findings: [{ id: "security-1", severity: "high", ...fields }] });

  decide = (classification, fields) =>
    this.write("validation/one.json", {
      finding_ids: ["security-1"],
      classification,
      evidence: "Tried it.",
      ...fields,
    });

  accept = (expires) =>
    this.raise()
      .decide("accepted_risk")
      .write("suppressions.json", [{ finding_id: "security-1", evidence: "Admins only.", owner: "Dana", expires }]);

  files = () => readFormat1(new RunStore(this.dir).files);

  /** Stores a verdict with only the fields that the Python tool writes. */
  stamp = (verdict, computed_at = "2026-01-31T09:05:00+00:00") =>
    this.write("verdict.json", {
      verdict,
      reasons: verdict === "PASS" ? [] : ["A reason."],
      attestation: attestFormat1(this.files()),
      ...{ risk: this.risk, run_id: "run-20260131-090500", computed_at },
    });

  aggregate = () => aggregateRun({}, this.host);

  check = () => checkDigest({}, this.host);
}
