// Where one review's proofs are run. Nothing is loaded or started until the first is due.
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { openTree } from "../../change/objects.js";
import { inCi, sortedSet } from "../../domain/basics.js";
import { messageOf } from "../../domain/errors.js";
import { PATHS } from "../../domain/layout.js";
import type { Dossier } from "../../domain/records/dossier.js";
import type { Proof, Trial } from "../../domain/records/proofs.js";
import { CODE_HOSTS, tokenFor } from "../../hosts/registry.js";
import type { Runner } from "../../proofs/runners/runners.js";
import type { openSandbox } from "../../proofs/sandbox/sandbox.js";
import { keysIn } from "../ci/keys.js";
import type { Bound, Matter } from "../intake/matter.js";
import type { Workspace } from "../runs/workspace.js";

/** Each may take the sandbox's whole allowance of memory. Two let a test run on the change and the base at once. */
const TRIALS_AT_ONCE = availableParallelism() >= 8 ? 4 : 2;

export const TRIAL_ENDS: Record<Trial["result"], string> = {
  assertion_failed: "fails",
  passed: "passes",
  errored: "ends in an error",
  stopped: "is stopped",
};

export interface LabOptions {
  /** Gates may install dependencies in the checkout, and a trial against half of them could pass or fail by chance. */
  gatesEnded?: Promise<unknown>;
  /** Set in a CI job that takes its command gates from other jobs. */
  runsNoCode?: boolean;
}

/** What it takes to run tests of one file. */
export interface Rig {
  runner: Runner;
  trial(test: NonNullable<Proof["test"]>, tree: string): Promise<Trial>;
}

export class ProofLab {
  readonly #inTurn = pLimit(TRIALS_AT_ONCE);
  readonly #skipped = new Set<string>();
  #sandbox: ReturnType<typeof openSandbox> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly options: LabOptions = {},
  ) {}

  /** Null once the reason why there is none is on the record. A finding that has a test needs that test's runner. */
  async rigFor(bound: Bound, dossier: Dossier): Promise<Rig | null> {
    const rig =
      whyForbidden(this.workspace, this.options.runsNoCode ?? false) ??
      (await this.#assemble(bound, dossier).catch((error) => {
        this.workspace.host.signal.throwIfAborted();
        return `The sandbox could not be set up: ${messageOf(error)}`;
      }));
    if (typeof rig !== "string") return rig;
    await this.skip(rig);
    return null;
  }

  /** Records why a proof that was due could not be had. That never blocks. */
  async skip(why: string): Promise<void> {
    const { store, redact } = this.workspace;
    const sentence = await redact(why);
    if (this.#skipped.has(sentence)) return;
    store.write(PATHS.proofsSkipped, { why: sortedSet(this.#skipped.add(sentence)).join(" ") });
  }

  /** Withdraws what an earlier step gave as a reason, if none has come up since. */
  forgetOldSkips(): void {
    const { store } = this.workspace;
    if (this.#skipped.size === 0 && store.records.proofsSkipped) store.retire(PATHS.proofsSkipped);
  }

  async #assemble({ repo, change }: Bound, { finding: { id, file }, proof }: Dossier): Promise<Rig | string> {
    const { policy, host, redact } = this.workspace;
    this.#sandbox ??= import("../../proofs/sandbox/sandbox.js").then(({ openSandbox }) =>
      openSandbox({ repo, env: host.env, signal: host.signal }),
    );
    const [sandbox, runner] = await Promise.all([
      this.#sandbox,
      import("../../proofs/runners/runners.js").then(({ runnerFor }) =>
        runnerFor(file, openTree(repo, change.subject.tree), policy, proof !== undefined),
      ),
    ]);
    // Another runner could read the same ending as a pass.
    if (proof && runner?.name !== proof.runner)
      return `The proof of ${id} was written for the ${proof.runner} runner, which no longer applies.`;
    if (!runner) return `No runner can test ${file}. The policy's \`proofs.run\` gives a command for other stacks.`;
    if ("unavailable" in sandbox) return sandbox.unavailable;
    return {
      runner,
      trial: async (test, tree) => {
        const [{ runTrial }] = await Promise.all([import("../../proofs/trial.js"), this.options.gatesEnded]);
        return this.#inTurn(() => runTrial(sandbox, runner, test, tree, redact));
      },
    };
  }
}

const HOW_TO_ALLOW = "Set `proofs: true` in the base branch's policy to run them here, in the sandbox.";

/**
 * Why this machine may run no proof, or null if it may. A proof runs the change's code, and a CI job that is kept apart
 * from that code leans on the sandbox in place of that wall only if the policy says so.
 */
export function whyForbidden({ policy, host: { env } }: Matter, runsNoCode: boolean): string | null {
  const enabled = policy.proofs?.enabled;
  if (enabled !== undefined) return enabled ? null : "The policy turns proofs off.";
  if (runsNoCode) return `This job runs none of the change's code. ${HOW_TO_ALLOW}`;
  const holdsKeys = keysIn(env).length > 0 || CODE_HOSTS.some((host) => tokenFor(host, env));
  return inCi(env) && holdsKeys ? `This CI job holds keys. ${HOW_TO_ALLOW}` : null;
}
