// What a seed stands for: one change, and what befalls each review of it.
import { createHash } from "node:crypto";
import { REFUND } from "../../tests/support/project.js";

/** Dice that depend on their name alone, so that the order in which calls arrive changes no throw. */
export function dice(...name) {
  let throws = 0;
  const fraction = () => createHash("sha256").update(`${name}/${throws++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return { fraction, below, pick: (items) => items[below(items.length)] };
}

export const ROLES = ["security", "correctness", "test_quality", "output_fidelity"];

/** Each of these is most of a shard. */
const LONG_FILES = ["long/a.js", "long/b.js", "long/c.js"];

export function changeOf({ files }) {
  const longFile = (path) => Array.from({ length: 150 }, (_, line) => `step("${path}", ${line});\n`).join("");
  return Object.fromEntries(files.map((path) => [path, LONG_FILES.includes(path) ? longFile(path) : REFUND]));
}

/** `rounds` follow each other, and the reviews of one round run at once. The last review is left in peace. */
function planStory(seed) {
  const { below, pick } = dice(seed);
  const files = ["refund.js", ...pick([[], [], LONG_FILES])];
  const faultRate = pick([0.2, 0.4, 0.6]);
  // Half of the blows are aimed at the reply that would hold the finding, since chance seldom hits it.
  const moment = (fromReplyMs) =>
    pick([{ afterRequests: below(4 + 4 * files.length), delayMs: below(200) }, { fromReplyMs }]);
  const plain = () => ({ faultRate });
  const killed = () => ({
    faultRate,
    blow: { signal: pick(["SIGKILL", "SIGKILL", "SIGTERM", "SIGINT"]), ...moment(below(60) - 20) },
  });
  const cramped = () => ({ faultRate, freePages: 1 + below(70 * files.length) });
  const filled = () => ({ faultRate, freePages: 1000, blow: moment(-50) });
  const crowd = () => [plain(), pick([plain, killed])(), pick([plain, killed])()];
  const alone = (plan) => () => [plan()];
  const round = () => pick([...[plain, killed, killed, cramped, filled].map(alone), crowd])();
  const hasTightCap = pick([true, false]);
  return {
    seed,
    files,
    truth: pick(["sound", "sound", "defect", "defect", "defect", "failing gate"]),
    raiser: pick(ROLES),
    hasKey: pick([true, true, false]),
    hasTightCap,
    // A call costs about two cents.
    capUsd: hasTightCap ? (0.06 + below(14) / 100) * files.length : 20,
    rounds: [...Array.from({ length: 1 + below(2) }, round), [{ faultRate: 0 }]],
  };
}

/** Enough stories to hold this many reviews. */
export function planStories(seed, reviews) {
  const stories = [];
  for (let planned = 0; planned < reviews; planned += stories.at(-1).rounds.flat().length) {
    stories.push(planStory(`${seed}.${stories.length}`));
  }
  return stories;
}
