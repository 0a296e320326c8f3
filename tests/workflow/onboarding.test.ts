import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { doctor, scan, setup } from "../../src/index.js";
import { parsePolicy } from "../../src/policy/parse.js";
import { createProject, scriptedCatalog } from "../support/project.js";
import { scratchFolder } from "../support/repository.js";

const POLICY_FILE = ".adversarial-review.yml";
const NODE_PROJECT = {
  "package.json": JSON.stringify({ scripts: { build: "node --check a.js", test: "node a.js" } }),
  "a.js": "\n",
};

const newProject = (base = NODE_PROJECT) => createProject({ policy: null, base, change: null });
const written = ({ dir }) => parsePolicy(readFileSync(join(dir, POLICY_FILE), "utf8"), POLICY_FILE);

describe("setup", () => {
  it("writes what it detects and what the flags say, and a review then runs it", async () => {
    const project = await newProject();
    const flags = ["--dev-providers", "Claude", "--not-applicable", "sast=Too small: # really", "--by", "Dana"];
    expect((await project.cli(["setup", ...flags])).code).toBe(0);

    expect(written(project)).toMatchObject({
      dev_providers: ["anthropic"],
      gates: { build: { run: expect.stringContaining("build") }, unit: { run: expect.stringContaining("test") } },
      not_applicable: { sast: { by: "Dana", reason: "Too small: # really" } },
    });
    const { verdict, coverage } = await project.review();
    expect([verdict, coverage.gates.passed]).toEqual(["PASS", expect.arrayContaining(["build", "unit"])]);
  });

  it("asks about what it cannot detect", async () => {
    const project = await newProject({});
    const answers = [
      [/families/, "none"],
      [/command for the unit/, "sh test.sh"],
      [/If mutation cannot/, "Prose only"],
    ];
    const ask = async (question) => answers.find(([pattern]) => pattern.test(question))?.[1] ?? "";
    const { open } = await setup(project.host({ ask, by: "Dana" }));

    expect(open).toEqual([]);
    expect(written(project)).toEqual({
      risk: "NORMAL",
      dev_providers: ["none"],
      gates: { unit: { run: "sh test.sh" } },
      not_applicable: { mutation: { by: "Dana", reason: "Prose only" } },
    });
  });

  it("with nobody to ask, excuses nothing and lists what is open", async () => {
    const project = await newProject({});
    const { open } = await setup(project.host({}));

    expect(open.map((line) => line.split(":")[0])).toEqual(["authors", "unit", "mutation"]);
    expect(written(project)).toEqual({ risk: "NORMAL" });
  });

  it("sets each missing scanner's install command apart from the sentences around it", async () => {
    const project = await newProject({ "a.rs": "\n", "b.rb": "\n" });
    const { open } = await setup(project.host({}));

    expect(open).toContainEqual(
      expect.stringMatching(/^sast: (No scanner for \w+ is installed\. Run `[^`]+`\. ?){2}$/),
    );
  });

  it.each([
    [{ devProviders: "antropic" }, /anthropic/],
    [{ notApplicable: ["sast"] }, /NAME=REASON/],
    [{ notApplicable: ["sast=none"], by: " " }, /--by/],
    [{ notApplicable: ["sast=none"], gates: ["sast=true"], by: "Dana" }, /both/],
  ])("refuses %j and writes nothing", async (options, message) => {
    const project = await newProject();
    await expect(setup(project.host(options))).rejects.toThrow(message);
    expect(existsSync(join(project.dir, POLICY_FILE))).toBe(false);
  });

  it("writes a policy in which the scan finds nothing", async () => {
    const project = await newProject();
    await setup(project.host({}));
    const { scanned, gates } = await scan(project.host({}));
    expect([scanned.files, gates["change-indicators"].hits]).toEqual([1, []]);
  });

  it("replaces a policy only when forced", async () => {
    const project = await createProject();
    await expect(setup(project.host({}))).rejects.toThrow(/--force/);
    await setup(project.host({ force: true, devProviders: "openai" }));
    expect(written(project).dev_providers).toEqual(["openai"]);
  });
});

describe("doctor", () => {
  const problemsOf = ({ checks }) =>
    Object.fromEntries(checks.filter(({ status }) => status === "problem").map(({ name, detail }) => [name, detail]));

  it("passes a sound set-up with no model call", async () => {
    const project = await createProject();
    const { code, stdout } = await project.cli(["doctor"]);

    expect([code, project.requests]).toEqual([0, []]);
    for (const name of ["git", "policy", "signing key", "router key", "router", "families", "gate unit"]) {
      expect(stdout).toContain(`[ok] ${name}:`);
    }
    expect(stdout).toContain("] sandbox:");
    expect(stdout).toContain("policy: Read from main. An edit counts only once it is there.");
  });

  it.each([
    ["too few families", { catalog: scriptedCatalog({}, ["openai", "google"]) }, {}, { families: /allow-degraded/ }],
    ["a typo in the policy", { policy: { rsk: "NORMAL" } }, {}, { policy: /"risk"/ }],
    ["no tests", { policy: null }, {}, { "gate unit": /gates: \{ unit/ }],
    [
      "a policy's command that lacks its dependencies",
      {
        policy: { gates: { unit: "CI=true npm run test" } },
        base: { "package.json": JSON.stringify({ scripts: { test: "jest" }, devDependencies: { jest: "1" } }) },
      },
      {},
      { "gate unit": /npm install/ },
    ],
    ["a bad signing key", {}, { AR_SIGNING_KEY: "nowhere.pem" }, { "signing key": /AR_SIGNING_KEY/ }],
    ["an unreadable key file", {}, { AR_KEY_FILE: "/nowhere/key" }, { "router key": /AR_KEY_FILE/ }],
  ])("gives the cure for %s", async (_, differences, env, expected) => {
    const project = await createProject(differences);
    const diagnosis = await doctor(project.host({ env }));

    expect(diagnosis.ok).toBe(false);
    expect(problemsOf(diagnosis)).toEqual(
      Object.fromEntries(Object.entries(expected).map(([name, cure]) => [name, expect.stringMatching(cure)])),
    );
  });

  it("outside a repository still checks the router", async () => {
    const project = await createProject();
    const diagnosis = await doctor(project.host({ cwd: scratchFolder() }));

    expect(Object.keys(problemsOf(diagnosis))).toEqual(["git"]);
    expect(diagnosis.checks).toContainEqual(expect.objectContaining({ name: "router", status: "ok" }));
  });
});
