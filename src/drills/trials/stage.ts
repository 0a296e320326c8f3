// Puts a fixture into a repository of its own. Its files are only ever git objects: none is checked out.
import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { discover, git } from "../../change/git.js";
import { checkedRef } from "../../change/refs.js";
import { inScratchFolder } from "../../change/scratch.js";
import type { Environment } from "../../domain/basics.js";
import { ReviewError } from "../../domain/errors.js";
import type { CapabilityOverrides, Policy } from "../../domain/policy.js";
import { toLines } from "../../domain/text.js";
import type { Host } from "../../workflow/host.js";
import type { SubjectOptions } from "../../workflow/intake/choose-subject.js";
import type { ReviewOptions } from "../../workflow/review.js";
import type { CommitsFixture, FilesFixture, Fixture } from "./trial.js";

export interface StageRules {
  policy: Policy;
  capabilities: CapabilityOverrides;
  variables: Environment;
}

type Ends = Record<"base" | "head", string>;

/** Lends `work` all that `review` takes, and removes it afterwards. */
export function withStage<T>(
  fixture: Fixture,
  { policy, capabilities, variables }: StageRules,
  outer: Host,
  work: (options: ReviewOptions, host: Host) => Promise<T>,
): Promise<T> {
  return inScratchFolder(async (home) => {
    const save = (name: string, value: object): string => {
      writeFileSync(join(home, name), JSON.stringify(value));
      return join(home, name);
    };
    const env = { ...variables, HOME: home, AR_CAP_OVERRIDES: save("capabilities.json", capabilities) };
    const host = { ...outer, cwd: join(home, "project"), env };
    mkdirSync(host.cwd);
    const ends = await ("repository" in fixture ? borrowCommits(fixture, host, outer) : makeCommits(fixture, host));
    return work({ ...subjectOf(fixture, ends), policy: save("policy.json", policy), risk: fixture.risk }, host);
  });
}

function subjectOf(fixture: Fixture, { base, head }: Ends): SubjectOptions {
  const { description } = fixture;
  if (!description) return { range: `${base}...${head}` };
  const [title = ""] = "message" in fixture ? toLines(fixture.message) : [];
  const place = { host: "github", repository: "example/project", number: null, base_branch: "main" } as const;
  const origin = { source_branch: null, from_fork: false, author: null };
  return { request: { ...place, ...origin, base_commit: base, head_commit: head, title, description } };
}

async function init({ cwd, env }: Host, objectFormat: string): Promise<string> {
  const { ok, stderr } = await discover(cwd, env, [
    "init",
    "--quiet",
    "--template=",
    `--object-format=${objectFormat}`,
  ]);
  if (!ok) throw new ReviewError("usage", `git init failed. Install git 2.29 or later. ${stderr}`);
  return join(cwd, ".git");
}

/** The author and the date are fixed, so that a fixture has the same commit ids every time. */
async function makeCommits({ base, change, message }: FilesFixture, host: Host): Promise<Ends> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (mark: number, subject: string, files: FilesFixture["change"]): string[] => [
    `commit refs/heads/main\nmark :${mark}\ncommitter Author <author@example.invalid> 1700000000 +0000\n${data(subject)}`,
    // Deleting comes first, since it would also remove a new folder that takes the file's name.
    ...Object.entries(files).flatMap(([path, text]) => (text === null ? `D ${quoted(path)}\n` : [])),
    ...Object.entries(files).flatMap(([path, text]) =>
      text === null ? [] : `M 100644 inline ${quoted(path)}\n${data(text)}`,
    ),
    `\nget-mark :${mark}\n`,
  ];
  const input = [...commit(1, "Start the project", base), ...commit(2, message, change)].join("");
  const location = { root: host.cwd, gitDir: await init(host, "sha1"), env: host.env };
  const [first = "", second = ""] = toLines((await git(location, ["fast-import", "--quiet"], { input })).toString());
  return { base: first, head: second };
}

function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

/** The new repository reads the other's objects and knows none of its remotes, so it can neither write nor fetch. */
async function borrowCommits(fixture: CommitsFixture, host: Host, outer: Host): Promise<Ends> {
  const folder = resolve(outer.cwd, fixture.repository);
  if (!existsSync(folder)) throw new ReviewError("usage", `There is no repository at ${folder}. Clone it there.`);
  const commits = [fixture.base, fixture.head].map((ref) => `${checkedRef(ref)}^{commit}`);
  const query = ["rev-parse", "--git-path", "objects", "--git-path", "shallow", "--show-object-format", ...commits];
  const { ok, stdout, stderr } = await discover(folder, { ...outer.env, GIT_NO_LAZY_FETCH: "1" }, query);
  if (!ok) {
    const fact = `${fixture.base} and ${fixture.head} cannot both be read in ${folder}.`;
    throw new ReviewError("usage", `${fact} Fetch them. Git says: ${toLines(stderr)[0]}`);
  }
  const [objects = "", shallow = "", objectFormat = "", base = "", head = ""] = toLines(stdout.toString());
  const gitDir = await init(host, objectFormat);
  writeFileSync(join(gitDir, "objects", "info", "alternates"), `${resolve(folder, objects)}\n`);
  if (existsSync(resolve(folder, shallow))) copyFileSync(resolve(folder, shallow), join(gitDir, "shallow"));
  return { base, head };
}
