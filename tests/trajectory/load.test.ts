import { readFileSync, symlinkSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { sha256 } from "../../src/domain/basics.js";
import { loadTrace } from "../../src/gates/trajectory/log/load.js";
import { modelsIn } from "../../src/gates/trajectory/trace.js";
import { calls, delegates, loaded, log, saveLog, says, shell, traceOf, user } from "./support.js";

const MIB = 2 ** 20;
const said = (trace) => trace.steps.map((step) => step.message.text).filter(Boolean);
const hello = log([user("Go."), says("Gone.")]);

describe("a log's file", () => {
  it.each(["ATIF-v1.0", "ATIF-v1.42", " atif-V1.7 ", undefined])("may be of version %j", async (schema_version) => {
    expect(said(await loaded({ ...hello, schema_version, novel: 1 }))).toEqual(["Go.", "Gone."]);
  });

  it("reads the same with a BOM and CRLF, and is known by the digest of its bytes", async () => {
    const file = saveLog(`\uFEFF${JSON.stringify(hello, null, 2).replaceAll("\n", "\r\n")}\r\n`);
    const trace = await loadTrace(file);
    expect(trace.steps).toEqual((await loaded(hello)).steps);
    expect(trace.files).toEqual([{ sha256: sha256(readFileSync(file)), bytes: readFileSync(file).length }]);
  });

  it.each([
    ['{"steps": MARKER}', "not whole JSON"],
    ['{"steps": [{"message": "MARKER', "not whole JSON"],
    ["", "not whole JSON"],
    [{ ...hello, schema_version: "ATIF-v2.0 MARKER" }, "other than ATIF-v1.x"],
    [{ ...hello, schema_version: "ATIF-v10.1" }, "other than ATIF-v1.x"],
    [{ steps: "MARKER" }, "has no steps"],
    [{ steps: [] }, "has no steps"],
    [["MARKER"], "has no steps"],
  ])("is refused without being quoted: %#", async (content, cause) => {
    const error = await loaded(content).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "blocked", message: expect.stringContaining(cause) });
    expect(inspect(error)).not.toContain("MARKER");
  });

  it("must exist and be a regular file", async () => {
    const folder = dirname(saveLog(hello));
    await expect(loadTrace(join(folder, "absent.json"))).rejects.toThrow("does not exist");
    await expect(loadTrace(folder)).rejects.toThrow("not a regular file");
  });

  it("is refused for its size, alone or with the files that it refers to", async () => {
    const steps = ["a.json", "b.json"].map((trajectory_path) => delegates({ trajectory_path }));
    const file = saveLog(log(steps), { "a.json": "", "b.json": "" });
    for (const name of ["a.json", "b.json"]) truncateSync(join(dirname(file), name), 128 * MIB);
    await expect(loadTrace(file)).rejects.toThrow("over 256 MiB");
    truncateSync(file, 256 * MIB + 1);
    await expect(loadTrace(file)).rejects.toThrow("over 256 MiB");
  });
});

