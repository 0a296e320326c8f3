// The fault run: see references/faults.md.
import { join } from "node:path";
import pLimit from "p-limit";
import { stringify } from "yaml";
import { POLICY } from "../../tests/support/project.js";
import { createRepository } from "../../tests/support/repository.js";
import { badEnding, lostFinding, pastCap, unrecordedCalls, wasTold, wrongPass } from "./oracle.js";
import { changeOf, planStories } from "./plan.js";
import { clutterIn, halfWritten, processesIn, runOf } from "./remains.js";
import { runReview } from "./review.js";
import { startFaultyRouter } from "./router.js";

const STORIES_AT_ONCE = 6;

function stage(story, routerUrl) {
  // The build leaves a child behind, which the product has to end.
  const gates = { build: "sleep 15 & sleep 0.5", unit: story.truth === "failing gate" ? "false" : "true" };
  const policy = { ...POLICY, gates, max_cost_usd: story.capUsd };
  const repo = createRepository({ ".adversarial-review.yml": stringify(policy) });
  repo.git("switch", "-q", "-c", "feature");
  repo.commit(changeOf(story));
  // No signing key is made in CI.
  const env = { ...repo.env, AR_TIMEOUT_S: "3", AR_MAX_TOKENS: "1500", ...(!story.hasKey && { CI: "true" }) };
  return { dir: repo.dir, env, root: join(repo.dir, ".adversarial-review"), routerUrl };
}

async function play(story, report) {
  const reviews = [];
  const router = await startFaultyRouter(story, reviews);
  const place = stage(story, router.url);
  const seen = new Set();
  const fresh = (items) => items.filter((item) => !seen.has(item) && seen.add(item));
  for (const [at, plans] of story.rounds.entries()) {
    const earlier = [...reviews];
    const inheritsFinding = earlier.some(wasTold);
    const round = plans.map((plan, n) => ({
      ...plan,
      name: `review-${at}-${n}`,
      listings: [],
      calls: [],
      inheritsFinding,
    }));
    reviews.push(...round);
    await Promise.all(round.map((review) => runReview(review, place)));
    const breach = (check, details) => {
      for (const detail of details) report.onBreach(`${check}: story ${story.seed}, round ${at}: ${detail}`);
    };
    breach("half-written record", fresh(halfWritten(place.root)));
    breach("stray process", fresh(await processesIn(place.dir)));
    for (const review of round) {
      review.run = runOf(review, place.root);
      breach("wrong PASS", wrongPass(story, review, reviews));
      breach("lost finding", lostFinding(story, review, reviews));
      breach("spend past the cap", pastCap(story, review, earlier));
      breach("unrecorded call", unrecordedCalls(review));
      breach("clutter", review.result ? clutterIn(review.run.dir) : []);
      breach("bad ending", badEnding(story, review));
      tally(report.counts, story, review, round.length > 1);
    }
  }
  router.close();
}

function fateOfFinding(review) {
  const replies = review.calls.filter(({ holdsFinding }) => holdsFinding);
  if (wasTold(review)) return review.result ? "received" : "received, and then the review died";
  if (replies.some(({ arrived }) => arrived)) return "killed in the turn in which it arrived";
  return replies.length > 0 && "never received";
}

function tally(counts, story, review, isCrowd) {
  const fate = fateOfFinding(review);
  const labels = [
    "reviews",
    `ended: ${review.result?.verdict ?? review.signal ?? `exit code ${review.code}`}`,
    review.signalled && `sent ${review.blow.signal}`,
    review.freePages && (review.result ? "small disk sufficed" : "disk filled"),
    isCrowd && "ran beside others",
    !story.hasKey && "had no key",
    story.files.length > 1 && "had several shards",
    story.hasTightCap && "under a tight cap",
    review.inheritsFinding && "had to inherit a finding",
    fate && `finding: ${fate}`,
    ...review.listings.map((fault) => `lists of models: ${fault ?? "sound"}`),
    ...review.calls.map(({ fault }) => `calls: ${fault ?? "sound"}`),
  ];
  for (const label of labels.filter(Boolean)) counts[label] = (counts[label] ?? 0) + 1;
}

/** Resolves to counts of what befell the reviews. */
export async function runFaults({ seed, reviews, onBreach }) {
  const report = { onBreach, counts: {} };
  await pLimit(STORIES_AT_ONCE).map(planStories(seed, reviews), (story) => play(story, report));
  return Object.fromEntries(Object.entries(report.counts).sort());
}
