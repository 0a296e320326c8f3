// Holds what the reviews reported against the router's account. Each check returns its breaches.
import { finding } from "../../tests/support/project.js";
import { ROLES } from "./plan.js";

const EXIT_CODES = { PASS: 0, FAIL: 1, BLOCKED: 2 };

/** Only SIGKILL can stop a review between reading a reply's last byte and its next step. */
const wasReceived = (call, { signal }) => (signal === "SIGKILL" ? call.outlived : call.arrived) === true;
export const wasTold = (review) => review.calls.some((call) => call.holdsFinding && wasReceived(call, review));

const mustKnow = (review) => review.inheritsFinding || wasTold(review);
const isOverBudget = ({ result }) => result.reason_codes.some(({ code }) => code === "over-budget");
const total = (calls) => calls.reduce((sum, { usd }) => sum + usd, 0);

/** A seat whose reply was lost on the way has to be asked again, so every file needs an answer that arrived. */
function unanswered({ files }, reviews) {
  const answers = reviews.flatMap(({ calls }) => calls).filter((call) => call.phase === "panel" && !call.fault);
  const hasRead = (role, file) =>
    answers.some((call) => call.arrived && call.role === role && call.files.includes(file));
  return ROLES.flatMap((role) => files.filter((file) => !hasRead(role, file)).map((file) => `${role} on ${file}`));
}

export function wrongPass(story, review, reviews) {
  if (review.code !== 0 && review.result?.verdict !== "PASS") return [];
  return [
    story.truth === "failing gate" && "a gate failed",
    mustKnow(review) && "a seat raised a blocking finding",
    ...unanswered(story, reviews).map((question) => `no answer from ${question}`),
    review.result?.verdict !== "PASS" && "exit code 0 with no PASS",
  ].filter(Boolean);
}

export function lostFinding(story, review, reviews) {
  const { result } = review;
  if (!result || result.findings.some(({ title }) => title === finding().title)) return [];
  if (mustKnow(review)) return [`${result.verdict} does not list it`];
  // The seat repeats a finding that was never received, so a review that is free to ask must come to hear it.
  const isFreeToAsk = review.faultRate === 0 && !isOverBudget(review);
  const wasSent = reviews.some(({ calls }) => calls.some((call) => call.holdsFinding));
  return isFreeToAsk && story.truth === "defect" ? [`the seat was not asked${wasSent ? " again" : ""}`] : [];
}

/** A review ends with a verdict and its exit code, unless its mishap explains why not. */
export function badEnding(story, review) {
  const { result, code, signalled, freePages, faultRate, stderr } = review;
  if (signalled) return review.signal || code === 130 || result ? [] : [`exit code ${code}: ${stderr}`];
  if (!result) return freePages && code === 3 && stderr.includes("ENOSPC") ? [] : [`exit code ${code}: ${stderr}`];
  if (code !== EXIT_CODES[result.verdict]) return [`exit code ${code} for ${result.verdict}`];
  const shouldPass = story.truth === "sound" && faultRate === 0 && !(story.hasTightCap && isOverBudget(review));
  return shouldPass && code !== 0 ? [`a sound change is stopped: ${JSON.stringify(result.reason_codes)}`] : [];
}

/**
 * A review shares its cap with those that ended before it began, back to the last that gave a verdict within its own.
 * Every call that the router billed counts, whatever became of the review.
 */
export function pastCap({ capUsd }, review, earlier) {
  const inOrder = earlier.filter(({ run }) => run).sort((a, b) => a.run.order - b.run.order);
  const resumed = inOrder.slice(inOrder.findLastIndex(({ run }) => run.endedWithinCap) + 1);
  const usd = total([...resumed, review].flatMap(({ calls }) => calls));
  // Reviews side by side may together have spent more, and the next must then add nothing.
  const isPast = total(review.calls) > 0 && usd > capUsd;
  return isPast ? [`$${usd.toFixed(3)} billed under a cap of $${capUsd.toFixed(2)}`] : [];
}

/** Each call that the router got is on its review's record, at no less than its bill. */
export function unrecordedCalls({ calls, run }) {
  const costs = run?.costs ?? [];
  const recorded = costs.reduce((sum, usd) => sum + usd, 0);
  return [
    costs.length < calls.length && `${calls.length} calls were made and ${costs.length} recorded`,
    recorded < total(calls) - 1e-9 && `$${total(calls).toFixed(3)} was billed and $${recorded.toFixed(3)} recorded`,
  ].filter(Boolean);
}
