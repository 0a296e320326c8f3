// A Stryker test runner that stays in one process. Stryker's vitest runner starts a worker and loads the source for
// each mutant, which takes hours over thousands of them.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import { transformSync } from "esbuild";
import { TEST_FILES } from "./scope.mjs";
import { collect, failureOf } from "./vitest-stand-in.mjs";

/** Where the instrumented code looks for the active mutant, and counts what each test covers. */
globalThis.__stryker__ = {};
const stryker = globalThis.__stryker__;
const compiled = new Map();
const modules = new Map();

const isSource = (file) => compiled.has(file) || (file.endsWith(".ts") && existsSync(file));
const isAggregator = (file) => file.includes("src/aggregator/");

/** Each test's calls into the aggregator, with what the unmutated code answered. */
const calls = new Map();

function recording(file, exports) {
  const record = (name, args) => {
    const result = exports[name](...args);
    calls.get(stryker.currentTestId)?.push({ file, name, args, answer: JSON.stringify(result) });
    return result;
  };
  return new Proxy(exports, {
    get: (_, name) => (typeof exports[name] === "function" ? (...args) => record(name, args) : exports[name]),
  });
}

/** The aggregator is pure, so a test whose calls get the same answers cannot fail. Asking is far quicker than testing. */
function answersAsBefore(id) {
  try {
    return calls.get(id).every(({ file, name, args, answer }) => JSON.stringify(load(file)[name](...args)) === answer);
  } catch {
    return false;
  }
}

function compile(file) {
  const { code } = transformSync(readFileSync(file, "utf8"), {
    loader: "ts",
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": JSON.stringify(pathToFileURL(file)) },
  });
  return compileFunction(code, ["module", "require"], { filename: file });
}

function load(file, vitest) {
  if (!compiled.has(file)) compiled.set(file, compile(file));
  if (!modules.has(file)) {
    modules.set(file, { exports: {} });
    compiled.get(file)(modules.get(file), (name) => {
      if (name === "vitest") return vitest;
      const source = resolve(dirname(file), name.replace(/\.js$/, ".ts"));
      if (!isSource(source)) return createRequire(file)(name);
      const exports = load(source, vitest);
      return isAggregator(source) && !isAggregator(file) ? recording(source, exports) : exports;
    });
  }
  return modules.get(file).exports;
}

/** The unmutated part of domain/ stays loaded, because compiling its schemas is most of the cost. */
function loadTests() {
  for (const file of modules.keys()) if (!/\/src\/domain\/(?!digest|coverage)/.test(file)) modules.delete(file);
  return collect(TEST_FILES, (file, vitest) => load(resolve(file), vitest));
}

class Runner {
  capabilities = () => ({ reloadEnvironment: true });

  /** Also after a restart, since the unmutated run gives the snapshots. */
  async init() {
    this.tests = loadTests();
    this.results = [];
    for (const test of this.tests) {
      stryker.currentTestId = test.id;
      calls.set(test.id, []);
      const start = performance.now();
      const failureMessage = await failureOf(test);
      const timeSpentMs = performance.now() - start;
      this.results.push({ id: test.id, name: test.name, status: failureMessage ? 1 : 0, failureMessage, timeSpentMs });
    }
    stryker.currentTestId = undefined;
    this.coverage = structuredClone(stryker.mutantCoverage);
    this.order = this.results.toSorted((a, b) => a.timeSpentMs - b.timeSpentMs).map(({ id }) => id);
  }

  dryRun = async () => ({ status: "complete", tests: this.results, mutantCoverage: this.coverage });

  async mutantRun({ activeMutant, mutantActivation, testFilter, hitLimit }) {
    // Past the limit the instrumented code throws, which ends a mutant that loops for ever.
    Object.assign(stryker, { activeMutant: activeMutant.id, hitLimit, hitCount: 0 });
    let { tests } = this;
    try {
      if (mutantActivation === "static") tests = loadTests();
    } catch (error) {
      return { status: "killed", killedBy: [], failureMessage: String(error), nrOfTests: 0 };
    }
    const ids = this.order.filter((id) => testFilter?.includes(id) ?? true);
    for (const [at, id] of ids.entries()) {
      if (isAggregator(activeMutant.fileName) && answersAsBefore(id)) continue;
      const failureMessage = await failureOf(tests[id]);
      if (!failureMessage) continue;
      // The next mutant is this one's neighbour, and most likely falls to the same test.
      this.order = [id, ...this.order.filter((other) => other !== id)];
      return { status: "killed", killedBy: [id], failureMessage, nrOfTests: at + 1 };
    }
    return { status: "survived", nrOfTests: ids.length };
  }
}

export const strykerPlugins = [{ kind: "TestRunner", name: "in-process", injectableClass: Runner }];
