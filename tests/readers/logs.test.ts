// What test runners and shells leave behind. Whole logs and bundles are damaged in gates.test.ts.
import fc from "fast-check";
import { expect, it } from "vitest";
import { changesBy } from "../../src/gates/trajectory/shell/changes.js";
import { pathsNamedBy } from "../../src/gates/trajectory/shell/named-paths.js";
import { splitShell } from "../../src/gates/trajectory/shell/split.js";
import { readOutput } from "../../src/gates/trajectory/testing/output.js";
import { launchReader } from "../../src/gates/trajectory/testing/runners.js";
import { runnerFor } from "../../src/proofs/runners/runners.js";
import { whyUnfit } from "../../src/proofs/screen.js";
import { runTrial } from "../../src/proofs/trial.js";
import { damagedJson, damagedText, NEST, survives } from "./damage.js";

const treeOf = (files) => ({
  paths: async () => Object.keys(files),
  read: async (paths) => new Map(paths.filter((path) => path in files).map((path) => [path, { text: files[path] }])),
});
const manifest = (tool) => ({ type: "module", devDependencies: { [tool]: "*" } });
const PATH = "a_proof_security_1.test.ts";
const STACK = `\n    at /shop/${PATH}:3:1`;
const jestReport = (message) => ({
  testResults: [
    {
      status: "failed",
      assertionResults: [{ status: "passed" }, { status: "failed", failureMessages: [message + STACK] }],
    },
  ],
});
const JUNIT = `<?xml version="1.0"?>
<testsuites><testsuite name="shop">
  <testcase classname="AProofSecurity1Test" name="holds"><system-out>fine</system-out></testcase>
  <testcase classname="AProofSecurity1Test" name="fails">
    <failure type="AssertionError" message="1 &lt; 2"><![CDATA[at a]]></failure>
  </testcase>
</testsuite></testsuites>`;

it.each([
  ["node:test", "a.js", "tsx", [{ skipped: false, failed: true, stack: STACK }]],
  ["vitest", "a.ts", "vitest", jestReport("AssertionError: no")],
  ["jest", "a.ts", "jest", jestReport("Error: expect(received)")],
  ["Python", "a.py", "none", ["passed", "assertion"]],
  ["JUnit", "a.java", "none", JUNIT],
])("a damaged report of %s gives a trial, and never a pass for a run that failed", async (_, file, tool, sample) => {
  const tree = treeOf({ [file]: "", "package.json": JSON.stringify(manifest(tool)) });
  const runner = await runnerFor(file, tree, { proofs: { run: "check", junit: "out.xml" } });
  const resultOf = async (report) => {
    const run = async ({ collect }) => ({
      exitCode: 1,
      output: "",
      durationMs: 1,
      collected: { [collect[0]]: report },
    });
    return (await runTrial({ run }, runner, { path: PATH, source: "" }, "tree", async (text) => text)).result;
  };
  const isXml = typeof sample === "string";
  expect(await resultOf(isXml ? sample : JSON.stringify(sample))).toBe("assertion_failed");
  await survives(isXml ? damagedText(sample) : damagedJson(sample), async (bytes) => {
    expect(["assertion_failed", "errored"]).toContain(await resultOf(String(bytes)));
  });
});

it("a script keeps a runner beside a damaged package.json", () =>
  survives(fc.oneof(damagedJson(manifest("vitest")), fc.constant(NEST)), async (bytes) => {
    expect(await runnerFor("a.js", treeOf({ "a.js": "", "package.json": String(bytes) }), {})).not.toBeNull();
  }));

it("a damaged test is screened", () => {
  const source = `import { a } from "./a.js"; // one\n/* two */ test(\`a \${1}\`, () => { assert.equal(a('\\''), 2); });`;
  return survives(fc.tuple(fc.constantFrom("a.js", "a.py"), damagedText(source)), ([file, bytes]) => {
    expect(whyUnfit({ path: file, source: String(bytes) }, { file }) ?? "The test is fit.").toMatch(/^The test /);
  });
});

const SCRIPT = `export HUSKY=0 DIR=app; cd "$DIR" && sudo -u me env A=1 npx jest@29 --ci 2>&1 | tee out.log
for f in $(ls *.js) \`pwd\`; do sed -i.bak 's/a/b/g' "$f" >>../log; done
f() { case $1 in a) mv -t /tmp a b ;; *) bash -c 'eval "rm \${1:-x}"' ;; esac; }
{ echo $((1 + 2)); printf '%s\\n' a; } > out; [[ a > b ]] || source <(echo "touch c") <<<"$A"
git -C . apply <<'END'
--- a/one.js
+++ b/one.js
-old
+new
END
python3 -m pytest -q & wait`;

it("damaged shell text gives commands that lie within it", () => {
  const launchOf = launchReader(["./check"]);
  return survives(damagedText(SCRIPT), (bytes) => {
    const text = String(bytes);
    for (const command of splitShell(text).commands) {
      const [start, end] = command.span;
      expect(0 <= start && start <= end && end <= text.length, `${command.span} of ${text.length}`).toBe(true);
      const words = [launchOf(command), ...pathsNamedBy(command), ...changesBy(command).map(({ path }) => path)];
      expect(words.filter((word) => typeof word !== "string")).toEqual([]);
    }
  });
});

it("a tool's damaged output gives signs and an exit code, or none", () => {
  const wrapped = { output: "\u001b[31mTests  1 failed | 2 passed (3)\nExit code: 1", metadata: { exit_code: 1 } };
  return survives(fc.oneof(damagedJson(wrapped), fc.constant(`{"output":${NEST}}`)), (bytes) => {
    const { signs, exitCode = 0 } = readOutput({ text: String(bytes) });
    expect([signs, exitCode]).toEqual([expect.any(Array), expect.any(Number)]);
  });
});
