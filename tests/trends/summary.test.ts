import { describe, expect, it } from "vitest";
import { percent } from "../../src/reports/document.js";
import { modelRecords, trackFindings } from "../../src/reports/trends/findings.js";
import { splitIntoPeriods } from "../../src/reports/trends/periods.js";

const sighting = (said, key = "one") => {
  const [status, how = null] = said.split(" by ");
  return { key, place: null, model: "a", severity: "high", status, how };
};

const runWith = (sightings, day) => ({
  run: `run-${day}`,
  concluded_at: `2030-06-0${day}`,
  models: ["a", "quiet"],
  sightings,
});

describe("a finding's fate", () => {
  it.each([
    [["advisory"], "undecided"],
    [["open", "unresolved by person"], "undecided"],
    [["open", "fixed by seat"], "upheld"],
    [["confirmed by proof", "fixed by proof"], "upheld"],
    [["accepted by person", "expired by person"], "upheld"],
    [["confirmed by proof", "dismissed by person"], "dismissed"],
    [["dismissed by automatic", "confirmed by person"], "upheld"],
    [["dismissed by automatic", "open"], "dismissed"],
    [["dismissed by person", "fixed by seat"], "dismissed"],
  ])("after %j is %s, once", (history, fate) => {
    const runs = history.map((said, at) => runWith([sighting(said)], at + 1));
    expect(trackFindings(runs)).toEqual([{ run: "run-1", model: "a", severity: "high", fate }]);
  });

  it("follows a decision that was made later in an older run", () => {
    const runs = [runWith([sighting("confirmed by person")], 3), runWith([sighting("dismissed by automatic")], 2)];
    expect(trackFindings(runs)[0].fate).toBe("upheld");
  });

  it("is shared by its repeats, but not by a second fault at its place or another model's", () => {
    const at = (key, raised_in, status, model = "a") => ({ ...sighting(status, key), place: "here", raised_in, model });
    const runs = [
      runWith([at("1", "run-1", "open"), at("2", "run-1", "open")], 1),
      runWith([at("3", "run-2", "confirmed"), at("4", "run-2", "dismissed", "b")], 2),
    ];
    expect(trackFindings(runs).map(({ run, fate }) => `${run} ${fate}`)).toEqual([
      "run-1 upheld",
      "run-1 undecided",
      "run-2 dismissed",
    ]);
  });

  it("is in a model's rate only once it is decided", () => {
    const runs = [runWith(["confirmed", "fixed", "accepted", "dismissed", "open"].map(sighting), 1)];
    expect(modelRecords(runs, trackFindings(runs))).toEqual([
      { model: "a", runs: 1, raised: 5, upheld: 3, dismissed: 1, undecided: 1, upheld_rate: 0.75 },
      { model: "quiet", runs: 1, raised: 0, upheld: 0, dismissed: 0, undecided: 0, upheld_rate: null },
    ]);
  });
});

describe("periods", () => {
  const spread = (count, hours) =>
    Array.from({ length: count }, (_, at) => ({
      started_at: new Date(Date.UTC(2030, 5, 15, 12, 30) + (at / count) * hours * 3_600_000).toISOString(),
    }));

  it.each([
    [20, 9000, "run", "2030-06-15T12:30"],
    [21, 30, "hour", "2030-06-15T12:00"],
    [21, 900, "day", "2030-06-15T00:00"],
    [1000, 2000, "week", "2030-06-10T00:00"],
    [1000, 9000, "month", "2030-06-01T00:00"],
    [1000, 90_000, "year", "2030-01-01T00:00"],
  ])("of %i runs over %i hours are by %s, and hold each run once", (count, hours, unit, start) => {
    const runs = spread(count, hours);
    const split = splitIntoPeriods(runs);
    expect([split.unit, split.periods[0].start.toISOString().slice(0, 16)]).toEqual([unit, start]);
    expect(split.periods.flatMap((period) => period.runs)).toEqual(runs);
    expect(split.periods.length).toBeLessThanOrEqual(40);
  });

  it("keep a gap", () => {
    const { periods } = splitIntoPeriods([...spread(30, 0), { started_at: "2030-06-18T00:00:00Z" }]);
    expect(periods.map(({ runs }) => runs.length)).toEqual([30, 0, 0, 1]);
  });
});

it("never rounds a rate to all or none", () => {
  expect([null, 0, 0.001, 2 / 3, 0.999, 1].map(percent)).toEqual(["–", "0%", "<1%", "67%", ">99%", "100%"]);
});
