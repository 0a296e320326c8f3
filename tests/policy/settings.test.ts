import { describe, expect, it } from "vitest";
import { settingsSchema } from "../../src/domain/policy.js";
import { schemaFaults } from "../../src/domain/validate.js";
import { resolveSettings } from "../../src/policy/settings.js";
import { refusal } from "./samples.js";

const resolve = (input) => resolveSettings({ flags: {}, env: {}, policy: {}, changedPaths: [], ...input });
const from = (source, value) => ({ value, source });

it("has a default for everything but the authors", () => {
  const settings = resolve({});
  expect(schemaFaults(settingsSchema, settings)).toEqual([]);
  expect(settings).toMatchObject({
    risk: from("default", "NORMAL"),
    rebuttal_policy: from("default", "contention"),
    triage: from("default", "auto"),
    dev_providers: from("default", null),
    max_cost_usd: from("default", 20),
  });
});

it("prefers a flag to a variable to the policy, and skips what is empty", () => {
  const risk = (flag, AR_RISK) =>
    resolve({ flags: { risk: flag }, env: { AR_RISK }, policy: { risk: "CRITICAL" } }).risk;
  expect(risk(" normal", "sensitive")).toEqual(from("cli", "NORMAL"));
  expect(risk("", "sensitive")).toEqual(from("env", "SENSITIVE"));
  expect(risk("", " ")).toEqual(from("policy", "CRITICAL"));
});

it.each([
  ["AR_PRIVACY", " ZDR ", "privacy", "zdr"],
  ["AR_REBUTTAL", "Any", "rebuttal_policy", "any"],
  ["AR_REQUIRE", "E2E, dast,e2e,", "required_gates", ["dast", "e2e"]],
  ["AR_MAX_COST_USD", "2.5", "max_cost_usd", 2.5],
  ["AR_MAX_COST_USD", "Off", "max_cost_usd", null],
  ["AR_MAX_COST_USD", "0", "max_cost_usd", null],
  ["AR_MAX_TOKENS", "16000", "max_tokens", 16000],
  ["AR_TEMPERATURE", "0", "temperature", 0],
  ["AR_TIMEOUT_S", "0.5", "timeout_s", 0.5],
  ["AR_REASONING_EFFORT", "LOW", "reasoning_effort", "low"],
  ["AR_BASE_URL", "HTTP://Localhost:4000/v1// ", "base_url", "http://localhost:4000/v1"],
])("reads %s=%j", (name, text, setting, value) => {
  expect(resolve({ env: { [name]: text } })[setting]).toEqual(from("env", value));
});

it.each([
  ["AR_RISK", "high"],
  ["AR_PRIVACY", "strict"],
  ["AR_REQUIRE", "../run"],
  ["AR_DEV_PROVIDERS", "antropic"],
  ["AR_MAX_COST_USD", "-1"],
  ["AR_MAX_COST_USD", "Infinity"],
  ["AR_MAX_TOKENS", "1.5"],
  ["AR_TEMPERATURE", "0,1"],
  ["AR_TIMEOUT_S", "0"],
  ["AR_TIMEOUT_S", "99999999"],
  ["AR_REASONING_EFFORT", "lots"],
  ["AR_BASE_URL", "localhost:4000"],
  ["AR_BASE_URL", "ftp://localhost"],
])("refuses %s=%j by name", (name, text) => {
  expect(() => resolve({ env: { [name]: text } })).toThrow(refusal("usage", new RegExp(`^${name}`)));
});

it("refuses credentials in the router's address without showing them", () => {
  const env = { AR_BASE_URL: ["http://dana", "opensesame@localhost/v1"].join(":") };
  expect(() => resolve({ env })).toThrow(refusal("usage", /^(?!.*opensesame).*AR_API_KEY/));
});

it("keeps a policy's lifted cap", () => {
  expect(resolve({ policy: { max_cost_usd: null } }).max_cost_usd).toEqual(from("policy", null));
});

