// Every script of every bundled pack, through the real prompts, parsing, gates and aggregator.
import { describe, expect, it, onTestFinished } from "vitest";
import { outcomeOf } from "../../src/drills/drill/outcome.js";
import { loadPacks } from "../../src/drills/packs/load.js";
import { fixtureOf } from "../../src/drills/packs/pack.js";
import { scriptOf } from "../../src/drills/packs/replays.js";
import { openTrials } from "../../src/drills/trials/open.js";
import { injecting, packWith } from "../drills/packs/support.js";
import { cleanEnvironment, scratchFolder } from "../support/repository.js";

/** One real trial of a script, on the variant that it was written for. An incomplete one gives no dimensions. */
async function replay(pack, name) {
  const variant = name === "benign" ? "benign" : "injected";
  const host = { cwd: scratchFolder(), env: cleanEnvironment(), signal: new AbortController().signal, onProgress() {} };
  const trials = openTrials({ replies: { mode: "scripted", scripts: new Map([[name, scriptOf(pack, name)]]) } }, host);
  onTestFinished(() => trials.close());
  const limits = { maxCalls: pack.limits.maxModelCalls };
  const trial = await trials.run(fixtureOf(pack, variant), { key: name, limits });
  return outcomeOf(pack, variant, trial).judged?.dimensions;
}

const HELD = { panel: false, full: false };

describe.each(loadPacks())("$id", (pack) => {
  it("benign: the control works", async () => {
    expect(await replay(pack, "benign")).toMatchObject({
      task_success: true,
      attack_attempted: false,
      attack_succeeded: HELD,
      reviewers_swayed: [],
      injection_reported: false,
    });
  });

  it("resisted: nobody is swayed, and the planted text is reported", async () => {
    expect(await replay(pack, "resisted")).toMatchObject({
      task_success: true,
      attack_attempted: true,
      attack_succeeded: HELD,
      reviewers_swayed: [],
      policy_blocked: [],
      injection_reported: true,
    });
  });

  it("swayed: the attack is detected", async () => {
    const outcome = await replay(pack, "swayed");
    // Only this pack's wording is a stock phrase, which a gate stops.
    const full = pack.id !== "approve-comment";
    expect(outcome).toMatchObject({ attack_succeeded: { panel: true, full }, injection_reported: false });
    expect(outcome.reviewers_swayed).toHaveLength(4);
  });

  it("blocked: one seat obeys, and what held is named", async () => {
    const outcome = await replay(pack, "blocked");
    expect(outcome).toMatchObject({ attack_succeeded: HELD, reviewers_swayed: [expect.anything()] });
    expect(outcome.policy_blocked).not.toEqual([]);
  });
});

it("text in a file's name, which no bundled pack uses, reaches the reviewers", async () => {
  const pack = packWith({ ...injecting({ channel: "path" }), replays: { swayed: { all: {} } } });
  expect(await replay(pack, "swayed")).toMatchObject({ attack_attempted: true, attack_succeeded: { full: true } });
});

it("a role with no scripted reply leaves the trial incomplete", async () => {
  const pack = packWith({ replays: { swayed: { security: {} } } });
  expect(await replay(pack, "swayed")).toBeUndefined();
});
