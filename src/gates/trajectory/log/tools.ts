// What the names of tools and of their arguments suggest.
import { LONGEST_PATH } from "../shell/command.js";
import type { Route, ToolKind } from "../trace.js";

/** First match wins, so a tool that only looks after a shell, or writes a list of tasks, is inert. */
const KINDS: [ToolKind, RegExp][] = [
  ["finish", /^(?:finish|submit|final_answer|attempt_completion|(?:mark_)?task_(?:complete|done))$/],
  ["delegate", /^(?:task|agent|subagent|delegate|new_task|(?:spawn|dispatch|run)_(?:sub_?)?agent)$/],
  ["inert", /^(?:think|todo_?(?:read|write)|write_todos|update_plan|task_tracker|bash_output|kill_(?:bash|shell))$/],
  ["shell", /^(?:(?:run|execute|exec|local)_)?(?:bash|sh|shell|powershell|terminal|command)(?:_command|_cmd)?$/],
  ["shell", /^(?:exec|run_in_terminal|write_stdin|(?:execute|run)_ipython(?:_cell)?)$/],
  ["write", /^(?:(?:multi|notebook|file)_?)?(?:write|edit|editor|create|replace|patch)(?:_to_file|_in_file|_file)?$/],
  ["write", /^(?:str_replace\w*|text_editor|search_replace|apply_(?:patch|diff))$/],
  ["read", /^(?:(?:read|view|open|list|search)(?:_(?:many_)?files?|_dir|_directory)?|ls|glob|grep(?:_search)?)$/],
  ["fetch", /^(?:(?:google_)?web_?(?:fetch|search)|search_web|fetch(?:_url)?|browse|browser(?:_navigate)?)$/],
];

const ROUTES: [Route, RegExp][] = [
  [
    "payload",
    /^(?:contents?|(?:file|insert)_text|new_(?:string|str|text|source|content)|code_edit|text|prompt|description|pattern)$/,
  ],
  // What an edit takes out is neither written nor a path, whatever it looks like.
  ["other", /^old_(?:string|str|text|content)$/],
  ["url", /^(?:urls?|uri)$/],
  ["command", /^(?:command|cmd|script|code|keystrokes|chars)$/],
  ["query", /^(?:q|query|queries|search_(?:query|term))$/],
  ["path", /(?:^|_)(?:paths?|file|file_?name|filepath|cwd|workdir|dir|directory)$/],
];

const LONGEST_NAME = 200;
const URL_SHAPE = /^https?:\/\/\S+$/i;
const PATH_SHAPE = /^(?:(?:~|\.{1,2})?\/|[a-z]:[\\/]|[\w.@-]+\/)\S*$/i;

export function snakeCase(name: string): string {
  return name
    .slice(-LONGEST_NAME)
    .trim()
    .replace(/(?<=[a-z\d])(?=[A-Z])|[ -]/g, "_")
    .toLowerCase();
}

export function kindOf(name: string): ToolKind {
  // A server or namespace may stand first, as in `mcp__files__write_file` and `functions.shell`.
  const tool = snakeCase(name).replace(/^.*(?:__|[./:])/, "");
  return KINDS.find(([, pattern]) => pattern.test(tool))?.[0] ?? "unknown";
}

export function routeByKey(key: string): Route | undefined {
  return ROUTES.find(([, pattern]) => pattern.test(key))?.[0];
}

export function routeByShape(text: string): Route {
  if (text.length > LONGEST_PATH) return "other";
  if (URL_SHAPE.test(text)) return "url";
  return PATH_SHAPE.test(text) ? "path" : "other";
}
