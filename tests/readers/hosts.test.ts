import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { requestSchema } from "../../src/domain/request.js";
import { schemaFaults } from "../../src/domain/validate.js";
import { github } from "../../src/hosts/github/host.js";
import { gitlab } from "../../src/hosts/gitlab/host.js";
import { addressOfRemote } from "../../src/hosts/remote.js";
import { limitWaitMs, nextPage } from "../../src/hosts/rest-answers.js";
import { commandsIn } from "../../src/triage/commands.js";
import { readRecordFolder } from "../../src/workflow/ci/record-folder.js";
import { createFakeGithub } from "../hosts/fake-github.js";
import { createFakeGitlab } from "../hosts/fake-gitlab.js";
import { checksRule, onLine } from "../hosts/github-support.js";
import { listen, never } from "../router/loopback.js";
import { scratchFolder } from "../support/repository.js";
import { damagedJson, damagedText, oneOfFiles, survives } from "./damage.js";

const COMMENT = `> /ar confirm security-9

/ar dismiss security-1 The guard \`throws\` first.
/ar accept **security-2** 2031-01-01 - Admins only.

\`\`\`
/ar confirm security-3
\`\`\`
<!-- /ar confirm security-4 -->
- Then /ar confirm security-5
`;

it("a command in a damaged comment is whole, or says why it does not count", () => {
  expect(commandsIn(COMMENT).filter(({ fault }) => !fault)).toHaveLength(2);
  return survives(damagedText(COMMENT), (bytes) => {
    for (const { verb, id, evidence, fault } of commandsIn(String(bytes))) {
      expect(fault ?? (verb && id && (verb === "confirm" || evidence))).toBeTruthy();
    }
  });
});

const [HEAD, BASE] = ["a".repeat(40), "b".repeat(40)];
const side = (ref, sha, full_name) => ({ ref, sha, repo: { full_name } });

it.each(
  Object.entries({
    pull_request: {
      ...{ number: 7, title: "Refunds", body: null, user: { login: "dana" } },
      ...{ head: side("refunds", HEAD, "dana/shop"), base: side("main", BASE, "acme/shop") },
    },
    merge_group: { head_sha: HEAD, base_sha: BASE, base_ref: "refs/heads/main", head_commit: { message: "A\n\nB" } },
  }),
)("a damaged %s event names a commit, or is refused with a message", (name, content) => {
  const file = join(scratchFolder(), "event.json");
  const job = { GITHUB_ACTIONS: "true", GITHUB_REPOSITORY: "acme/shop", GITHUB_SHA: HEAD };
  const read = (bytes) => {
    writeFileSync(file, bytes);
    const { request } = github.readPipeline({ ...job, GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: file });
    expect(request.head_commit).toMatch(/^[\da-f]{40}$/);
  };
  read(JSON.stringify({ [name]: content }));
  return survives(damagedJson({ [name]: content }), read, "ReviewError");
});

/** A set of texts by name, with one of them damaged or left out. */
const withOneDamaged = (texts) =>
  fc
    .tuple(oneOfFiles(mapValues(texts, damagedText)), fc.boolean())
    .map(([[name, bytes], isGone]) => ({ ...texts, [name]: isGone ? undefined : String(bytes) }));

const mapValues = (values, map) => Object.fromEntries(Object.entries(values).map(([key, value]) => [key, map(value)]));

it("GitLab's damaged variables give a whole request or a message, and never pass it off as a push", () => {
  const { env } = createFakeGitlab();
  const ofRequest = Object.fromEntries(Object.entries(env).filter(([name]) => name.startsWith("CI_MERGE_REQUEST_")));
  const read = (variables) => {
    const { request } = gitlab.readPipeline({ ...env, ...variables });
    if (variables.CI_MERGE_REQUEST_IID?.trim()) expect(schemaFaults(requestSchema, request)).toEqual([]);
    else expect(request).toBeNull();
  };
  const number = damagedText("7").map((bytes) => ({ CI_MERGE_REQUEST_IID: String(bytes) }));
  return survives(fc.oneof(withOneDamaged(ofRequest), number), read, "ReviewError");
});

it("a damaged remote never leads a token to a server that the environment does not name", () => {
  const env = { GITHUB_API_URL: "https://hub.example/api/v3", GITLAB_HOST: "lab.example" };
  const remotes = ["git@hub.example:acme/shop.git", "https://dana@lab.example/a/b/shop.git"];
  return survives(fc.oneof(...remotes.map(damagedText)), (bytes) => {
    const found = addressOfRemote(String(bytes), env);
    expect([undefined, env.GITHUB_API_URL, "https://lab.example/api/v4"]).toContain(found?.apiUrl);
  });
});

