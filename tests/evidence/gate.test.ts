import { readFileSync, renameSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findRepository } from "../../src/change/repository.js";
import { sha256 } from "../../src/domain/basics.js";
import { runBuiltinGate } from "../../src/gates/builtin.js";
import { CURES } from "../../src/gates/evidence/errors.js";
import { evidenceGate } from "../../src/gates/evidence/gate.js";
import { documentDigest } from "../../src/gates/evidence/json.js";
import { attach } from "../../src/workflow/intake/attachments.js";
import { createRepository, scratchFolder } from "../support/repository.js";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const JOURNEYS = JSON.parse(read("examples/evidence/journeys.json"));
const AGREED = { fixtures: ["empty-form"], journeys_sha256: documentDigest(JOURNEYS) };
const [HEAD, OTHER] = ["a", "b"].map((digit) => digit.repeat(40));
const ADVISORY = { authority: "advisory", gate_eligible: false };
const PRIVATE = "private-marker";
const SCREENSHOT = `${PRIVATE}.screenshot`;

const ARTIFACTS = ["screenshot", "action_log"].map((kind, at) => ({
  id: `file-${at}`,
  path: `${PRIVATE}.${kind}`,
  kind,
  sha256: sha256(kind),
  size_bytes: kind.length,
  captured_at: "2026-01-31T09:05:00Z",
}));

/** `statuses` gives, by step, what all its assertions came to. */
function observe(pack, { id, fixture_ref, steps }, statuses) {
  const controller = { controller: PRIVATE, controller_version: "1", environment: PRIVATE };
  return {
    schema: "ux-observation/0",
    run_id: "browser",
    ...ADVISORY,
    subject: pack.subject,
    pack_sha256: documentDigest(pack),
    journey_id: id,
    status: steps.some((step) => statuses[step.id] === "not_run") ? "partial" : "complete",
    observer: { ...controller, fixture_ref, local_only: true, synthetic: true, actions: 5, elapsed_ms: 9, retries: 0 },
    artifacts: ARTIFACTS,
    steps: steps.map((step) => ({
      id: step.id,
      outcomes: step.assertions.map(() => ({ status: statuses[step.id] ?? "pass", reason: PRIVATE })),
      artifact_ids: ARTIFACTS.map((artifact) => artifact.id),
    })),
  };
}

/** The gate's record for a sound run of the example's journeys. A test states only what differs. */
function judge({
  journeys = JOURNEYS,
  revision = HEAD,
  statuses = {},
  manifest = (observations) => observations,
  tamper = () => {},
  policy = { evidence: AGREED },
  request,
} = {}) {
  const folder = scratchFolder();
  const subject = { repository: "acme/bill", source_revision: revision };
  const pack = { schema: "ux-scenario-pack/0", pack_id: "bill", status: "draft", local_only: true, subject, journeys };
  Object.assign(pack, ADVISORY);
  const observations = journeys.map((journey) => observe(pack, journey, statuses));
  writeFileSync(join(folder, "pack.json"), JSON.stringify(pack));
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest(observations)));
  for (const { path, kind } of ARTIFACTS) writeFileSync(join(folder, path), kind);
  tamper((name) => join(folder, name));
  const change = { subject: { head_commit: HEAD, working_tree: false }, request };
  const input = { change, policy, tier: "NORMAL", tools: { root: folder }, attached: { evidence: folder } };
  return runBuiltinGate("evidence", input, { redact: async (text) => text, signal: new AbortController().signal });
}

const agreeing = (keys) => ({ evidence: { ...AGREED, ...keys } });
const first = ([observation]) => observation;
const FAILED = { "between-none": "fail" };
const ONE_JOURNEY = JOURNEYS.slice(0, 1);
const PIN_OF_ONE = { journeys_sha256: documentDigest(ONE_JOURNEY) };

test.each([
  ["nothing", {}, false],
  ["only a pin", { policy: { evidence: AGREED } }, false],
  ["a flag", { attached: { evidence: "/bundle" } }, true],
  ["a manifest with no folder", { policy: { evidence: { manifest: "run.json" } } }, true],
])("whether the gate applies, given %s", (_, scope, applies) => {
  expect(evidenceGate.appliesTo({ policy: {}, ...scope })).toBe(applies);
});

test.each([
  ["a complete run", {}, "PASS", []],
  [
    "one observation of a whole plan",
    { journeys: ONE_JOURNEY, manifest: first, policy: agreeing(PIN_OF_ONE) },
    "PASS",
    [],
  ],
  ["a bundle of a test merge", { request: { head_commit: OTHER } }, "PASS", []],
  ["a bundle that no policy asks for", { policy: {} }, "PASS", ["unpinned-plan"]],
  [
    "a failure that no policy asks for",
    { policy: {}, statuses: FAILED },
    "FAIL",
    ["assertion-failed", "unpinned-plan"],
  ],
  ["a failure", { statuses: FAILED }, "FAIL", ["assertion-failed"]],
  [
    "a failure in a partial run",
    { statuses: { ...FAILED, "between-four": "not_run" } },
    "FAIL",
    ["assertion-failed", "journey-incomplete"],
  ],
  ["a partial run", { statuses: { "between-four": "not_run" } }, "BLOCKED", ["journey-incomplete"]],
  ["an empty run", { manifest: () => [] }, "BLOCKED", ["journey-incomplete", "journey-incomplete"]],
  ["one observation of a larger plan", { manifest: first }, "BLOCKED", ["journey-incomplete"]],
])("%s is judged, and its summary kept", async (_, bundle, status, rules) => {
  const record = await judge(bundle);
  expect([record.status, record.hits.map(({ rule }) => rule)]).toEqual([status, rules]);
  expect(record.report.subject.source_revision).toBe(HEAD);
  expect(JSON.stringify(record)).not.toContain(PRIVATE);
});

