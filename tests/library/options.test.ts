import { expect, test } from "vitest";
import { gate, panel, review, triage } from "../../src/index.js";
import { createProject } from "../support/project.js";

test("an option that would be ignored or misread is refused before any call", async () => {
  const project = await createProject();
  const refusals = [
    [review, { gate: ["unit=false"] }, /no option "gate"\. Did you mean "gates"\?/],
    [review, { dryRun: true }, /no option "dryRun"/],
    [review, { devProviders: ["anthropic"] }, /"devProviders" must be a string/],
    [review, { gates: "unit=false" }, /"gates" must be an array of strings/],
    [review, { full: "false" }, /"full" must be true or false/],
    [review, { context: "Be brief.", contextFile: "README.md" }, /"context" or "contextFile", not both/],
    [review, { signal: new AbortController() }, /"signal" must be an AbortSignal/],
    [review, { request: {} }, /"request" must be left out/],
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

test("a summary is refused for a gate that runs no command", async () => {
  const project = await createProject();
  await panel.init(project.host({}));
  await expect(gate.run(project.host({ name: "secrets", summary: "Mine." }))).rejects.toThrow("runs a command");
});
