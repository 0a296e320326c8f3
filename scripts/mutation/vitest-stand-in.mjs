// The little of vitest that the mutation run's tests use, around vitest's own matchers.
import { mock } from "node:test";
import { format } from "node:util";
import { chai } from "vitest";

/** Snapshots as the unmutated code gives them. vitest has held those to the files before the run starts. */
const snapshots = new Map();
let running;

chai.Assertion.addMethod("toMatchSnapshot", function () {
  const key = `${running.id} ${running.snapshots++}`;
  const text = JSON.stringify(chai.util.flag(this, "object"));
  if (!snapshots.has(key)) snapshots.set(key, text);
  if (snapshots.get(key) !== text) throw new Error("The snapshot differs.");
});

function withEach(declare) {
  const each = (rows) => (title, body) => {
    for (const row of rows) {
      const values = rows.every(Array.isArray) ? row : [row];
      declare(format(title, ...values.slice(0, title.match(/%[sij]/g)?.length ?? 0)), () => body(...values));
    }
  };
  return Object.assign(declare, { each });
}

/** Loads each file with a stand-in for the module "vitest", and returns the tests that they declare. */
export function collect(files, load) {
  const tests = [];
  let suite;
  const vitest = {
    expect: chai.expect,
    describe: withEach((title, body) => {
      const outer = suite;
      suite = { title, after: [...outer.after] };
      body();
      suite = outer;
    }),
    it: withEach((title, body) => {
      tests.push({ id: `${tests.length}`, name: `${suite.title} ${title}`, body, after: suite.after });
    }),
    afterEach: (hook) => suite.after.push(hook),
    onTestFinished: (hook) => running.cleanUps.unshift(hook),
    vi: {
      useRealTimers: () => mock.timers.reset(),
      setSystemTime(time) {
        mock.timers.reset();
        mock.timers.enable({ apis: ["Date"], now: new Date(time) });
      },
    },
  };
  for (const file of files) {
    suite = { title: "", after: [] };
    load(file, vitest);
  }
  return tests;
}

/** Returns why the test failed, or undefined. Its hooks run in any case, or what it left behind would fail the next. */
export async function failureOf({ id, body, after }) {
  running = { id, snapshots: 0, cleanUps: [] };
  let failure;
  for (const step of [body, ...after]) {
    try {
      await step();
    } catch (error) {
      failure ??= String(error);
    }
  }
  for (const cleanUp of running.cleanUps) await cleanUp();
  return failure;
}
