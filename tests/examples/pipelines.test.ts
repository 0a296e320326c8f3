import { basename } from "node:path";
import { expect, it } from "vitest";
import { CHECK_NAME } from "../../src/hosts/code-host.js";
import { scan } from "../../src/index.js";
import { createRepository } from "../support/repository.js";
import { GITLAB_EXAMPLES, readText, readYaml, TEMPLATE, WORKFLOWS } from "./files.js";

const action = readYaml("action.yml");
const component = readYaml(TEMPLATE).spec;
const jobs = WORKFLOWS.flatMap((file) =>
  Object.entries(readYaml(file).jobs).map(([name, job]) => ({ file, name, job })),
);
const doing = (step) => jobs.filter(({ job }) => job.steps.some((one) => one.with?.step === step));

it("scan passes every example, where it is kept and where it is pasted", async () => {
  const kept = ["action.yml", TEMPLATE, "scripts/gitlab-artifacts.sh", ...WORKFLOWS, ...GITLAB_EXAMPLES];
  const pasted = WORKFLOWS.map((file, at) => [`.github/workflows/${at}-${basename(file)}`, readText(file)]);
  const repo = createRepository();
  repo.write(Object.fromEntries([...kept.map((file) => [file, readText(file)]), ...pasted]));
  const { status, scanned, gates } = await scan({ cwd: repo.dir, env: repo.env });
  const stopping = Object.values(gates).flatMap(({ hits }) => hits.filter(({ effect }) => effect !== "PASS"));
  expect({ status, files: scanned.files, stopping }).toEqual({
    status: "PASS",
    files: kept.length + pasted.length,
    stopping: [],
  });
});

it.each(doing("gates"))("the gate job of $file holds no secret and cannot write", ({ file, job }) => {
  const { env, permissions } = readYaml(file);
  expect(JSON.stringify([env, job])).not.toContain("secrets.");
  expect(Object.values(job.permissions ?? permissions)).not.toContain("write");
});

it.each(doing("review").filter(({ job }) => job.needs))(
  "the last job of $file cannot be skipped, and runs nothing but checkouts and the Action",
  ({ job }) => {
    expect(job.if).toBe("always()");
    expect(job.steps.filter(({ uses }) => !uses?.startsWith("actions/checkout@"))).toHaveLength(1);
  },
);

it.each(WORKFLOWS.filter((file) => "pull_request" in readYaml(file).on))(
  "%s reviews a request again when its base changes, and one push at a time",
  (file) => {
    const { on, concurrency } = readYaml(file);
    expect(on.pull_request.types).toEqual(["opened", "synchronize", "reopened", "edited"]);
    expect(concurrency).toContain("github.event.pull_request.number");
  },
);

it("no job takes the name of the status, which a fork's review could then never satisfy", () => {
  expect(jobs.map(({ name, job }) => job.name ?? name)).not.toContain(CHECK_NAME);
});

it("no script has an expression pasted into it", () => {
  const steps = [...action.runs.steps, ...jobs.flatMap(({ job }) => job.steps)];
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

it.each(GITLAB_EXAMPLES)("%s gives only inputs that the component has", (file) => {
  expect(Object.keys(component.inputs)).toEqual(expect.arrayContaining(Object.keys(readYaml(file).include[0].inputs)));
});

it("the component keeps a gate job's variables from the keys, and one history whoever starts the job", () => {
  expect(component.inputs["inherit-artifacts"].default).toBe(false);
  expect(readText(TEMPLATE)).toMatch(/^ {4}unprotect: true$/m);
});

it("the manual has a row for each input and output", () => {
  const rowsOf = (text) => [...text.matchAll(/^\| `([\w-]+)` /gm)].map(([, name]) => name);
  const shared = rowsOf(readText("references/ci.md"));
  expect(shared.toSorted()).toEqual([...Object.keys(action.inputs), ...Object.keys(action.outputs)].sort());
  const all = [...shared, ...rowsOf(readText("references/ci-gitlab.md"))];
  expect(all).toEqual(expect.arrayContaining(Object.keys(component.inputs)));
});
