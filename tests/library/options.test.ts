import { expect, test } from "vitest";
import { gate, review, triage } from "../../src/index.js";
import { createProject } from "../support/project.js";

test("an option that would be ignored or misread is refused before any call", async () => {
  const project = await createProject();
  const refusals = [
    [review, { gate: ["unit=false"] }, /no option "gate"\. Did you mean "gates"\?/],
    [review, { dryRun: true }, /no option "dryRun"/],
    [review, { devProviders: ["anthropic"] }, /"devProviders" must be a string/],
    [review, { gates: "unit=false" }, /"gates" must be an array of strings/],
    [review, { full: "false" }, /"full" must be true or false/],
    [triage, { decision: "acept", id: "security-1" }, /"decision" must be one of confirm, /],
    [gate.record, { name: "unit" }, /"summary" must be a string/],
  ];
  for (const [call, options, message] of refusals) {
    await expect(call(project.host(options))).rejects.toMatchObject({
      code: "usage",
      message: expect.stringMatching(message),
    });
  }
  await expect(review("main")).rejects.toThrow(/as one object/);
  expect(project.requests).toEqual([]);
});
