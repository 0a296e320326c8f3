import { expect, test } from "vitest";
import { FAULT, finding, REFUND, raises } from "../support/project.js";
import { bug, inDays, reviewed, statusesOf } from "./support.js";

const PUSHED = `// Refunds.\n${REFUND}`;

test("an accepted finding that is repeated word for word stays accepted, and no other fault does", async () => {
  const { project } = await reviewed(bug(), { policy: { triage: "manual", rebuttal_policy: "critical" } });
  await project.triage("accept", { expires: inDays(30) });
  project.commit({ "refund.js": PUSHED });
  const others = [{ title: "A leak" }, { evidence: "It leaks." }, { scenario: "It leaks." }, { severity: "critical" }];
  const { findings } = await project.again(raises("security", finding(), ...others.map(finding)));
  const accepted = findings.filter(({ status }) => status === "accepted").map(({ id }) => id);
  expect([accepted, findings.length]).toEqual([["security-1", "security-2"], 6]);

  // The same words about a copy of the line, and then about the line in a new place.
  const charge = `export function charge(order, cents) {\n  ${FAULT}\n}\n`;
  project.commit({ "refund.js": REFUND + charge });
  expect(statusesOf(await project.again(bug({ line: 7 })))["security-7"]).toBe("open");
  project.commit({ "refund.js": charge + REFUND.replace(`  ${FAULT}\n`, "") });
  expect(statusesOf(await project.again(bug({ line: 2 })))["security-8"]).toBe("open");
});
