import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sha256 } from "../../src/domain/basics.js";
import { EARLIER_TREE, goodRun, judge, MODELS, OUTSIDER, TREE, trial } from "../support/records.js";

const SEEDED = { seed: 20300615, numRuns: 150 };

/** A PASS that needs every kind of record: one finding dismissed, one fixed and one accepted. */
function hardWonPass() {
  const run = goodRun({ policy: { risk: "SENSITIVE" } });
  run.carry();
  run.checkFix("security-1");
  for (const _ of [1, 2]) run.raise("correctness");
  for (const role of Object.keys(MODELS).filter((one) => one !== "correctness")) {
    for (const id of ["correctness-1", "correctness-2"]) run.respond(role, id);
  }
  run.decide("correctness-1", "false_positive");
  run.concur("correctness-1", { asked_by: "person" });
  run.suppress("correctness-2");
  return run;
}

const good = hardWonPass().sealed();

/** The records without those that were lost, and with those that were replaced, under a new seal. */
function resealed(lost, replaced = {}) {
  const files = new Map([...good].filter(([path]) => !lost.includes(path)));
  const seal = JSON.parse(good.get("seal.json"));
  for (const path of lost) delete seal.records[path];
  for (const [path, text] of Object.entries(replaced)) {
    files.set(path, Buffer.from(text));
    if (seal.records[path]) seal.records[path] = [sha256(text)];
  }
  const isSealIntact = !lost.includes("seal.json") && !("seal.json" in replaced);
  return isSealIntact ? files.set("seal.json", Buffer.from(JSON.stringify(seal))) : files;
}

const paths = [...good.keys()];
const written = paths.filter((path) => !/^(seal|validation|suppressions)/.test(path));
const underSeal = paths.filter((path) => path !== "seal.json");

describe("a PASS", () => {
  it("is what the unaltered records give", () => {
    expect(judge(good).reason_codes).toEqual([]);
  });

  it.each(underSeal)("needs %s, even under a new seal", (path) => {
    const { verdict, reason_codes } = judge(resealed([path]));
    expect(verdict).toBe("BLOCKED");
    expect(reason_codes.map(({ code }) => code)).not.toContain("seal-broken");
  });

  it("survives the loss of no set of records", () => {
    const property = fc.property(fc.subarray(paths, { minLength: 1 }), fc.boolean(), (lost, reseal) => {
      const files = reseal ? resealed(lost) : new Map([...good].filter(([path]) => !lost.includes(path)));
      expect(judge(files).verdict).not.toBe("PASS");
    });
    fc.assert(property, SEEDED);
  });

  it("survives no changed byte in a sealed record", () => {
    const property = fc.property(
      fc.constantFrom(...written),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
      (path, at, mask) => {
        const bytes = Buffer.from(good.get(path));
        bytes[at % bytes.length] ^= mask;
        expect(judge(new Map(good).set(path, bytes)).verdict).not.toBe("PASS");
      },
    );
    fc.assert(property, SEEDED);
  });

  it("survives no record that is cut short or replaced, even under a new seal", () => {
    const damage = fc.oneof(
      fc.nat().map((at) => (text) => text.slice(0, at % text.length)),
      fc.json().map((json) => () => json),
      fc.constantFrom(...paths).map((other) => () => good.get(other).toString()),
    );
    const property = fc.property(fc.constantFrom(...paths), damage, (path, spoil) => {
      const text = spoil(good.get(path).toString());
      fc.pre(text !== good.get(path).toString());
      expect(judge(resealed([], { [path]: text })).verdict).not.toBe("PASS");
    });
    fc.assert(property, SEEDED);
  });
});

