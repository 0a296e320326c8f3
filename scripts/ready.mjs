// Installs and bundles whatever is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from "node:child_process";
import { cacheOf } from "./code-cache.mjs";
import { isStale, modified } from "./staleness.mjs";

// Their output goes to stderr, which leaves stdout to the program.
const run = (command) => execSync(command, { stdio: ["ignore", 2, 2] });

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error");
}

// After a switch to another Node, the bytecode for it is missing.
if (["dist/adversarial-review.js", cacheOf("dist/review.cjs")].some(isStale)) run("node scripts/bundle.mjs");
