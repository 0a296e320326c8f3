import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { setup } from "../../src/index.js";
import { serve } from "../gates/scanner-support.js";
import { createProject } from "../support/project.js";
import { scratchFolder } from "../support/repository.js";
import { gateOf } from "../workflow/support.js";

const STACKS = {
  Node: {
    files: {
      "package.json": JSON.stringify({
        type: "module",
        scripts: { build: "node --check add.js", test: "node --test" },
      }),
      "add.test.js":
        'import assert from "node:assert";\nimport { add } from "./add.js";\nassert.equal(add(2, 3), 5);\n',
    },
    source: (sum) => ({ "add.js": `export const add = (a, b) => ${sum};\n` }),
  },
  Python: {
    files: {
      "pyproject.toml": '[project]\nname = "add"\nversion = "1"\n',
      "tests/test_add.py":
        "import unittest\nfrom add import add\nclass Add(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(add(2, 3), 5)\n",
    },
    source: (sum) => ({ "add.py": `def add(a, b):\n    return ${sum}\n` }),
  },
  Go: {
    files: {
      "go.mod": "module example.invalid/add\n\ngo 1.18\n",
      "add_test.go":
        'package add\n\nimport "testing"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(2, 3) != 5 {\n\t\tt.Fail()\n\t}\n}\n',
    },
    source: (sum) => ({ "add.go": `package add\n\nfunc Add(a, b int) int { return ${sum} }\n` }),
  },
  Rust: {
    files: {
      ".gitignore": "target\nCargo.lock\n",
      "Cargo.toml": '[package]\nname = "add"\nversion = "0.1.0"\nedition = "2021"\n',
      "tests/sum.rs": "#[test]\nfn sum() { assert_eq!(add::add(2, 3), 5); }\n",
    },
    source: (sum) => ({ "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { ${sum} }\n` }),
  },
};

// The tests have a HOME of their own, and these live in the real one.
const env = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  GOCACHE: process.env.GOCACHE ?? join(homedir(), ".cache/go-build"),
  CARGO_NET_OFFLINE: "true",
  GOPROXY: "off",
};

test.each(Object.entries(STACKS))("%s is built and tested with no command typed in", async (_, { files, source }) => {
  const project = await createProject({
    policy: null,
    base: { ...files, ...source("a + b") },
    change: source("b + a"),
  });
  const notApplicable = ["deps=It has no dependencies.", "sast=It is a sample."];
  await setup({ ...project.host({ env }), devProviders: "anthropic", notApplicable, by: "Dana" });

  const sound = await project.review({ env });
  expect([sound.verdict, sound.reasons]).toEqual(["PASS", []]);
  expect(["build", "unit"].map((name) => gateOf(sound, name).status)).toEqual(["PASS", "PASS"]);

  project.write(source("a - b"));
  const broken = await project.review({ env });
  expect([broken.verdict, gateOf(broken, "unit").status]).toEqual(["FAIL", "FAIL"]);
});

test("Python beside a stack with a build still has its syntax checked", async () => {
  const base = { Makefile: "build:\n\tcat README.md\n" };
  const project = await createProject({ base, change: { "a.py": "def (:\n" }, policy: { gates: { unit: "true" } } });
  expect(gateOf(await project.review(), "syntax")).toMatchObject({ status: "FAIL", hits: [{ line: 1 }] });
});

const goProject = (change) =>
  createProject({ base: { ...STACKS.Go.files, ...STACKS.Go.source("a + b") }, change, policy: { gates: {} } });

test("Go's format gate fails on a file that differs or does not parse, and on a gofmt that breaks", async () => {
  const project = await goProject({ "testdata/broken.go": "func (\n", "vendor-notes.md": "None.\n" });
  const status = async (more) => gateOf(await project.review({ env: { ...env, ...more } }), "format").status;
  expect(await status()).toBe("PASS");

  const bin = scratchFolder();
  writeFileSync(join(bin, "gofmt"), "#!/bin/sh\nexit 2\n", { mode: 0o755 });
  expect(await status({ PATH: `${bin}:${project.env.PATH}` })).toBe("FAIL");
  // `go build` reads neither of these.
  for (const text of ["package  add\n", "package add\n\nfunc (\n"]) {
    project.write({ "other_test.go": text });
    expect(await status()).toBe("FAIL");
  }
});

test.each([
  [503, "BLOCKED"],
  [404, "FAIL"],
])("Go's build, when the module proxy answers %i, is %s", async (answer, status) => {
  const sum = `h1:${Buffer.alloc(32).toString("base64")}`;
  const project = await goProject({
    "go.mod": `${STACKS.Go.files["go.mod"]}\nrequire example.invalid/dep v1.0.0\n`,
    "go.sum": `example.invalid/dep v1.0.0 ${sum}\nexample.invalid/dep v1.0.0/go.mod ${sum}\n`,
    "dep.go": 'package add\n\nimport _ "example.invalid/dep"\n',
  });
  const GOPROXY = await serve({ "/example.invalid/dep/@v/v1.0.0.zip": answer });
  const result = await project.review({ env: { ...env, GOPROXY, GOSUMDB: "off" } });
  expect(gateOf(result, "build").status).toBe(status);
});

test.each(["unittest", "pytest"])(
  "%s blocks on a package that is not installed, and fails a wrong import",
  async (runner) => {
    const { files, source } = STACKS.Python;
    const named = { "pyproject.toml": `${files["pyproject.toml"]}# Tested with ${runner}\n` };
    const base = { ...files, ...named, "src/add.py": source("a + b")["add.py"] };
    const project = await createProject({ base, change: { "README.md": "Adds.\n" }, policy: { gates: {} } });
    expect(gateOf(await project.review(), "unit")).toMatchObject({
      status: "BLOCKED",
      summary: expect.stringContaining("Python cannot find add"),
    });

    project.write({ "src/add.py": "import misspelled\n" });
    expect(gateOf(await project.review({ env: { PYTHONPATH: "src" } }), "unit").status).toBe("FAIL");
  },
);