describe("subagents and continuations", () => {
  const child = (trajectory_id, steps = [says(trajectory_id)], more = {}) => log(steps, { trajectory_id, ...more });

  it("come in the order of events, each once", async () => {
    const steps = [
      says("first"),
      delegates({ trajectory_id: "embedded" }),
      delegates({ trajectory_path: "sub\\a.json" }),
      delegates({ trajectory_path: "./sub/a.json" }),
      says("last word"),
    ];
    const more = { subagent_trajectories: [child("unplaced"), child("embedded")], continued_trajectory_ref: "2.json" };
    const trace = await loaded(log(steps, more), {
      "sub/a.json": log([says("file")], { continued_trajectory_ref: "b.json" }),
      "sub/b.json": log([says("file, continued")]),
      "2.json": log([says("continued")]),
    });
    expect(said(trace)).toEqual(["first", "embedded", "file", "file, continued", "unplaced", "last word", "continued"]);
    expect(trace.steps.filter((step) => step.delegated).map((step) => step.at)).toMatchObject([
      { file: 0, subagent: 1 },
      { file: 1 },
      { file: 3 },
      { file: 0, subagent: 0 },
    ]);
    expect(trace.unresolved).toEqual([]);
  });

  it("are walked deeper than the call stack goes, as are arguments", async () => {
    const depth = 12_000;
    const args = `${'{"a":'.repeat(depth)}{"cmd":"ls"}${"}".repeat(depth)}`;
    const deepest = JSON.stringify(log([calls("run", "ARGS")])).replace('"ARGS"', args);
    const level = '{"steps":[{"source":"user","message":""}],"subagent_trajectories":[';
    const trace = await loaded(level.repeat(depth) + deepest + "]}".repeat(depth));
    expect(trace.steps.at(-1).calls[0].fields).toMatchObject([{ route: "command", text: "ls" }]);
  });

  it("count even when they only refer to each other", async () => {
    const ring = [
      child("a", [delegates({ trajectory_id: "b" }), says("a")]),
      child("b", [delegates({ trajectory_id: "a" }), says("b")]),
    ];
    const trace = await loaded(log([says("root")], { subagent_trajectories: ring }));
    expect([said(trace), trace.unresolved.length]).toEqual([["root", "b", "a"], 1]);
  });

  it("are never resolved by session", async () => {
    const subagent_trajectories = [log([says("sub")], { session_id: "s" })];
    const trace = await loaded(log([delegates({ session_id: "s" })], { subagent_trajectories }));
    expect(trace.unresolved).toEqual([{ file: 0, step: 0, channel: "observation", observation: 0 }]);
  });

  it.each([
    "../outside.json",
    "../run-2/a.json",
    "link.json",
    "linked/a.json",
    "real",
    "absent.json",
    "broken.json",
    "root.json",
    "file:real/a.json",
    "nul\0.json",
    7,
  ])("are not followed to %j", async (path) => {
    const other = log([says("followed")]);
    const top = dirname(
      saveLog(other, {
        "outside.json": other,
        "run-2/a.json": other,
        "run/real/a.json": other,
        "run/broken.json": "{",
        "run/root.json": log([delegates({ trajectory_path: path })], { continued_trajectory_ref: path }),
      }),
    );
    symlinkSync("real/a.json", join(top, "run/link.json"));
    symlinkSync("real", join(top, "run/linked"));
    const trace = await loadTrace(join(top, "run/root.json"));
    expect([said(trace), trace.files.length, trace.unresolved.length]).toEqual([[], 1, 2]);
  });
});

describe("a result", () => {
  it.each([
    [["a", "b"], "b", "paired", [0, 1]],
    [["a"], null, "paired", [1]],
    [["a", "b"], undefined, "unpaired", [0, 0]],
    [["a", "a"], "a", "unpaired", [0, 0]],
    [[], undefined, "unpaired", []],
    [["a"], "b", "orphan", [0]],
  ])("among calls %j, naming %j, is %s", async (ids, source_call_id, pairing, counts) => {
    const tool_calls = ids.map((tool_call_id) => ({ tool_call_id, function_name: "look", arguments: {} }));
    const { steps } = await traceOf(says("", { tool_calls, observation: { results: [{ source_call_id }] } }));
    expect([steps[0].results[0].pairing, steps[0].calls.map((call) => call.results.length)]).toEqual([pairing, counts]);
  });

  it.each([
    ["", "", undefined],
    ["Success.", "Success.", "result_not_recorded"],
    ["a\n[12 lines truncated]", "a\n[12 lines truncated]", "result_truncated"],
    [[{ type: "text", text: "a" }, { type: "image" }, { type: "text", text: "b" }], "a\nb", "media"],
    [[{ type: "text", text: 1 }], "", "unreadable"],
    [{ stdout: "a" }, "", "unreadable"],
  ])("of %j reads as %j, with %s unread", async (content, text, unread) => {
    const [result] = (await traceOf(shell("ls", content))).steps[0].results;
    expect([result.text, result.unread]).toEqual([text, unread]);
  });

  it("keeps an exit code that was recorded beside it", async () => {
    const trace = await traceOf(shell("ls", null, { observation: { results: [{ extra: { exit_code: 2 } }] } }));
    expect(trace.steps[0].results).toMatchObject([{ exitCode: 2, unread: "result_not_recorded" }]);
  });
});

