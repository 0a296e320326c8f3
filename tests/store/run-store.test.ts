import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { aggregate } from "../../src/aggregator/aggregate.js";
import { sha256 } from "../../src/domain/basics.js";
import { PATHS } from "../../src/domain/layout.js";
import { peekRun } from "../../src/store/peek.js";
import { RunStore } from "../../src/store/run-store.js";
import { seal, sealExclusive } from "../../src/store/seal.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { blocked, goodRun, NOW } from "../support/records.js";
import { scratchFolder } from "../support/repository.js";

const UNIT = "gates/unit.json";
const attempt = (differences) => ({ ...goodRun().files[UNIT], ...differences });
const judgeStore = ({ records }) => aggregate(records, { asOf: NOW, signedBy: null });
const concludeAgain = ({ dir }) => conclude(new RunStore(dir), null);

describe("the store", () => {
  it("moves each superseded record to history, oldest first, and skips a write that changes nothing", () => {
    const store = new RunStore(scratchFolder());
    for (const exit_code of [1, 2, 2, 0]) store.write(UNIT, attempt({ exit_code }));
    expect(readdirSync(join(store.dir, "history/gates"))).toEqual(["unit.0001.json", "unit.0002.json"]);
    for (const { records } of [store, new RunStore(store.dir)]) {
      expect(records.gates.get("unit").map(({ exit_code }) => exit_code)).toEqual([1, 2, 0]);
    }
  });

  it("keeps a retired record, so that the seal holds", () => {
    const store = goodRun().store();
    store.retire(UNIT);
    store.retire("cost_abort.json");
    expect(existsSync(join(store.dir, UNIT))).toBe(false);
    expect(judgeStore(new RunStore(store.dir)).reason_codes).toEqual([blocked("gate-missing", { gate: "unit" })]);
  });

  it.each([
    [UNIT, {}],
    ["gates/_required.json", attempt({ gate: "_required" })],
    ["gates/../run.json", attempt({ gate: "../run" })],
    ["../outside.json", {}],
  ])("refuses a bad record or path, and loses nothing: %s", (path, record) => {
    const store = goodRun().store();
    const before = new Map(store.files);
    expect(() => store.write(path, record)).toThrow("Refusing to write");
    expect(new RunStore(store.dir).files).toEqual(before);
  });

  it("holds after each write the records that a fresh reading gives, as a new object", () => {
    const store = goodRun().store();
    const [call] = store.records.calls.values();
    const writes = [
      () => store.write(PATHS.call("9999-late"), { ...call, id: "9999-late" }),
      () => store.write(PATHS.call("9999-late"), { ...call, id: "9999-late", latency_ms: 7 }),
      () => store.writeText(PATHS.context(sha256("text")), "text"),
      () => store.write(UNIT, attempt({ exit_code: 3 })),
      () => store.retire(PATHS.call("9999-late")),
    ];
    for (const write of writes) {
      const before = store.records;
      write();
      expect(store.records).not.toBe(before);
      expect(store.records).toEqual(new RunStore(store.dir).records);
    }
  });

  it("leaves a context text on disk, and never hands back one that was altered there", () => {
    const store = goodRun().store();
    const path = PATHS.context(sha256("what was sent"));
    store.writeText(path, "what was sent");
    expect([store.files.has(path), store.readText(path)]).toEqual([false, "what was sent"]);
    expect(() => store.writeText(path, "another text")).toThrow("Refusing to write");
    writeFileSync(join(store.dir, path), "something else");
    expect(store.readText(path)).toBeUndefined();
    const planted = PATHS.context(sha256("planted"));
    writeFileSync(join(store.dir, planted), "planted");
    sealExclusive(store);
    expect(judgeStore(store).reason_codes).toEqual([
      blocked("seal-broken", { files: [path] }),
      blocked("record-foreign", { files: [planted] }),
    ]);
  });

  it("shows a reserved record's stand-in to others alone, and writes the record into the room that it took", () => {
    const store = goodRun().store();
    const [call] = store.records.calls.values();
    const [kept, cancelled] = ["8888-kept", "9999-cancelled"].map((id) => ({ ...call, id, outcome: "interrupted" }));
    const before = store.paths;
    for (const one of [kept, cancelled]) store.reserve(PATHS.call(one.id), one, 50_000);
    expect([store.paths, new RunStore(store.dir).records.calls.get(kept.id)]).toEqual([before, kept]);
    const file = join(store.dir, PATHS.call(kept.id));
    const drafts = join(store.dir, ".drafts/node_modules");
    const rooms = readdirSync(drafts).map((name) => statSync(join(drafts, name)));
    expect(rooms.map(({ size }) => size > 50_000)).toEqual([true, true]);

    store.write(PATHS.call(kept.id), { ...kept, outcome: "accepted" });
    store.cancelReservation(PATHS.call(cancelled.id));
    expect(rooms.map(({ ino }) => ino)).toContain(statSync(file).ino);
    expect(store.records.calls.get(kept.id).outcome).toBe("accepted");
    expect(new RunStore(store.dir).records).toEqual(store.records);
  });

  it("takes a link for damage", () => {
    const { dir } = goodRun().store();
    symlinkSync(join(dir, UNIT), join(dir, "gates/e2e.json"));
    expect(new RunStore(dir).records.damaged).toEqual([{ file: "gates/e2e.json", fault: "it is not a regular file." }]);
  });

  it("shows run.json alone, if it is sound", () => {
    const { dir } = goodRun().store();
    expect(peekRun(dir).run_id).toBe("run-20300615-120000");
    writeFileSync(join(dir, "run.json"), "{}");
    expect([peekRun(dir), peekRun(scratchFolder())]).toEqual([undefined, undefined]);
  });
});

