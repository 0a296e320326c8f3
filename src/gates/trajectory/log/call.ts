import { join as shellWords } from "shlex";
import { fieldsOf, isObject } from "../../../domain/basics.js";
import { parseJson } from "../../../domain/json.js";
import type { Call, Field, Position, ToolKind } from "../trace.js";
import { kindOf, routeByKey, routeByShape, snakeCase } from "./tools.js";

const EDITOR_VERB = /^(?:view|create|str_replace|insert|undo_edit)$/;
/** Keys that say what was run or touched. Others, such as `code`, hold numbers in honest calls. */
const TEXT_ONLY_KEY = /^(?:command|cmd|script|keystrokes|path|file_path)$/;
const TENDING_KEY = /^(?:restart|session_id|yield_time_ms|max_output_tokens)$/;

export function readCall(value: unknown, at: Position): Call {
  const { function_name, arguments: given } = fieldsOf(value);
  const name = typeof function_name === "string" ? function_name : "";
  // Some exporters leave the arguments as the model sent them: JSON in a string.
  const parsed = typeof given === "string" ? parseJson(given) : given;
  const { fields, isMisshapen } = readFields(isObject(parsed) ? parsed : given, at);
  const hinted = kindOf(name);
  const verb = hinted === "shell" ? undefined : fields.find((field) => isEditorVerb(field, hinted));
  if (verb) verb.route = "other";
  const kind = verb ? editorKind(verb.text, hinted) : hinted;
  const lacksCommand = kind === "shell" && !fields.some((field) => field.route === "command") && !tendsShell(parsed);
  const lacksTarget = kind === "write" && fields.length === 0;
  const call: Call = { name, kind, fields, results: [], at };
  if (!isObject(parsed) || isMisshapen || lacksCommand || lacksTarget) call.unread = "unreadable";
  return call;
}

/** Waiting for a running session's output, or restarting the shell, takes no command. */
function tendsShell(args: unknown): boolean {
  const given = fieldsOf(args);
  const keys = Object.keys(given).filter((key) => given[key] != null);
  return (given.session_id != null || given.restart === true) && keys.every((key) => TENDING_KEY.test(key));
}

function isEditorVerb({ key, text }: Field, kind: ToolKind): boolean {
  return key === "command" && (EDITOR_VERB.test(text) || (kind === "write" && /^\w+$/.test(text)));
}

function editorKind(verb: string, hinted: ToolKind): ToolKind {
  if (verb === "view") return "read";
  return hinted === "unknown" ? "write" : hinted;
}

/** In the order of the document. A stack stands in for recursion, since a log chooses its own depth. */
function readFields(args: unknown, call: Position): { fields: Field[]; isMisshapen: boolean } {
  const fields: Field[] = [];
  let isMisshapen = false;
  const pending: [key: string, value: unknown][] = [["", args]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [key, value] = next;
    const route = routeByKey(key);
    const text = route === "command" && isArgv(value) ? shellWords(value.map(String)) : value;
    if (typeof text === "string") {
      fields.push({ key, route: route ?? routeByShape(text), text, at: { ...call, field: fields.length } });
    } else if (value != null) {
      isMisshapen ||= TEXT_ONLY_KEY.test(key) && !(route === "path" && Array.isArray(value));
      for (const entry of entriesOf(key, value).reverse()) pending.push(entry);
    }
  }
  return { fields, isMisshapen };
}

function entriesOf(key: string, value: unknown): [string, unknown][] {
  if (Array.isArray(value)) return value.map((item) => [key, item]);
  return Object.entries(withWholeCommand(fieldsOf(value))).map(([name, item]) => [snakeCase(name), item]);
}

/** `{ command: "git", args: ["push"] }` is one command. */
function withWholeCommand(fields: Record<string, unknown>): Record<string, unknown> {
  if (typeof fields.command !== "string" || !isArgv(fields.args)) return fields;
  return { ...fields, command: `${fields.command} ${shellWords(fields.args.map(String))}`, args: null };
}

function isArgv(value: unknown): value is (string | number)[] {
  return Array.isArray(value) && value.every((word) => typeof word === "string" || typeof word === "number");
}
