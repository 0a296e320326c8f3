import { readdirSync } from "node:fs";

export const MUTATED = [
  "src/aggregator/**/*.ts",
  "src/workflow/verify.ts",
  "src/workflow/verification/{authenticity,digest-check}.ts",
  "src/signing/{envelope,verdict}.ts",
  "src/domain/{digest,coverage}.ts",
];

/** Tests that run whole reviews, or hundreds of random cases, are too slow to repeat for each mutant. */
export const TEST_FILES = [
  ...["tests/aggregator", "tests/format1"]
    .flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`))
    .filter((file) => file.endsWith(".test.ts") && !file.endsWith("/properties.test.ts")),
  "tests/domain/coverage.test.ts",
  "tests/signing/envelope.test.ts",
  "tests/workflow/authenticity.test.ts",
  "tests/workflow/verify.test.ts",
];
