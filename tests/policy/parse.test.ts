import { generateKeyPairSync } from "node:crypto";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { parsePolicy } from "../../src/policy/parse.js";
import { POLICY, refusal } from "./samples.js";

const yaml = (text) => parsePolicy(text, "policy.yml");
const json = (text) => parsePolicy(text, "policy.json");

describe("a sound policy", () => {
  it("keeps commands, globs and prose whole", () => {
    const written = parse(POLICY);
    expect(yaml(POLICY)).toEqual({ ...written, gates: { ...written.gates, unit: { run: "npm test" } } });
  });

  it("is the same with a BOM, with CRLF and as JSON", () => {
    expect(yaml(`\uFEFF${POLICY.replaceAll("\n", "\r\n")}`)).toEqual(yaml(POLICY));
    expect(json(`\uFEFF// note\r\n${JSON.stringify(parse(POLICY), null, "\t")}`)).toEqual(yaml(POLICY));
  });

  it.each([
    ["{}", {}],
    ["gates:\n\u00A0\u00A0a:\u00A0grep '\u00A0'", { gates: { a: { run: "grep '\u00A0'" } } }],
    ["Risk: ' critical '\nRebuttal-Policy: ANY", { risk: "CRITICAL", rebuttal_policy: "any" }],
    ["requiredGates: { normal: 'E2E, dast' }", { required_gates: { NORMAL: ["e2e", "dast"] } }],
    ["pins: { Test-Quality: ' Acme/M-1 ' }", { pins: { test_quality: "Acme/M-1" } }],
    ["gates: { Unit: true, build: 1.10 }", { gates: { unit: { run: "true" }, build: { run: "1.10" } } }],
    ["gates: { a: &same make, constructor: *same }", { gates: { a: { run: "make" }, constructor: { run: "make" } } }],
    [
      "gates: { a: { run: x, timeout_s: '60', needs: Build, env: 'A, b' } }",
      { gates: { a: { run: "x", timeout_s: 60, needs: ["build"], env: ["A", "b"] } } },
    ],
    ["exclude: '*.{png,svg}'", { exclude: ["*.{png,svg}"] }],
    [
      "change_indicators: { tunnel_hosts: a.test b.test }",
      { change_indicators: { tunnel_hosts: ["a.test", "b.test"] } },
    ],
    ["exclude: [My Notes/]", { exclude: ["My Notes/**"] }],
    ["exclude: [/dist/, ./out/**, 'a,b.txt']", { exclude: ["dist/**", "out/**", "a,b.txt"] }],
    ["exclude:\ngates:", { exclude: [], gates: {} }],
    ["exclude: '*.{ png, svg }'", { exclude: ["*.{png,svg}"] }],
    ["exclude: '{db/,src/auth/}'", { exclude: ["{db/**,src/auth/**}"] }],
    ["exclude: ['!(a).js', 'a/\\(b\\)', '**.md']", { exclude: ["!(a).js", "a/\\(b\\)", "**.md"] }],
    ["mutation: { exclude_files: /gen/ }", { mutation: { exclude_files: ["gen/**"] } }],
    ["instructions: First this, then that.", { instructions: [{ text: "First this, then that." }] }],
    ["dev_providers: 'openai, Claude'", { dev_providers: ["anthropic", "openai"] }],
    ["dev_providers: None", { dev_providers: ["none"] }],
    [
      "agents: { Cursor: Claude }\nallow_families: x-ai",
      { agents: { cursor: ["anthropic"] }, allow_families: ["xai"] },
    ],
  ])("tidies %j", (text, policy) => {
    expect(yaml(text)).toEqual(policy);
  });

  it.each(["none", "OFF", "unlimited", '""', "0", "0.0", "null"])("reads max_cost_usd: %s as no cap", (cap) => {
    expect(yaml(`max_cost_usd: ${cap}`)).toEqual({ max_cost_usd: null });
  });

  it("may be one written for the Python tool, with every scalar a string", () => {
    const mutation = { scope: "changed", threshold: "80", max_mutants: "500", exclude_files: ["gen/*"] };
    const older = {
      dev_providers: ["anthropic/some-model"],
      required_gates: { NORMAL: [] },
      high_samples: "3",
      mutation,
    };
    expect(json(JSON.stringify(older))).toEqual({
      dev_providers: ["anthropic"],
      required_gates: { NORMAL: [] },
      high_samples: 3,
      mutation: { ...mutation, threshold: 80, max_mutants: 500 },
    });
  });

  it("may chain thousands of gates", () => {
    const chain = Array.from({ length: 5000 }, (_, n) => [`g${n}`, { run: "x", needs: `g${n + 1}` }]);
    expect(Object.keys(json(JSON.stringify({ gates: Object.fromEntries(chain) })).gates)).toHaveLength(5000);
  });
});

