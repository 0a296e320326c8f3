import { expect, test } from "vitest";
import { checkExpiry, findTarget } from "../../src/triage/decisions.js";

const MALFORMED = ["never", "31/01/2020", "2026-2-1", "9999-99-99", "01/01/2999", "2999-02-30", ""];

test.each([
  ["confirm", "2026-06-02", "Only an acceptance expires"],
  ["accept", undefined, "Pass --expires"],
  ["accept", "2026-05-31", "has passed"],
  ["accept", "2027-07-01", "too far ahead"],
  ...MALFORMED.map((expires) => ["accept", expires, "YYYY-MM-DD"]),
])("%s with the expiry %j is refused: %s", (decision, expires, cure) => {
  expect(() => checkExpiry(decision, expires, "2026-06-01T12:00:00+00:00")).toThrow(
    expect.objectContaining({ code: "usage", message: expect.stringContaining(cure) }),
  );
});

test("an id is found in any letter case, and the exact one first", () => {
  const gates = new Map([["patches", [{ hits: [{ id: "left-A.rej" }, { id: "left-a.rej" }, { id: "left-B.rej" }] }]]]);
  const found = ["left-A.rej", "left-a.rej", " LEFT-b.rej"].map((typed) => findTarget(typed, [], gates).id);
  expect(found).toEqual(["left-A.rej", "left-a.rej", "left-B.rej"]);
});
