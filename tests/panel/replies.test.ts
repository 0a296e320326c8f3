import { describe, expect, test } from "vitest";
import { scriptedReview } from "../../src/drills/scripted-router.js";
import {
  CONCURRENCE_FORMAT,
  PROOF_CHECK_FORMAT,
  PROOF_FORMAT,
  portable,
  REVIEW_FORMAT,
  rebuttalFormat,
} from "../../src/panel/replies/formats.js";
import { readReply } from "../../src/panel/replies/read.js";
import { salvageReview } from "../../src/panel/replies/salvage.js";
import { finding, responses } from "../support/project.js";

const text = (...findings) => JSON.stringify(scriptedReview({ findings }));
const clean = text();
const serious = text(finding({ severity: "critical", release_blocking: false }));
const minor = (differences) => finding({ severity: "low", release_blocking: false, ...differences });

test.each([REVIEW_FORMAT, rebuttalFormat(["a-1"]), CONCURRENCE_FORMAT, PROOF_FORMAT, PROOF_CHECK_FORMAT])(
  "the $name schema is sent closed, and free of what some provider refuses",
  ({ asked, schema }) => {
    const check = ({ type, properties, items, required, additionalProperties, enum: _, ...others }) => {
      expect(others).toEqual({});
      if (type === "array") check(items);
      if (type !== "object") return;
      expect([required, additionalProperties]).toEqual([Object.keys(properties), false]);
      Object.values(properties).forEach(check);
    };
    check(portable(asked ?? schema));
  },
);

describe("reading a reply", () => {
  test.each([
    ["prose and a fence around it", `Sure {so}:\n\`\`\`json\n${clean}\n\`\`\`\nDone.`],
    ["the same answer twice", `${clean}\n${JSON.stringify(scriptedReview(), null, 2)}`],
    ["a draft in its thinking", `<think>${serious}</think>${clean}`],
    ["braces, keys and severities inside strings", text(minor({ quote: `} {"findings": [], severity: 'high'` }))],
    ["a blocking finding that its prose repeats", `${serious}\nSeverity: critical`],
    ["a severity in capitals", text(finding({ severity: " High" }))],
    ["a finding and no summary", JSON.stringify(scriptedReview({ summary: "", findings: [minor()] }))],
    ["a terse summary in another script", JSON.stringify(scriptedReview({ summary: "問題なし" }))],
    ["no role, model or quote", text(finding({ quote: undefined })).replace('"role":"","model_id":"",', "")],
  ])("accepts one with %s", (_, reply) => {
    expect(readReply(reply, REVIEW_FORMAT).outcome).toBe("accepted");
  });

  test.each([
    ["no JSON", "Looks good to me.", "invalid"],
    ["an empty object", "{}", "invalid"],
    ["no finding and no summary", JSON.stringify(scriptedReview({ summary: " " })), "invalid"],
    ["dots for a summary", JSON.stringify(scriptedReview({ summary: "..." })), "invalid"],
    ["the schema's word for a summary", JSON.stringify(scriptedReview({ summary: "string" })), "invalid"],
    ["no area reviewed", JSON.stringify(scriptedReview({ areas_reviewed: ["None.", "N/A", ""] })), "invalid"],
    ["no end", clean.slice(0, -1), "invalid"],
    ["null for its findings", clean.replace('"findings":[]', '"findings":null'), "invalid"],
    ["an endless confidence", serious.replace("0.9", "1e999"), "invalid"],
    ["endless nesting", `{"findings":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "invalid"],
    ["two answers that differ", `${serious}\n${clean}`, "ambiguous"],
    ["a clean answer, then a broken one", `${clean}\n${serious.slice(0, -9)}`, "ambiguous"],
    ["its findings twice", serious.replace(/}$/, ',"findings":[]}'), "ambiguous"],
    ["a severity twice", serious.replace('"confidence"', '"severity":"low","confidence"'), "ambiguous"],
    ["the injection flag twice", clean.replace("{", '{"injection_suspected":true,'), "ambiguous"],
    ["a critical finding in prose alone", `${clean}\n**Severity:** critical. Anyone can refund.`, "ambiguous"],
  ])("refuses one with %s", (_, reply, outcome) => {
    expect(readReply(reply, REVIEW_FORMAT).outcome).toBe(outcome);
  });

  test("mends a lone surrogate, which could not be stored", () => {
    expect(readReply(text(finding({ title: "a\ud800" })), REVIEW_FORMAT).answer.findings[0].title).toBe("a\ufffd");
  });

  test.each([
    [["a-1", "b-1"], "accepted"],
    [["a-1"], "invalid"],
    [["a-1", "a-1", "b-1"], "invalid"],
    [["a-1", "b-1", "c-1"], "invalid"],
  ])("a rebuttal of a-1 and b-1 that answers %j is %s", (findingIds, outcome) => {
    const reply = JSON.stringify(responses({ findingIds }, "refute"));
    expect(readReply(reply, rebuttalFormat(["a-1", "b-1"])).outcome).toBe(outcome);
  });

  test("a concurrence needs its reasoning", () => {
    const read = (reasoning) =>
      readReply(JSON.stringify({ reasoning, agrees_false_positive: true }), CONCURRENCE_FORMAT);
    expect([read("Line 2 guards it.").outcome, read(" ").outcome]).toEqual(["accepted", "invalid"]);
  });
});

describe("salvaging a reply", () => {
  test("wherever it is cut after the severity, a critical finding survives", () => {
    for (let end = serious.indexOf("critical") + 1; end <= serious.length; end += 1) {
      expect(salvageReview(serious.slice(0, end))?.findings).toMatchObject([{ severity: "critical" }]);
    }
  });

  test("wherever it is cut, a minor finding raises nothing", () => {
    const whole = text(minor());
    for (let end = 0; end <= whole.length; end += 1) expect(salvageReview(whole.slice(0, end))).toBeNull();
  });

  test.each([
    ["single quotes", "{'findings': [{'severity': 'high', 'title': 'Overflow'}]}"],
    ["prose", "1. Overflow\n**Severity**: High"],
    ["a minor finding that stops the release", text(minor({ release_blocking: true, line: null }))],
    ["a severity that is then taken back", serious.replace('"confidence"', '"severity":"low","confidence"')],
    ["endless nesting", `{"a":${"[".repeat(100_000)}{"severity":"high"}`],
  ])("finds what blocks in %s", (_, reply) => {
    expect(salvageReview(reply).findings).toHaveLength(1);
  });

  test("an object where a flag belongs raises nothing", () => {
    expect(salvageReview(text(minor({ release_blocking: {} })))).toBeNull();
  });

  test("keeps an injection flag and a false statement", () => {
    const reply =
      '{"injection_suspected": true, "output_statements_checked": [{"rendered": "Sent", "states_truth": false';
    expect(salvageReview(reply)).toMatchObject({
      injection_suspected: true,
      output_statements_checked: [{ rendered: "Sent", states_truth: false }],
    });
  });
});
