// Checks the set-up. It reads the router's catalog, and makes no paid call.
import type { Repository } from "../../change/repository.js";
import { defaultBranch } from "../../change/subject.js";
import { ReviewError } from "../../domain/errors.js";
import type { Policy, Settings } from "../../domain/policy.js";
import { parseCatalog } from "../../panel/seating/catalog.js";
import { seatPanel } from "../../panel/seating/seat.js";
import { resolveSettings } from "../../policy/settings.js";
import { probeSandbox } from "../../proofs/sandbox/probe.js";
import { needsKey } from "../../router/client.js";
import { readRouterKey } from "../../router/key.js";
import { findSigningKey, keyId } from "../../signing/keys.js";
import type { Host } from "../host.js";
import { redactorFor, requireRepository } from "../intake/intake.js";
import { loadCapabilities, loadPolicy, type RuleFiles, ruleFilesOfBase } from "../intake/rules.js";
import { withRouter } from "../runs/session.js";
import {
  type Check,
  judgeCatalog,
  judgeGit,
  judgePolicy,
  judgeRouterKey,
  judgeSandbox,
  judgeSeats,
  judgeSigningKey,
  judgeTools,
  problem,
  type Result,
} from "./judgements.js";
import { survey } from "./survey.js";

export interface Diagnosis {
  ok: boolean;
  checks: Check[];
}

interface Setting {
  host: Host;
  ruleFiles: RuleFiles;
  policy: Policy;
  settings: Settings;
}

export async function doctor(_options: object, host: Host): Promise<Diagnosis> {
  const checks: Check[] = [];
  /** An expected error is that line's problem. The checks that need its result are left out. */
  async function check<T>(name: string, look: () => T | Promise<T>, judge: (seen: T) => Result): Promise<T | null> {
    try {
      const seen = await look();
      checks.push({ name, ...judge(seen) });
      return seen;
    } catch (error) {
      if (!(error instanceof ReviewError) || host.signal.aborted) throw error;
      checks.push({ name, ...problem(error.message) });
      return null;
    }
  }
  const project = await check(
    "git",
    () => findBase(host),
    ({ repo, base }) => judgeGit(repo.root, base),
  );
  const ruleFiles = project
    ? await ruleFilesOfBase(project.repo, project.base, host)
    : { base: new Map(), fallback: null };
  const setting = await check(
    "policy",
    () => readSetting(ruleFiles, host),
    ({ origin }) => judgePolicy(origin, project?.base),
  );
  await check(
    "signing key",
    () => findSigningKey(host.env, host.cwd),
    (key) => judgeSigningKey(key && keyId(key), host.env),
  );
  if (setting) {
    const { base_url } = setting.settings;
    const key = await check(
      "router key",
      () => ({ value: readRouterKey(host.env) }),
      ({ value }) => judgeRouterKey(value, base_url.value),
    );
    const canAsk = key && (key.value !== null || !needsKey(base_url.value));
    const catalog =
      canAsk &&
      (await check(
        "router",
        () => readCatalog(setting),
        (models) => judgeCatalog(base_url.value, models.length),
      ));
    if (catalog) await check("families", () => seat(catalog, setting), judgeSeats);
    if (project)
      checks.push(...judgeTools(await survey(project.repo, project.base, host), setting.policy, setting.settings));
  }
  await check(
    "sandbox",
    () => probeSandbox({ ...host, root: project?.repo.root ?? null }),
    (probed) => judgeSandbox("unavailable" in probed ? probed.unavailable : null, setting?.policy ?? {}, host.env),
  );
  return { ok: checks.every(({ status }) => status !== "problem"), checks };
}

async function findBase(host: Host): Promise<{ repo: Repository; base: string }> {
  const repo = await requireRepository(host);
  const base = await defaultBranch(repo);
  if (base) return { repo, base };
  throw new ReviewError("usage", "There is no default branch. Commit to main or master, or give `review` a range.");
}

function readSetting(ruleFiles: RuleFiles, host: Host): Setting & { origin: string | null } {
  const file = loadPolicy(ruleFiles, undefined, host);
  const policy = file?.values ?? {};
  const settings = resolveSettings({ flags: {}, env: host.env, policy, changedPaths: [] });
  return { host, ruleFiles, policy, settings, origin: file?.origin ?? null };
}

async function readCatalog(setting: Setting): Promise<ReturnType<typeof parseCatalog>> {
  const { host, policy, ruleFiles } = setting;
  const listed = await withRouter({ ...setting, bound: null, redact: redactorFor(host) }, (router) =>
    router.listModels(host.signal),
  );
  return parseCatalog(listed, { aliases: policy.families, overrides: loadCapabilities(ruleFiles, host) });
}

function seat(catalog: ReturnType<typeof parseCatalog>, { policy, settings }: Setting): ReturnType<typeof seatPanel> {
  return seatPanel({
    catalog,
    tier: settings.risk.value,
    authors: settings.dev_providers.value ?? [],
    allowFamilies: policy.allow_families ?? [],
    pins: settings.pins,
    incumbents: {},
    neededTokens: settings.max_tokens.value,
    degradedBy: null,
    now: new Date(),
  });
}
