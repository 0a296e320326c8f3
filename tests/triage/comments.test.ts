import { generateKeyPairSync } from "node:crypto";
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { hostOf } from "../../src/library/hosted.js";
import { review as reviewInJob } from "../../src/workflow/review.js";
import { createFakeGithub } from "../hosts/fake-github.js";
import { createFakeGitlab } from "../hosts/fake-gitlab.js";
import { finding, REFUND, raises, readRecord } from "../support/project.js";
import { githubToken } from "../system/fake-secrets.js";
import { refusal } from "../workflow/support.js";
import {
  all,
  bug,
  callsFixed,
  concurs,
  FIXED,
  inDays,
  phasesOf,
  silent,
  statusesOf,
  triageProject,
} from "./support.js";

const AR_SIGNING_KEY = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
const FAKES = { github: createFakeGithub, gitlab: createFakeGitlab };

const bugs = (count) =>
  raises("security", ...Array.from({ length: count }, (_, n) => finding({ id: `${n}`, title: `Fault ${n}` })));
const caveatsOf = ({ caveats }) => caveats.map(({ code }) => code);
const outcomesOf = (run) => readRecord(run, "comments.json").commands.map(({ outcome }) => outcome);
const concurrencesIn = ({ sent }) => phasesOf(sent).filter((phase) => phase === "concurrence").length;

/** A project whose change is a request on a fake host. A minute passes before each review and each comment. */
async function openRequest(host, options = {}) {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const later = () => vi.setSystemTime(Date.now() + 60_000);
  const project = await triageProject({ policy: { triage: "manual" }, ...options });
  const { state, requests, listen } = FAKES[host]();
  const server = await listen();
  onTestFinished(server.close);
  const commit = (ref) => project.git("rev-parse", ref).trim();
  const request = () => ({
    ...{ host, repository: state.repository, number: state.number, title: "Refunds", description: "", author: "sam" },
    ...{ head_commit: commit("HEAD"), base_branch: "main", base_commit: commit("main") },
    ...{ source_branch: "feature", from_fork: false },
  });
  return {
    project,
    state,
    requests,
    say(body, more = {}) {
      later();
      state.comments.push({ author: "dana", body, created_at: new Date().toISOString(), ...more });
    },
    review(script = silent, env = {}) {
      later();
      const job = hostOf(project.host({ env: { ...server.env, AR_SIGNING_KEY, ...env } }));
      return project.again(script, { request: request() }, (options) => reviewInJob(options, job));
    },
  };
}

test.each(["github", "gitlab"])("on %s, a writer's commands are decisions under a checked name", async (host) => {
  const { project, state, say, review } = await openRequest(host, {
    change: { "refund.js": REFUND, "demo.js": `export const token = "${githubToken()}";\n` },
  });
  const first = await review(bugs(3));
  const [hit] = first.gates.find(({ name }) => name === "secrets").hits;
  const expires = inDays(30);
  say(
    `/AR Dismiss \`security-1\` Line 2 stops it, with ${githubToken("comment")}.\r\n/ar accept ${hit.id} ${expires} Revoked.`,
  );
  const thread = { github: { path: "refund.js", line: 3 }, gitlab: { discussion: "d1", position: { new_line: 3 } } }[
    host
  ];
  say("Is it real?", { ...thread, id: 1, author: "sam" });
  say(`/ar accept security-2 ${expires} Off until May.`, {
    ...thread,
    ...(host === "github" && { in_reply_to_id: 1 }),
  });
  say("/ar dismiss security-3 Trust me.", { author: "sam" });
  say("/ar dismiss security-3 Edited in.", { updated_at: "2999-01-01T00:00:00Z" });
  say("/ar dismiss security-3 From our own account.", { author: state.user });
  say("/ar dismiss security-3 A model's words.\n\n<!-- ar-managed -->");
  say(`/ar dismiss security-4 Not raised.\n/ar accept security-3 31/01/2030 Later.\n/ar dismiss ${hit.id} Fake.`);
  const second = await review(concurs);

  expect(statusesOf(second)).toEqual({ "security-1": "dismissed", "security-2": "accepted", "security-3": "open" });
  expect(second.findings.slice(0, 2).map(({ settlement }) => settlement.by)).toEqual(["dana", "dana"]);
  expect(second.gates.find(({ name }) => name === "secrets").status).toBe("PASS");
  expect([concurrencesIn(second), caveatsOf(second)]).toEqual([1, []]);
  expect(JSON.stringify([second, readRecord(second, "comments.json")])).not.toContain(githubToken("comment"));
  const reasons = [
    "was edited",
    "showed nothing with that id",
    "not a date that exists",
    "a gate's hit",
    "the review itself uses",
    "1 command by sam",
  ];
  const notes = second.notes.filter((note) => note.startsWith("Not applied"));
  expect(notes.map((note) => reasons.find((why) => note.includes(why))).sort()).toEqual(reasons.sort());

  if (host === "gitlab") return;
  const local = await project.again(silent, { env: { AR_SIGNING_KEY } });
  expect([statusesOf(local), caveatsOf(local)]).toEqual([statusesOf(second), []]);
  const retyped = await project.triage("accept", { id: "security-2", by: "dana", expires, env: { AR_SIGNING_KEY } });
  expect(caveatsOf(retyped)).toEqual(["name-asserted"]);
});