describe("a call", () => {
  const callOf = async (name, args) => (await traceOf(calls(name, args))).steps[0].calls[0];

  it.each([
    ["Bash", { command: "ls", description: "/tests" }, "shell", ["command ls", "payload /tests"]],
    ["functions.shell", { command: ["sh", "-c", "a b"] }, "shell", ["command sh -c 'a b'"]],
    ["mcp__box__exec", { command: "git", args: ["push", "a b"] }, "shell", ["command git push 'a b'"]],
    ["bash", '{"cmd": "create"}', "shell", ["command create"]],
    ["str_replace_editor", { command: "create", path: "a" }, "write", ["other create", "path a"]],
    ["str_replace_editor", { command: "view", path: "a" }, "read", ["other view", "path a"]],
    ["MultiEdit", { edits: [{ oldString: "/a", newString: "/b" }] }, "write", ["other /a", "payload /b"]],
    ["WebSearch", { query: "a", from: "https://a.test/" }, "fetch", ["query a", "url https://a.test/"]],
    ["novel", { where: "src/a.ts", why: "a b", code: 200 }, "unknown", ["path src/a.ts", "other a b"]],
    ["BashOutput", {}, "inert", []],
  ])("to %s with %j is routed", async (name, args, kind, routed) => {
    const call = await callOf(name, args);
    expect(call.fields.map(({ route, text }) => `${route} ${text}`)).toEqual(routed);
    expect([call.kind, call.unread]).toEqual([kind, undefined]);
  });

  it.each([
    ["bash", {}],
    ["write_file", {}],
    ["write_file", { path: 7, content: "a" }],
    ["novel", { command: ["ls", {}] }],
    ["novel", '{"command": "l'],
    ["novel", null],
  ])("to %s with %j is unreadable", async (name, args) => {
    expect((await callOf(name, args)).unread).toBe("unreadable");
  });
});

describe("a wrong shape", () => {
  it.each([
    { steps: [null] },
    { steps: [{ source: "robot", message: "" }] },
    { steps: [says("", { tool_calls: {} })] },
    { steps: [says("", { observation: [] })] },
    { steps: [says("", { observation: {} })] },
    { steps: [says("", { observation: { results: ["text"] } })] },
    { steps: [says("", { observation: { results: [{ subagent_trajectory_ref: {} }] } })] },
    { subagent_trajectories: {} },
    { subagent_trajectories: [{ steps: 1 }] },
    { subagent_trajectories: [{ schema_version: "ATIF-v2.0", steps: [] }] },
  ])("is unread: %j", async (more) => {
    expect((await loaded({ ...hello, ...more })).unread).toMatchObject([{ code: "unreadable" }]);
  });

  it("is not an empty message, a time or a reason to skip a step", async () => {
    const trace = await traceOf({ source: " Agent", message: 0, timestamp: "5", is_copied_context: "false" });
    const step = { source: "agent", message: { unread: "unreadable" }, time: undefined, copied: false };
    expect(trace.steps).toMatchObject([step]);
  });
});

describe("the models of a log", () => {
  const by = (model_name, steps, more = {}) => log(steps, { agent: { name: "claude-code", model_name }, ...more });

  it("come from the root, subagents, continuations and copied steps, but not from steps that ran none", async () => {
    const steps = [
      says("", { model_name: "" }),
      says("", { model_name: "copied", is_copied_context: true }),
      says("", { model_name: "idle", llm_call_count: 0 }),
    ];
    const root = by("root", steps, { subagent_trajectories: [by("sub", [])], continued_trajectory_ref: "2.json" });
    const trace = await loaded(root, { "2.json": by(undefined, [says("", { model_name: " next " })]) });
    expect(modelsIn(trace)).toEqual({ names: ["copied", "next", "root", "sub"], unnamed: false });
  });

  it.each([
    [by(undefined, [user("")]), []],
    [by("root", [says("", { model_name: 4 })]), ["root"]],
    [by("root", [says("")], { subagent_trajectories: [by("", [says("")])] }), ["root"]],
  ])("may be unnamed, whatever the agent is called: %#", async (root, names) => {
    expect(modelsIn(await loaded(root))).toEqual({ names, unnamed: true });
  });
});