describe("a faulty policy is refused, naming the file and the fault", () => {
  it.each([
    ["", /empty/],
    ["# nothing yet\n", /empty/],
    ["- risk", /top level must be a map/],
    ["r\0i\0s\0k\0", /UTF-8/],
    ["risk: NORMAL\ngates:\n\tunit: x", /line 3/],
    ["risk: NORMAL\n---\nrisk: CRITICAL", /line 2: a second document/],
    ["risk: CRITICAL\nrisk: NORMAL", /line 2: the key "risk" is there twice/],
    ["risk: CRITICAL\nRISK: NORMAL", /both "risk" and "RISK"/],
    ["gates: { unit: a, Unit: b }", /"gates" has both "unit" and "Unit"/],
    ["gates:\n  todo: ! grep -r TODO src", /line 2: YAML drops a leading "!"/],
    ["exclude:\n  - *.md", /line 2: .*in quotes/],
    ["risk: &loop [*loop]", /line 1: .*alias/],
    ["risc: NORMAL", /unknown key "risc". Did you mean "risk"/],
    ["__proto__: { risk: NORMAL }", /unknown key "__proto__"/],
    ["pins: { securty: a/b }", /Did you mean "security"/],
    ["risk: HIGH", /"risk" must be one of NORMAL, SENSITIVE, CRITICAL/],
    ["risk:", /"risk" must be/],
    ["max_cost_usd: -1", /"max_cost_usd" must be >= 0/],
    ["max_cost_usd: 1,500", /"max_cost_usd" must be a plain number/],
    ["max_cost_usd: 1e999", /"max_cost_usd" must be a plain number/],
    ["dev_providers: []", /"dev_providers"/],
    ["dev_providers: antropic", /"dev_providers".*anthropic/],
    ["allow_families: [gogle]", /"allow_families".*google/],
    ["agents: { cursor: [opnai] }", /"agents.cursor".*openai/],
    ["agents: { cursor: [] }", /"agents.cursor" names no family/],
    ["gates: { ../run: x }", /gate name "..\/run"/],
    ["required_gates: { NORMAL: [_required] }", /gate name "_required"/],
    ["gates: { unit: ' ' }", /"gates.unit.run" is blank/],
    ["gates:\n  unit:", /"gates.unit.run" is blank/],
    ["gates: { a: { run: x, env: [CI=1] } }", /"gates.a.env.0" must be the bare name/],
    ["risk_paths:\n  CRITICAL: a/**, b/**", /"risk_paths.CRITICAL" may be one glob or several/],
    ["risk_paths: { CRITICAL: src/auth src/pay }", /"risk_paths.CRITICAL" may be one glob or several/],
    ["risk_paths:\n  CRITICAL:\n    -src/auth", /"risk_paths.CRITICAL" may be one glob or several/],
    ["risk_paths: { CRITICAL: [“src/auth”] }", /"risk_paths.CRITICAL.0" is in curly quotes/],
    ["risk_paths: [src/auth]", /"risk_paths" must be a map .* NORMAL, SENSITIVE, CRITICAL/],
    ["risk_paths: { CRITICAL: ['a/**, b/**'] }", /"risk_paths.CRITICAL.0" may be one glob or several/],
    ["trajectory: { hidden_paths: 'a, b' }", /"trajectory.hidden_paths" may be one glob or several/],
    ["exclude: [dist/**, '!dist/own.js']", /"exclude.1" starts with "!"/],
    ["risk_paths:\n  CRITICAL: src\\auth", /"risk_paths.CRITICAL.0" has a backslash/],
    ["risk_paths: { CRITICAL: db/**.sql }", /"risk_paths.CRITICAL.0" has "\*\*" joined to a name/],
    ["risk_paths: { CRITICAL: src/auth** }", /"risk_paths.CRITICAL.0" has "\*\*" joined to a name/],
    ["risk_paths: { CRITICAL: '**.{sql,tf}' }", /"risk_paths.CRITICAL.0" has "\*\*" joined to a name/],
    ["risk_paths: { CRITICAL: '{db/**.sql,a}' }", /"risk_paths.CRITICAL.0" has "\*\*" joined to a name/],
    ["gates: { sast: x }\nnot_applicable: { SAST: { by: D, reason: r } }", /"sast" is in both/],
    ["gates: { a: { run: x, needs: b }, b: { run: x, needs: c }, c: { run: x, needs: B } }", /: b needs c needs b\./],
  ])("%j", (text, message) => {
    expect(() => yaml(text)).toThrow(refusal("policy", new RegExp(`^policy\\.yml: .*${message.source}`)));
  });

  it.each([
    [" ", /empty/],
    ['{\n"risk": NORMAL}', /line 2: this is not valid JSON/],
    ['{"gates": {"a": "x",\n"a": "y"}}', /line 2: the key "a" is there twice/],
  ])("%j as JSON", (text, message) => {
    expect(() => json(text)).toThrow(refusal("policy", message));
  });

  it("when it is too large or too deep", () => {
    expect(() => yaml(`# ${"x".repeat(300_000)}`)).toThrow(refusal("policy", /256 KiB/));
    expect(() => json("[".repeat(100_000))).toThrow(refusal("policy", /too many levels/));
  });
});

describe("trusted keys", () => {
  const pair = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const pem = pair.publicKey.export({ format: "pem", type: "spki" });
  const body = pair.publicKey.export({ format: "der", type: "spki" }).toString("base64");
  const trusting = (keys) => json(JSON.stringify({ trusted_keys: keys }));

  it("are stored as PEM, however they were pasted", () => {
    const pasted = [pem, body, pem.replaceAll("\n", " "), pem.replaceAll("\n", "\\n")];
    expect(trusting(pasted).trusted_keys).toEqual([pem, pem, pem, pem]);
  });

  it("must be one public key each", () => {
    for (const key of ["abc", body.slice(0, 60), pem + pem]) {
      expect(() => trusting([key])).toThrow(refusal("policy", /"trusted_keys.0" is not one public key/));
    }
  });

  it("are never private keys", () => {
    const secret = pair.privateKey.export({ format: "pem", type: "pkcs8" });
    expect(() => trusting(secret)).toThrow(refusal("policy", /is a private key\. Remove it[a-z, ]+\.$/));
  });
});
