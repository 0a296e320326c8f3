// Judges an agent's log by a run's policy and this installation's folders.
import { resolve } from "node:path";
import { own } from "../../domain/basics.js";
import { type Examined, judgeLog } from "../../gates/trajectory/judge.js";
import { localKeyFile } from "../../signing/keys.js";
import { runRoot } from "../../store/run-root.js";
import type { Matter } from "./matter.js";

const TEST_GATES = ["unit", "integration", "e2e"];

export function examineLog(file: string, { host, bound, policy, settings }: Matter): Promise<Examined> {
  const { env, cwd } = host;
  const { test_commands = [], protected_paths = [], hidden_paths = [] } = policy.trajectory ?? {};
  const givenKey = env.AR_SIGNING_KEY?.trim();
  const keyFiles = [localKeyFile(env), givenKey && !givenKey.includes("-----BEGIN") && resolve(cwd, givenKey)];
  return judgeLog(file, {
    policy,
    hasDeclaredFamilies: Boolean(settings.dev_providers.value?.length),
    settings: {
      testCommands: [...test_commands, ...TEST_GATES.flatMap((gate) => own(settings.gates, gate)?.value.run ?? [])],
      protectedPaths: protected_paths,
      hiddenPaths: hidden_paths,
      runFolders: [runRoot(bound?.repo.root ?? cwd, env)],
      signingKeys: keyFiles.flatMap((path) => path || []),
    },
  });
}
