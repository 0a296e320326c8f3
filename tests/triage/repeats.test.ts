import { expect, test } from "vitest";
import { FAULT, finding, REFUND, raises } from "../support/project.js";
import { bug, inDays, reviewed, statusesOf } from "./support.js";

const PUSHED = `// Refunds.\n${REFUND}`;

async function accepted() {
  const { project } = await reviewed();
  await project.triage("accept", { expires: inDays(30) });
  return project;
}

test("an accepted finding that is repeated word for word stays accepted, and no other on its line does", async () => {
  const project = await accepted();
  project.commit({ "refund.js": PUSHED });
  expect((await project.again(bug())).verdict).toBe("PASS");

  const others = [{ title: "A leak" }, { evidence: "It leaks." }, { scenario: "It leaks." }, { severity: "critical" }];
  const { findings } = await project.again(raises("security", ...others.map(finding), finding()), { full: true });
  expect(findings.filter(({ status }) => status === "accepted").map(({ id }) => id)).toEqual([
    "security-1",
    "security-2",
    "security-7",
  ]);
  expect(findings.filter(({ status }) => status === "open")).toHaveLength(others.length);
});

test("the same words about a copy of the accepted line, or about the line in a new place, block", async () => {
  const project = await accepted();
  const charge = `export function charge(order, cents) {\n  ${FAULT}\n}\n`;
  project.commit({ "refund.js": REFUND + charge });
  expect(statusesOf(await project.again(bug({ line: 7 })))["security-2"]).toBe("open");
  project.commit({ "refund.js": charge + REFUND.replace(`  ${FAULT}\n`, "") });
  expect(statusesOf(await project.again(bug({ line: 2 })))["security-3"]).toBe("open");
});