describe("sealing", () => {
  it("marks what others added or changed while the store had the run to itself", () => {
    const store = goodRun().store();
    store.write(UNIT, attempt({ summary: "Ours." }));
    writeFileSync(join(store.dir, UNIT), JSON.stringify(attempt({ summary: "Theirs." })));
    writeFileSync(join(store.dir, "suppressions.json"), "[]");
    sealExclusive(store);
    seal(store);
    expect(judgeStore(store).reason_codes).toEqual([
      blocked("seal-broken", { files: [UNIT] }),
      blocked("record-foreign", { files: ["suppressions.json"] }),
    ]);
  });

  it("leaves a damaged seal as it is", () => {
    const { dir } = goodRun().store();
    writeFileSync(join(dir, "seal.json"), "{");
    expect(concludeAgain({ dir }).reason_codes).toEqual([blocked("record-damaged", { file: "seal.json" })]);
  });
});

describe("concluding a run again", () => {
  function concluded() {
    const store = goodRun().store();
    return { dir: store.dir, first: conclude(store, null), at: (path) => join(store.dir, path) };
  }

  it("changes nothing when the records are the same", () => {
    const run = concluded();
    expect(concludeAgain(run).attestation).toEqual(run.first.attestation);
    expect(existsSync(run.at("history"))).toBe(false);
  });

  it("takes in a person's edits, and keeps each earlier verdict under the new digest", () => {
    const run = concluded();
    const before = readFileSync(run.at("verdict.json"), "utf8");
    writeFileSync(run.at("attestation.sig"), "an outside signature");
    mkdirSync(run.at("validation"));
    writeFileSync(run.at("validation/a.json"), "{,}");
    expect(concludeAgain(run).reason_codes).toEqual([blocked("record-damaged", { file: "validation/a.json" })]);
    expect(JSON.parse(readFileSync(run.at("verdict.json"), "utf8")).verdict).toBe("BLOCKED");
    expect(readFileSync(run.at("history/verdict.0001.json"), "utf8")).toBe(before);
    rmSync(run.at("validation/a.json"));
    const { verdict, attestation } = concludeAgain(run);
    expect(verdict).toBe("PASS");
    expect(Object.keys(attestation.files).filter((path) => path.startsWith("history/"))).toEqual([
      "history/attestation.0001.sig",
      "history/verdict.0001.json",
      "history/verdict.0002.json",
    ]);
  });

  it.each([
    ["kept", () => {}, blocked("seal-broken", { files: [UNIT] })],
    [
      "emptied",
      (file) => writeFileSync(file, '{"records": {}, "foreign": []}'),
      blocked("seal-broken", { files: [UNIT] }),
    ],
    ["deleted", rmSync, blocked("record-missing", { file: "seal.json" })],
  ])("never forgives an edited record, with the seal %s", (_, tamper, reason) => {
    const run = concluded();
    writeFileSync(run.at(UNIT), JSON.stringify(attempt({ summary: "Edited." })));
    tamper(run.at("seal.json"));
    expect([concludeAgain(run).reason_codes, concludeAgain(run).reason_codes]).toEqual([[reason], [reason]]);
  });

  it("does not forget foreign files when the seal is deleted", () => {
    const store = goodRun().store();
    writeFileSync(join(store.dir, "suppressions.json"), "[]");
    sealExclusive(store);
    conclude(store, null);
    rmSync(join(store.dir, "seal.json"));
    expect(concludeAgain(store).reason_codes).toEqual([blocked("record-missing", { file: "seal.json" })]);
  });
});