it("damaged headers give a wait that is a number, and an address or none", () => {
  const limit = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1900000000", "retry-after": "x" };
  const sample = { ...limit, date: "Sun, 17 Mar 2030 17:46:00 GMT", link: '</x?page=2>; rel="next"' };
  return survives(withOneDamaged(sample), (texts) => {
    const headers = new Headers(mapValues(texts, (value = "") => value.replace(/[^ -~]/g, "")));
    expect(limitWaitMs(headers, 1)).toBeGreaterThanOrEqual(0);
    expect(nextPage(headers, new URL("https://hub.example/")) ?? new URL("a:")).toBeInstanceOf(URL);
  });
});

it("a damaged gate record is taken in whole, or counts against its gate", () => {
  const folder = scratchFolder();
  const record = { gate: "unit", command: "true", source: "run", status: "PASS", exit_code: 0, summary: "pass" };
  const read = (bytes) => {
    writeFileSync(join(folder, "unit.a.json"), bytes);
    return readRecordFolder(folder).files[0];
  };
  const sample = { ...record, tree: HEAD, output_tail: "", recorded_at: "" };
  expect(read(JSON.stringify(sample)).record).toEqual(sample);
  return survives(damagedJson(sample), (bytes) => {
    const file = read(bytes);
    if (file.record) expect(file.record.summary).toBeTypeOf("string");
    else expect(file).toMatchObject({ gate: "unit", isUnread: true });
  });
});

const CALLS = {
  async request(api) {
    const request = await api.request(7);
    expect([schemaFaults(requestSchema, request), request.head_commit]).toEqual([
      [],
      expect.stringMatching(/^\w{40}$/),
    ]);
  },
  async comments(api) {
    for (const { id, body } of await api.comments(7))
      expect([id, body].join()).not.toMatch(/^(?:,|undefined|\[object)/);
  },
  canWrite: async (api) => expect(await api.canWrite({ id: "2", name: "dana" })).toBeTypeOf("boolean"),
  enforcement: async (api) => expect((await api.enforcement("main")).why).not.toContain("undefined"),
  addLineComments: async (api) => expect((await api.addLineComments(7, HEAD, [onLine(1)])).length).toBeLessThan(2),
  setStatus: (api) => api.setStatus(HEAD, { verdict: "PASS", description: "PASS", targetUrl: null }),
};

const comments = (place) => [
  { author: "dana", body: "/ar confirm security-1" },
  { author: "sam", body: "Hm.", ...place },
];
const branches = { main: { contexts: ["unit"], rules: [checksRule("unit")] } };

it.each([
  ["GitHub", github, () => createFakeGithub({ comments: comments({ path: "refund.js", line: 1 }), branches })],
  ["GitLab", gitlab, () => createFakeGitlab({ comments: comments({ position: {} }) })],
])("a damaged answer of %s's API gives a result or a refusal", async (_, codeHost, createFake) => {
  const fake = createFake();
  const behind = await fake.listen();
  const { origin, pathname } = new URL(behind.apiUrl);
  // The stand-in is asked each thing once. After that its answers are replayed, with one of them damaged.
  const answers = new Map();
  let [caller, damaged] = [null, []];
  const replay = createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const [key, body] = [`${method} ${url}`, (await text(incoming)) || undefined];
    if (!answers.has(key)) {
      const answer = await fetch(origin + url, { method, headers, body });
      answers.set(key, { caller, status: answer.status, body: await answer.json() });
    }
    const { status, body: whole } = answers.get(key) ?? {};
    outgoing.writeHead(status).end(damaged[0] === key ? damaged[1] : JSON.stringify(whole));
  });
  const address = { apiUrl: `http://${await listen(replay)}${pathname}`, repository: fake.state.repository };
  const api = codeHost.connect(address, { token: fake.state.token, env: {}, signal: never });
  onTestFinished(() => api.close().then(behind.close));
  for (caller of Object.values(CALLS)) await caller(api);

  const inputs = oneOfFiles(mapValues(Object.fromEntries(answers), ({ body }) => damagedJson(body)));
  const read = (input) => {
    damaged = input;
    return answers.get(input[0]).caller(api);
  };
  await survives(inputs, read, "HostError");
});
