import { expect, test } from "vitest";
import { collectGuidance } from "../../src/context/guidance.js";

const redact = async (text) => text.replace(/BEGIN[\s\S]*?END/g, "[REDACTED]");

/** A file given as `{ to }` is a symbolic link. */
function guidance(files, changed, policy = {}) {
  const read = (path) => {
    const blob = files[path].to ?? path;
    return [path, { path, blob, text: files[blob] }];
  };
  const tree = {
    blobs: async () => new Map(Object.keys(files).map((path) => [path, path])),
    read: async (paths) => new Map(paths.map(read)),
  };
  return collectGuidance(policy, changed, tree, redact);
}

test("the guidance above a changed file is given from the root down, each text once", async () => {
  const files = {
    "api/v1/REVIEW.md": "\uFEFFKeep fields.\r\nAll of them.\r\n",
    "api/AGENTS.md": "Check tenants.",
    "api/CLAUDE.md": { to: "api/AGENTS.md" },
    "web/AGENTS.md": "Escape it.",
    "AGENTS.md": "Be brief.",
  };
  expect(await guidance(files, ["api/v1/a.js"])).toBe(
    "Be brief.\n\nFor the files in api/:\nCheck tenants.\n\nFor the files in api/v1/:\nKeep fields.\nAll of them.",
  );
});

test("a withheld file is no guidance, even through a link", async () => {
  const files = {
    "AGENTS.md": { to: ".env" },
    "CLAUDE.md": { to: "private/plan.md" },
    "REVIEW.md": "Be brief.",
    "api/AGENTS.md": "Excluded by name.",
    "private/plan.md": "The plan.",
    ".env": "A=1",
  };
  expect(await guidance(files, ["api/a.js"], { exclude: ["private/**", "api/*.md"] })).toBe("Be brief.");
});

test("long guidance is redacted, then cut, and says what is missing", async () => {
  const long = (word) => `${word}\n`.repeat(4000);
  const files = {
    "REVIEW.md": `${"rule\n".repeat(2390)}BEGIN\n${long("key")}END\n${long("more")}`,
    "AGENTS.md": long("agents"),
    "api/AGENTS.md": "Check the tenant of every row.",
  };
  const text = await guidance(files, ["api/a.js"]);
  expect(text).not.toContain("key");
  expect(text).toContain("[The rest of REVIEW.md is not shown.]");
  expect(text).toContain("[No room for api/AGENTS.md.]");
  expect(text.length).toBeLessThan(24_200);
});

test("an instruction is given where its paths match, or if it names none", async () => {
  const instructions = [
    { text: "Everywhere.", paths: [] },
    { text: "Add a rollback.", paths: ["db/**"] },
    { text: "Escape it.", paths: ["web/**"] },
  ];
  expect(await guidance({}, ["db/1.sql"], { instructions })).toBe("Everywhere.\n\nFor db/**: Add a rollback.");
});