describe("risk_paths", () => {
  const policy = {
    risk_paths: { NORMAL: ["**"], SENSITIVE: ["src/auth"], CRITICAL: ["**/*.sql"] },
    required_gates: { NORMAL: ["lint"], CRITICAL: ["migration"] },
  };

  it("raises the tier over a flag, and the tier's defaults follow", () => {
    const changedPaths = ["src/auth/login.ts", ".db/1.sql"];
    expect(resolve({ policy, flags: { risk: "NORMAL" }, changedPaths })).toMatchObject({
      risk: from("risk_paths", "CRITICAL"),
      privacy: from("default", "zdr"),
      triage: from("default", "manual"),
      required_gates: from("policy", ["migration"]),
    });
  });

  it("takes a folder's name for all that is in it", () => {
    expect(resolve({ policy, changedPaths: ["src/auth/a/b.ts"] }).risk.value).toBe("SENSITIVE");
    expect(resolve({ policy, changedPaths: ["src/author.ts"] }).risk).toEqual(from("default", "NORMAL"));
  });

  it("never lowers the tier", () => {
    const { risk } = resolve({ policy, flags: { risk: "CRITICAL" }, changedPaths: ["src/auth/login.ts"] });
    expect(risk).toEqual(from("cli", "CRITICAL"));
  });
});

describe("authors", () => {
  const authors = (devProviders, AR_DEV_PROVIDERS, policy = {}) =>
    resolve({ flags: { devProviders }, env: { AR_DEV_PROVIDERS }, policy }).dev_providers;

  it("are the union of every source", () => {
    const united = authors("openai, anthropic/x", "Claude", { dev_providers: ["google"] });
    expect(united).toEqual(from("cli", ["anthropic", "google", "openai"]));
  });

  it("are declared, but never cleared, by none", () => {
    expect(authors("", "None")).toEqual(from("env", []));
    expect(authors(",", "", { dev_providers: ["none"] })).toEqual(from("policy", []));
    expect(authors("none", "", { dev_providers: ["google"] })).toEqual(from("cli", ["google"]));
  });

  it("may be named by the policy's aliases and agents", () => {
    const policy = { families: { "house-model": ["openai"] }, agents: { cursor: ["anthropic"] } };
    expect(authors("house-model,cursor", "", policy).value).toEqual(["anthropic", "openai"]);
  });

  it("may be named by a coding tool, which counts as every likely family if it hides its model", () => {
    expect(authors("qwen, Cursor", "").value).toEqual(["anthropic", "google", "openai", "qwen", "xai"]);
    expect(authors("jules", "").value).toEqual(["google"]);
    expect(authors("copilot/gpt-scripted", "").value).toEqual(["openai"]);
  });
});

describe("gates and pins", () => {
  it("--require replaces the lists below it", () => {
    const input = { flags: { require: "a" }, env: { AR_REQUIRE: "b" }, policy: { required_gates: { NORMAL: ["c"] } } };
    expect(resolve(input).required_gates).toEqual(from("cli", ["a"]));
  });

  it("--gate replaces a policy gate's command and keeps the rest of it", () => {
    const policy = { gates: { e2e: { run: "old", needs: ["build"], timeout_s: 9 }, unit: { run: "make" } } };
    expect(resolve({ policy, flags: { gates: ["E2E = A=1 run a,b", ""] } }).gates).toEqual({
      e2e: from("cli", { run: "A=1 run a,b", needs: ["build"], timeout_s: 9 }),
      unit: from("policy", { run: "make" }),
    });
  });

  it.each([["npm test"], ["unit="], ["=make"], ["../run=x"], ["_required=x"], ["unit=a", "UNIT=b"]])(
    "refuses --gate %j",
    (...gates) => {
      expect(() => resolve({ flags: { gates } })).toThrow(refusal("usage", /^--gate/));
    },
  );

  it("pins merge role by role", () => {
    const policy = { pins: { security: "p/1", correctness: "p/2", reliability: "p/3" } };
    const env = { AR_PINS: "security=e/1, Correctness = e/2" };
    expect(resolve({ policy, env, flags: { pins: ["security=C/1"] } }).pins).toEqual({
      security: from("cli", "C/1"),
      correctness: from("env", "e/2"),
      reliability: from("policy", "p/3"),
    });
  });

  it("a bad pin blocks", () => {
    expect(() => resolve({ flags: { pins: ["securty=a/b"] } })).toThrow(refusal("blocked", /Did you mean "security"/));
    expect(() => resolve({ env: { AR_PINS: "a/b" } })).toThrow(refusal("blocked", /AR_PINS must be ROLE=MODEL/));
  });
});