test("reading a comment again asks no model twice and revives nothing", async () => {
  const { project, say, review } = await openRequest("github");
  await review(bugs(2));
  say("/ar dismiss security-1 It cannot happen.\n/ar dismiss security-2 Nor can this.");
  const unanswered = await review(({ phase }) => (phase === "concurrence" ? refusal(400, "Not now.") : undefined));
  expect(outcomesOf(unanswered)).toEqual(["waiting", "waiting"]);

  let asked = 0;
  const heard = await review((request) => (asked++ === 0 ? concurs(request) : undefined));
  expect(outcomesOf(heard)).toEqual(["applied", "dissented"]);

  project.commit({ "refund.js": `${REFUND}export const cents = 100;\n` });
  const edited = await review(concurs);
  expect([statusesOf(edited), concurrencesIn(edited)]).toEqual([{ "security-1": "open", "security-2": "open" }, 0]);
  expect(edited.notes.join()).toContain("dissents: The fault is real.");
});

test("after a push, a confirmation holds against the code shown, and a dismissal of changed code does not", async () => {
  const { project, say, review } = await openRequest("gitlab", { base: { "guard.js": "export const guard = 1;\n" } });
  const inReadme = finding({ id: "2", title: "Another", file: "README.md", line: 1, quote: "# Shop" });
  await review(raises("security", finding(), inReadme, { ...inReadme, id: "3", title: "A third" }));
  say("/ar confirm security-1\n/ar dismiss security-2 guard.js stops it.\n/ar dismiss security-3 It is only a title.");
  project.git("rm", "-q", "guard.js");
  project.commit({ "refund.js": FIXED });
  const run = await review(all(concurs, callsFixed()));

  expect(statusesOf(run)["security-1"]).toBe("fixed");
  expect(run.notes.join()).toMatch(/dismiss security-2.*has changed since run-[\d-]+: guard\.js/);
  expect(outcomesOf(run)).toEqual(["applied", "refused", "applied"]);
});

test("a command whose run is lost does not pass to the finding that has its id now", async () => {
  const { say, review } = await openRequest("github");
  const first = await review(bug());
  say("/ar dismiss security-1 It cannot happen.\n/ar confirm security-1");
  rmSync(dirname(first.run_dir), { recursive: true });
  const second = await review(all(bug({ title: "Another fault" }), concurs));
  expect([statusesOf(second), outcomesOf(second)]).toEqual([{ "security-1": "open" }, ["lost", "lost"]]);
  expect(caveatsOf(second)).toEqual(["confirmation-unapplied"]);

  say("/ar dismiss security-1 Surely not.\n/ar confirm security-1");
  const third = await review(concurs);
  expect([third.verdict, concurrencesIn(third), caveatsOf(third)]).toEqual(["FAIL", 0, []]);
});

test("a dissent is not asked for again when only our own comment tells of its run", async () => {
  const { state, say, review } = await openRequest("github");
  await review(bug());
  say("/ar dismiss security-1 It cannot happen.");
  const { run_id, run_dir } = await review();
  say(`Run \`${run_id}\`, risk NORMAL.\n\n<!-- ar-managed -->`, { author: state.user });
  for (const path of [run_dir, join(dirname(run_dir), "runs.log")]) rmSync(path, { recursive: true });
  const run = await review(concurs);

  expect([run.verdict, outcomesOf(run), concurrencesIn(run)]).toEqual(["BLOCKED", ["lost"], 0]);
});

test("a confirmation that cannot be read or checked is a caveat until it can", async () => {
  const { state, say, review } = await openRequest("github");
  const noToken = { GITHUB_TOKEN: "" };
  const first = await review(bug({ severity: "low", release_blocking: false }), noToken);
  expect([caveatsOf(first), first.notes.join()]).toEqual([[], expect.stringContaining("There is no token")]);
  say("/ar confirm security-1");

  state.faults = [{ path: /comments/, status: 403 }];
  expect(await review()).toMatchObject({ verdict: "PASS", caveats: [{ code: "comments-unread" }] });
  expect(caveatsOf(await review(silent, noToken))).toEqual(["comments-unread"]);
  state.faults = [{ path: /permission/, status: 403 }];
  expect(caveatsOf(await review())).toEqual(["confirmation-unapplied"]);
  state.faults = [];
  expect(await review()).toMatchObject({ verdict: "FAIL", caveats: [] });
});

test("look-ups, commands and paid calls are bounded, and strangers crowd nobody out", async () => {
  const { requests, say, review } = await openRequest("github");
  await review(bugs(11));
  const dismissals = (count) => Array.from({ length: count }, (_, n) => `/ar dismiss security-${n + 1} No.`).join("\n");
  say(dismissals(150), { author: "sam" });
  say(dismissals(11));
  for (let n = 0; n < 30; n++) say("/ar confirm security-1", { author: `visitor-${n}` });
  const run = await review(concurs);

  expect(requests.filter(({ path }) => path.endsWith("/permission"))).toHaveLength(25);
  expect([outcomesOf(run).length, concurrencesIn(run), caveatsOf(run)]).toEqual([100, 10, ["comments-unread"]]);
  expect(outcomesOf(run).slice(9, 12)).toEqual(["applied", "waiting", "unauthorized"]);
});