test("a bundle of a request's head counts for its test merge, and the summary says so", async () => {
  const record = await judge({ revision: OTHER, request: { head_commit: OTHER } });
  expect(record).toMatchObject({ status: "PASS", summary: expect.stringContaining("before the merge") });
});

test("the policy may give the documents other names", async () => {
  const tamper = (at) => {
    renameSync(at("pack.json"), at("plan.json"));
    renameSync(at("manifest.json"), at("run.json"));
  };
  expect((await judge({ tamper, policy: agreeing({ pack: "plan.json", manifest: "run.json" }) })).status).toBe("PASS");
});

function replaceWithLink(at) {
  renameSync(at(SCREENSHOT), at("elsewhere"));
  symlinkSync("elsewhere", at(SCREENSHOT));
}

test.each([
  ["no_bundle", { tamper: (at) => rmSync(at("."), { recursive: true }) }, "--evidence DIR"],
  ["unpinned_plan", { policy: { evidence: { fixtures: ["empty-form"] } } }, AGREED.journeys_sha256],
  ["unpinned_plan", { policy: { required_gates: { NORMAL: ["evidence"] } } }, "evidence.journeys_sha256"],
  ["subject_mismatch", { revision: OTHER }, HEAD.slice(0, 12)],
  ["subject_mismatch", { revision: OTHER, policy: {} }, HEAD.slice(0, 12)],
  ["subject_mismatch", { policy: agreeing({ repository: "acme/shop" }) }, "of acme/shop"],
  ["journeys_mismatch", { journeys: ONE_JOURNEY }, "evidence.journeys_sha256"],
  ["unknown_fixture", { policy: agreeing({ fixtures: undefined }) }, "evidence.fixtures"],
  ["run_mismatch", { policy: agreeing({ run_id: "nightly" }) }, "evidence.run_id"],
  ["run_mismatch", { policy: agreeing({ run_id: "nightly" }), manifest: first }, "evidence.run_id"],
  ["run_mismatch", { manifest: ([one, two]) => [one, { ...two, run_id: "earlier" }] }, "in one run"],
  ["artifact_integrity", { tamper: (at) => writeFileSync(at(SCREENSHOT), "SCREENSHOT") }, "Collect the bundle again"],
  ["artifact_file", { tamper: replaceWithLink }, "plain copy"],
  ["file_type_or_size", { tamper: (at) => truncateSync(at(SCREENSHOT), 2 ** 30) }, "Collect the bundle again"],
  ["json_size", { tamper: (at) => truncateSync(at("manifest.json"), 2 ** 30) }, "256 KiB"],
])("%s blocks with its cure, even beside a failure (%#)", async (code, bundle, cure) => {
  const { status, summary, hits } = await judge({ statuses: FAILED, ...bundle });
  expect([status, hits]).toEqual(["BLOCKED", undefined]);
  expect(summary).toContain(`(${code})`);
  expect(summary).toContain(cure);
  expect(summary).not.toContain(PRIVATE);
});

test("a failure keeps its id at another commit, and a gap or a reworded assertion does not", async () => {
  const ids = async (bundle) => {
    const { hits } = await judge({ statuses: { ...FAILED, "between-four": "not_run" }, policy: {}, ...bundle });
    return hits.map(({ id }) => id);
  };
  const [failure, gap] = await ids({});
  const later = await ids({ revision: OTHER, request: { head_commit: OTHER } });
  expect(later).toContain(failure);
  expect(later).not.toContain(gap);
  const reworded = JSON.parse(JSON.stringify(JOURNEYS).replace("asks for at least one person", "loads"));
  expect(await ids({ journeys: reworded })).not.toContain(failure);
});

test("a link on the way to the working folder is not held against the bundle", async () => {
  const { dir, env } = createRepository();
  const cwd = join(scratchFolder(), "link");
  symlinkSync(dir, cwd);
  const bound = { repo: await findRepository(cwd, env), change: { subject: { tree: "HEAD" }, files: [] } };
  const attached = await attach({ evidence: "shots" }, { host: { cwd }, bound, policy: {} });
  expect(attached).toEqual({ evidence: join(dir, "shots") });
});

test("the manual lists every code of the verifier", () => {
  const manual = read("references/evidence.md");
  expect(Object.keys(CURES).filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
});
