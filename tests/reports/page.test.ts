import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { html } from "../../src/reports/html/markup.js";
import { report } from "../../src/workflow/report.js";
import { conclude } from "../../src/workflow/steps/conclude.js";
import { Format1Run, hostIn } from "../format1/support.js";
import { goodRun } from "../support/records.js";
import { scratchFolder } from "../support/repository.js";
import { fullRun } from "./full-run.js";

async function textOf(run) {
  const { text } = await report({ run, format: "html" }, hostIn(scratchFolder()));
  return text
    .replace(/<style>.*<\/style>/s, "")
    .replace(/<[^>]+>/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
}

const concluded = (draft) => conclude(draft.store(), null).run_dir;

describe("the html template", () => {
  it.each([
    [`<a b="c" d='e'>&`, "&#60;a b=&#34;c&#34; d=&#39;e&#39;&#62;&#38;"],
    ["a\u202Eb\x1b\r\nc", "a\\u{202e}b\\u{1b}\nc"],
    ["::error:: ##[error]", "&#58;:error&#58;: &#35;#[error]"],
    [[0, false, null, undefined, [html`<br>`, "<"]], "0<br>&#60;"],
    [{ toString: () => "<br>" }, "&#60;br&#62;"],
  ])("shows %j as text", (value, source) => {
    expect(`${html`<p>${value}</p>`}`).toBe(`<p>${source}</p>`);
  });
});

describe("a run's page", () => {
  it("gives all that is on record, the gravest finding first", async () => {
    const text = await textOf(concluded(fullRun()));
    for (const said of [
      "FAIL This change must not ship",
      "This page proves nothing",
      "▸3+  if (cents > order.paid)",
      "AssertionError: 1200 of 1000",
      "refutesThe guard throws first.Found at refund.js:2",
      "This no longer counts",
      "agrees that it is falseIt holds.",
      "finds it not fixed",
      "confirmed by Dana",
      "first attempt's output",
      "Decoded: the hidden text",
      "Waived by Dana, but no waiver excuses a failure",
      "accepted by Dana, until",
      "refund.js:20, as the seat quotes it",
      "anthropicleft outwrote the change",
      "late.jsaddedNot read whole by test quality.",
      "logo.pngaddedIt is binary.",
      "It leaves out 1 call with no known price.",
      "The runs that it resumes had spent $1.50 of the cap",
    ]) {
      expect(text).toContain(said);
    }
    expect(text).toMatch(/Refunds can exceed the payment.*An earlier fault.*Advice.*A false alarm/s);
    expect(text).not.toContain("Not a real review");
  });

  it.each([
    ["demo", "This is a demo run. Its reviewers are scripted"],
    ["drill", "Not a real review. This is a drill run.\n"],
  ])("says of a %s run that it is no real review", async (kind, said) => {
    const draft = goodRun();
    draft.record.kind = kind;
    expect(await textOf(concluded(draft))).toContain(said);
  });

  it("says that a review by the scripted router's models is none either", async () => {
    const draft = goodRun();
    draft.reseat("security", "scripted/heron");
    expect(await textOf(concluded(draft))).toContain("Not a real review. Its reviewers are scripted");
  });

  it("offers no `verify` for a run that is unbound or of format 1", async () => {
    const unbound = await textOf(concluded(goodRun({ bound: false })));
    const old = await textOf(new Format1Run().raise({ title: "Too much" }).stamp("BLOCKED").dir);
    expect(unbound).toContain("The run is unbound, so nothing ties");
    expect(old).toMatch(/Too much.*The run is of format 1/s);
    for (const text of [unbound, old]) expect(text).not.toContain("verify RUN");
  });

  it("does not say of an altered run that it had no key, nor name that key", async () => {
    const run = concluded(goodRun());
    const file = join(run, "verdict.json");
    writeFileSync(file, readFileSync(file, "utf8").replace('"signed_by": null', '"signed_by": "sha256:key"'));
    rmSync(join(run, "gates/unit.json"));
    const text = await textOf(run);
    expect(text).toContain("what this page shows is not signed");
    expect(text).not.toMatch(/no signing key was available|sha256:key/);
  });

  it("is shown whichever record is cut short or missing, and then never as a PASS", async () => {
    const draft = goodRun();
    const run = concluded(draft);
    for (const path of [...Object.keys(draft.files), "seal.json"]) {
      const file = join(run, path);
      const whole = readFileSync(file);
      for (const damage of [() => writeFileSync(file, "{"), () => rmSync(file)]) {
        damage();
        expect(await textOf(run), path).toMatch(
          /No stored verdict backs this page.*BLOCKED This change cannot.*as they are now/s,
        );
      }
      writeFileSync(file, whole);
    }
  });
});
