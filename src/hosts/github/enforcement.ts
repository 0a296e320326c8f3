// Whether a branch requires our check. Rulesets and classic protection are set apart, and either is enough.
import { fieldsOf, isObject } from "../../domain/basics.js";
import { oneLine } from "../../domain/text.js";
import { CHECK_NAME, type Enforcement, HostError, isStatus } from "../code-host.js";
import { type Fields, itemsOf } from "../fields.js";
import type { Client } from "./client.js";

const CURE = `In the repository's settings, add ${CHECK_NAME} to the status checks that the branch requires.`;

export async function readEnforcement(client: Client, branch: string): Promise<Enforcement> {
  const [path, name] = [encodeURIComponent(branch), oneLine(branch)];
  const rules = await orRefusal(client.rest.list(`${client.repo}/rules/branches/${path}`).then(itemsOf));
  const seenRules = rules instanceof HostError ? [] : rules;
  if (seenRules.some(requiresOurCheck)) {
    return { state: "required", why: `A ruleset requires ${CHECK_NAME} on ${name}, of all but its bypass list.` };
  }

  const classic = await orRefusal(readClassic(client, path, seenRules.length > 0));
  if (classic instanceof HostError) {
    const cure = "Require the check in a ruleset, or use a token that may read contents and administration.";
    return { state: "unknown", why: `The protection of ${name} cannot be read. ${classic.message} ${cure}` };
  }
  if (classic.contexts.some(isOurCheck)) {
    const exception = classic.bindsAdmins ? "" : ", of all but administrators";
    return { state: "required", why: `Branch protection requires ${CHECK_NAME} on ${name}${exception}.` };
  }

  const classicLacks = `Branch protection does not require ${CHECK_NAME} on ${name}`;
  if (rules instanceof HostError) {
    return { state: "unknown", why: `${classicLacks}, and the rulesets cannot be read. ${rules.message} ${CURE}` };
  }
  if (rules.some(({ type }) => type === "workflows")) {
    const doubt = "A ruleset requires a workflow, but GitHub does not say what that runs.";
    return { state: "unknown", why: `${classicLacks}. ${doubt} ${CURE}` };
  }
  return { state: "absent", why: `${classicLacks}, nor does a ruleset. ${CURE}` };
}

function requiresOurCheck({ type, parameters }: Fields): boolean {
  const checks = itemsOf(fieldsOf(parameters).required_status_checks);
  return type === "required_status_checks" && checks.some(({ context }) => isOurCheck(context));
}

/** The commit status, whose name ignores case, or a job of that name. A called workflow's job is `caller / job`. */
function isOurCheck(context: unknown): boolean {
  return typeof context === "string" && context.toLowerCase().split(" / ").at(-1) === CHECK_NAME;
}

interface Classic {
  contexts: unknown[];
  bindsAdmins: boolean;
}

async function readClassic({ rest, repo }: Client, path: string, hasRules: boolean): Promise<Classic> {
  // Any token that reads the code gets this summary. The settings themselves need an administrator's.
  const branch = fieldsOf(await rest.get(`${repo}/branches/${path}`));
  const { enabled, required_status_checks: checks } = fieldsOf(branch.protection);
  const none = { contexts: [], bindsAdmins: false };
  if (enabled === true && isObject(checks)) {
    const level = checks.enforcement_level;
    return level === "off" ? none : { contexts: contextsOf(checks), bindsAdmins: level === "everyone" };
  }
  // A ruleset alone also makes a branch `protected`.
  if (branch.protected === false || (enabled === false && hasRules)) return none;
  try {
    const settings = fieldsOf(await rest.get(`${repo}/branches/${path}/protection`));
    const bindsAdmins = fieldsOf(settings.enforce_admins).enabled === true;
    return { contexts: contextsOf(fieldsOf(settings.required_status_checks)), bindsAdmins };
  } catch (error) {
    // Any other 404 means that the token may not look.
    if (isStatus(error, 404) && error.message.includes("Branch not protected")) return none;
    throw error;
  }
}

function contextsOf({ contexts, checks }: Fields): unknown[] {
  return [contexts, itemsOf(checks).map(({ context }) => context)].flat();
}

async function orRefusal<T>(reading: Promise<T>): Promise<T | HostError> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof HostError) return error;
    throw error;
  }
}
