# yaml-language-server: $schema=references/schemas/policy.schema.json
dev_providers: [anthropic]

gates:
  build: npm run build
  unit: npm test
  lint: npm run lint
  sast: npx --no-install biome lint --only=security --skip=security/noSecrets --error-on-warnings

exclude: ["tests/released/*.json"]

change_indicators:
  # These describe, test or do on purpose what the rules look for.
  report_only_paths:
    - src/gates/change-indicators/**
    - tests/gates/change-indicators/**
    - references/change-indicators.md
    - src/system/process.ts
    - tests/system/process.test.ts
    - tests/audit/support.ts
    - tests/readers/hosts.test.ts
    - references/performance.md
    - examples/drills/**
    - examples/corpus/**

instructions:
  - text: A wrong PASS is the worst bug. Whatever was not run, read or understood must block.
  - paths: ["src/aggregator/**"]
    text: The aggregator is pure, and trusts no stored summary.
