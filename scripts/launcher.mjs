#!/usr/bin/env node
// Becomes dist/adversarial-review.js: what is settled before the program is loaded.
import manifest from "../package.json" with { type: "json" };

async function reviewFromBytecode() {
  const { requireCached } = await import("./code-cache.mjs");
  await requireCached("./review.cjs", import.meta.url).main(process.argv.slice(2));
}

// Loading the command line takes half as long as starting Node.
if (process.argv.length === 3 && process.argv[2] === "--version") {
  console.log(manifest.version);
} else {
  await (process.argv[2] === "review" ? reviewFromBytecode() : import("../src/cli/bin/adversarial-review.js"));
}