it("the order of the records changes nothing in a verdict", () => {
  const run = hardWonPass();
  run.gate("unit", { status: "FAIL" }, "history/gates/unit.0001.json");
  run.gate("unit", { status: "BLOCKED" }, "history/gates/unit.0002.json");
  run.concur("correctness-1", { turn: 2, agrees_false_positive: false });
  run.decide("correctness-2", "unresolved");
  const all = [...run.sealed()];
  const property = fc.property(fc.shuffledSubarray(all, { minLength: all.length - 3 }), (shuffled) => {
    const inOrder = all.filter((entry) => shuffled.includes(entry));
    expect(JSON.stringify(judge(new Map(shuffled)))).toBe(JSON.stringify(judge(new Map(inOrder))));
  });
  fc.assert(property, SEEDED);
});

describe("a PASS that rests on a proof", () => {
  function fixedByProof() {
    const run = goodRun();
    run.carryProven([trial("passed")]);
    return run;
  }

  it.each(Object.keys(fixedByProof().files).filter((path) => /proof|carried/.test(path)))("needs %s", (path) => {
    const run = fixedByProof();
    expect(run.verdict().verdict).toBe("PASS");
    run.remove(path);
    expect(run.verdict().verdict).not.toBe("PASS");
  });
});

describe("whatever a proof's records hold", () => {
  const id = "security-1";
  const result = fc.constantFrom("assertion_failed", "passed", "errored", "stopped");
  const mostly = (usual, other) => fc.oneof({ arbitrary: fc.constant(usual), weight: 3 }, other);
  const proofs = fc.record({
    onChange: mostly("assertion_failed", result),
    onBase: mostly("passed", result),
    isNewFile: fc.boolean(),
    checker: mostly(OUTSIDER, fc.constantFrom("anthropic/scripted-1", MODELS.security, "unheard-of/scripted-1")),
    agrees: mostly(true, fc.boolean()),
    reruns: fc.array(fc.tuple(result, fc.constantFrom(TREE, "f".repeat(40))), { maxLength: 3 }),
  });
  const voices = fc.subarray(["refute", "concur", "agent", "fix"]);

  function runWith(said, proof) {
    const run = goodRun();
    run.carry();
    if (said.includes("refute")) run.refute("correctness", id);
    if (said.includes("concur")) run.concur(id);
    if (said.includes("fix")) run.checkFix(id);
    if (said.includes("agent")) {
      run.decide(id, "false_positive", { by_agent: true });
      run.concur(id, { turn: 2, asked_by: "person" });
    }
    if (!proof) return run;
    run.prove(id, {
      checker: proof.checker,
      on_change: trial(proof.onChange, EARLIER_TREE),
      on_base: trial(proof.onBase, "d".repeat(40)),
      absent_on_base: { file: proof.isNewFile, names: [] },
      reruns: proof.reruns.map((rerun) => trial(...rerun)),
    }).check.agrees = proof.agrees;
    return run;
  }

  const reproduces = ({ onChange, onBase, isNewFile, checker, agrees }) =>
    onChange === "assertion_failed" &&
    (onBase === "passed" || (onBase === "errored" && isNewFile)) &&
    checker === OUTSIDER &&
    agrees;

  it("one that did not reproduce changes no reason and no status", () => {
    const property = fc.property(
      voices,
      proofs.filter((proof) => !reproduces(proof)),
      (said, proof) => {
        const [given, bare] = [runWith(said, proof).verdict(), runWith(said).verdict()];
        const { proof: summary, ...finding } = given.findings[0];
        expect(summary.outcome).toBe("inconclusive");
        expect([given.reasons, given.notes, finding]).toEqual([bare.reasons, bare.notes, bare.findings[0]]);
      },
    );
    fc.assert(property, SEEDED);
  });

  it("one that did is FAIL unless it passes here, or cannot run here and its seat calls it fixed", () => {
    const property = fc.property(voices, proofs.filter(reproduces), (said, proof) => {
      const here = proof.reruns.filter(([, tree]) => tree === TREE).map(([outcome]) => outcome);
      const isFixed = !here.includes("assertion_failed") && (here.includes("passed") || said.includes("fix"));
      expect(runWith(said, proof).verdict().verdict).toBe(isFixed ? "PASS" : "FAIL");
    });
    fc.assert(property, SEEDED);
  });
});
