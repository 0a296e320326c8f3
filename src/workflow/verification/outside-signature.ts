// attestation.sig: an outside program's signature over the bytes of verdict.json, which hold the run's digest.
import { OUTPUTS } from "../../domain/layout.js";
import { oneLine } from "../../domain/text.js";
import { EXIT_CODES } from "../../domain/verdict.js";
import { signWith, verifyWith } from "../../signing/outside.js";
import { chooseSigner, chooseVerifier } from "../../signing/outside-tools.js";
import type { RunStore } from "../../store/run-store.js";
import { readStoredVerdict, type StoredVerdict } from "../../store/stored-verdict.js";
import { currentVerdict, isFormat1 } from "../aggregate.js";
import type { Host } from "../host.js";
import { runToRead } from "../runs/find-run.js";
import { type RunChoice, withRun } from "../runs/open-run.js";
import { checkStoreDigest } from "./digest-check.js";

export interface OutsideSignatureResult {
  /** The signature was written, or is valid. It says nothing of the verdict. */
  ok: boolean;
  exit_code: number;
  message: string;
  /** `cosign`, `minisign` or the variable that holds a custom command. Null when none was run. */
  tool: string | null;
  run_dir: string;
}

const REFUSALS = { invalid: 1, unready: 2, noTool: 3 } as const;
type Refusal = keyof typeof REFUSALS;

/** Signs the verdict as it stands. The exit code of a success is the verdict's, so a signed FAIL is never green. */
export function signOutside(choice: RunChoice, host: Host): Promise<OutsideSignatureResult> {
  return withRun(choice, host, async ({ store }) => {
    const refuse = refuser(store, "Nothing was signed.");
    if (!store.files.has(OUTPUTS.verdict)) return refuse("unready", noVerdict(store));
    if (isFormat1(store))
      return refuse("unready", `${store.id} is a format 1 run, whose verdict cannot be vouched for. Start a new run.`);
    const intact = intactVerdict(store);
    if ("refusal" in intact) return refuse(intact.refusal, intact.why);
    const today = currentVerdict(store).verdict;
    if (today !== intact.verdict.verdict)
      return refuse("unready", `${store.id} would be ${today} today. Run \`adversarial-review aggregate\` first.`);

    const tool = chooseSigner(host.env, host.cwd);
    if ("problem" in tool) return refuse("noTool", tool.problem);
    const signed = await signWith(tool, intact.bytes, host);
    if ("problem" in signed) return refuse("noTool", signed.problem, tool.name);
    store.overwrite(OUTPUTS.outsideSignature, signed.signature);

    const exit_code = EXIT_CODES[intact.verdict.verdict];
    const done = `Signed ${describe(intact.verdict, store)} with ${tool.name}, into ${OUTPUTS.outsideSignature}.`;
    const message = `${done} The exit code, ${exit_code}, is the verdict's.`;
    return { ok: true, exit_code, message, tool: tool.name, run_dir: store.dir };
  });
}

/** Takes no lock and writes nothing, so it works on a read-only copy of a run. */
export async function verifyOutside(choice: RunChoice, host: Host): Promise<OutsideSignatureResult> {
  const store = await runToRead(choice.run, host);
  const refuse = refuser(store, "Not verified.");
  if (!store.files.has(OUTPUTS.verdict)) return refuse("unready", noVerdict(store));
  const signature = store.files.get(OUTPUTS.outsideSignature);
  if (!signature) {
    const cure = "Sign it with `adversarial-review aggregate --sign`.";
    return refuse("unready", `${store.id} has no ${OUTPUTS.outsideSignature}. ${cure}`);
  }
  const intact = intactVerdict(store);
  if ("refusal" in intact) return refuse(intact.refusal, intact.why);

  const tool = chooseVerifier(host.env, host.cwd);
  if ("problem" in tool) return refuse("noTool", tool.problem);
  const answer = await verifyWith(tool, intact.bytes, signature, host);
  if ("problem" in answer) return refuse("noTool", answer.problem, tool.name);
  if (!answer.valid) return refuse("invalid", `The signature of ${store.id} is not valid: ${answer.why}`, tool.name);

  const valid = `${tool.name} accepts the signature on ${describe(intact.verdict, store)}, and the run is intact.`;
  const warning = intact.verdict.verdict === "PASS" ? "" : " That is not a PASS.";
  return { ok: true, exit_code: 0, message: valid + warning, tool: tool.name, run_dir: store.dir };
}

/** The stored verdict, if the run's files match its digest and give it. */
function intactVerdict(store: RunStore): { bytes: Buffer; verdict: StoredVerdict } | { refusal: Refusal; why: string } {
  const bytes = store.files.get(OUTPUTS.verdict);
  const verdict = readStoredVerdict(bytes?.toString("utf8"));
  if (!bytes || !verdict) return { refusal: "invalid", why: `The ${OUTPUTS.verdict} of ${store.id} cannot be read.` };
  const { intact, exit_code, message } = checkStoreDigest(store);
  if (intact) return { bytes, verdict };
  return { refusal: exit_code === REFUSALS.invalid ? "invalid" : "unready", why: oneLine(message) };
}

function refuser({ dir }: RunStore, outcome: string) {
  return (refusal: Refusal, why: string, tool: string | null = null): OutsideSignatureResult => ({
    ok: false,
    exit_code: REFUSALS[refusal],
    message: `${outcome} ${why}`,
    tool,
    run_dir: dir,
  });
}

function noVerdict({ id }: RunStore): string {
  return `${id} has no verdict. Run \`adversarial-review aggregate\` first.`;
}

function describe({ verdict, kind }: StoredVerdict, { id }: RunStore): string {
  const isRehearsal = typeof kind === "string" && kind !== "review";
  return `the ${verdict} verdict of ${id}${isRehearsal ? " (not a real review)" : ""}`;
}
