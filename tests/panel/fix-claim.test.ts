import { expect, test } from "vitest";
import { CodeView } from "../../src/context/code-view.js";
import { findCitation, groundFinding } from "../../src/context/grounding.js";
import { isCredible } from "../../src/panel/rounds/fix-claim.js";
import { editsIn } from "../../src/workflow/steps/fix-checks.js";
import { FAULT, finding, GUARD } from "../support/project.js";

const CURE = "if (order.refunded > 0) throw new Error('refunded already');";
const STEPS = Array.from({ length: 40 }, (_, at) => `step(${at});`);
const FILES = {
  "refund.js": [GUARD, ...STEPS, FAULT, "pay(order);"],
  "caller.js": ["refund(a);", "refund(b);"],
  "orders.py": ['db.run("""', "SELECT total FROM orders", '""")'],
};
const FAULT_LINE = 42;

/** Replaces `old_lines` lines from `start` on in one file, and asks whether the claim would close the finding. */
function isBelieved([path, start, old_lines, ...added], claim = {}, raised = {}) {
  const sources = Object.entries(FILES).map(([name, before]) => {
    const source = { path: name, record: { old_path: null }, before, after: before, hunks: [] };
    if (name !== path) return source;
    const hunk = { old_start: start, old_lines, new_start: start, new_lines: added.length };
    return { ...source, after: before.toSpliced(start - 1, old_lines, ...added), hunks: [hunk] };
  });
  const view = new CodeView(sources, { blobs: async () => new Map() }, {}, async (text) => text);
  const code = {
    ground: (reported, sent) => groundFinding(view, reported, sent),
    findCitation: (cited, file) => findCitation(view, cited, file),
  };
  const fault = finding({ line: FAULT_LINE, kind: "defect", anchor: { place: "changed", side: "new" }, ...raised });
  const edits = sources.filter((source) => source.path === path).flatMap(editsIn);
  return isCredible({ quote: "", evidence: "It is fixed.", ...claim }, fault, edits, code);
}

const removedGuard = { quote: CURE, anchor: { place: "changed", side: "old" } };
const unquoted = { quote: "", anchor: { place: "unquoted", side: "new" } };
const injection = { ...unquoted, kind: "injection", file: "", line: 0 };
const query = { file: "orders.py", line: 2, quote: "SELECT total FROM orders" };

test.each([
  ["the faulty line is deleted", ["refund.js", FAULT_LINE, 1]],
  ["the faulty line is commented out", ["refund.js", FAULT_LINE, 1, `// ${FAULT}`]],
  ["a line beside the fault is indented", ["refund.js", FAULT_LINE + 1, 1, "  pay(order);"]],
  ["an edit beside the fault calls a guard that was there", ["refund.js", 40, 0, "check();"], { quote: GUARD }],
  ["it quotes a guard that was added far from the fault", ["refund.js", 2, 0, CURE], { quote: `2 +| ${CURE}` }],
  ["it quotes a new copy of an old guard", ["refund.js", 20, 0, GUARD], { quote: GUARD }],
  ["it quotes an edit to another file", ["caller.js", 1, 0, CURE], { quote: CURE }],
  ["it names a file from which code was deleted", ["caller.js", 2, 1], { evidence: "caller.js refunds once." }],
  ["the guard that the change removed is back", ["refund.js", 2, 0, CURE], {}, removedGuard],
  ["an injection's text is taken out", ["caller.js", 1, 1], {}, injection],
  ["a faulty query that looks like a docstring gains a line", ["orders.py", 3, 0, "WHERE owner = ?"], {}, query],
])("a fix is believed if %s", async (_, ...story) => {
  expect(await isBelieved(...story)).toBe(true);
});

test.each([
  ["a comment beside the fault", ["refund.js", FAULT_LINE, 0, "// Fixed.", ""], { quote: GUARD }],
  ["a comment on the faulty line", ["refund.js", FAULT_LINE, 1, `${FAULT} // Safe.`]],
  ["a comment in another file than a faulty query's", ["caller.js", 1, 0, "// Safe."], { quote: "// Safe." }, query],
  ["a far edit, with no quote", ["refund.js", 2, 1, "step(99);"]],
  ["a far edit, with a quote of old code", ["refund.js", 2, 0, "log();"], { quote: GUARD }],
  ["a near edit, with an invented quote", ["refund.js", 40, 0, "log();"], { quote: CURE }],
  ["an edit to a file that it only names", ["caller.js", 1, 0, "log();"], { evidence: "See caller.js." }],
  ["another file's edit, where a guard was removed", ["caller.js", 1, 0, "log();"], {}, removedGuard],
  ["another file's edit, where nothing was quoted", ["caller.js", 1, 0, "log();"], {}, unquoted],
  [
    "another file's edit, where a line was miscopied",
    ["caller.js", 1, 0, "log();"],
    {},
    { quote: `${FAULT}\nnope();` },
  ],
  ["an added line, where there was an injection", ["caller.js", 1, 0, "log();"], {}, injection],
])("a fix is not believed after %s", async (_, ...story) => {
  expect(await isBelieved(...story)).toBe(false);
});
