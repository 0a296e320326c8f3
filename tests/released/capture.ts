// Keeps what this version offers and writes, for the tests of later versions.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { publicKey } from "../../src/index.js";
import { FAULT, finding, GUARD, raises } from "../support/project.js";
import { all, callsFixed, concurs, FIXED, INVENTED, inDays, reviewed } from "../triage/support.js";
import { answers } from "./answers.js";
import { surface } from "./surface.js";

/** Two scripted runs: a FAIL with a confirmed, a dismissed and an accepted finding, then the PASS that follows its fix. */
export async function capture(folder) {
  const findings = [
    finding({ quote: FAULT }),
    finding({ id: "2", title: "The amount is evaluated", quote: INVENTED }),
    finding({ id: "3", title: "A refund of nothing throws", line: 2, quote: GUARD }),
  ];
  const { project, first } = await reviewed(all(raises("security", ...findings), concurs));
  await project.triage("accept", { id: "security-3", expires: inDays(30) });
  await project.triage("confirm");
  project.commit({ "refund.js": FIXED }, "Count earlier refunds");
  const second = await project.again(all(callsFixed(), concurs));
  if (second.verdict !== "PASS") throw new Error(second.reasons.join(" "));

  const root = dirname(first.run_dir);
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  const release = {
    surface: await surface(),
    answers: await answers(),
    public_key: publicKey(project.host({})).public_key,
    runs: { [first.run_id]: "FAIL", [second.run_id]: "PASS" },
    files: Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(root, path), "utf8")])),
  };
  writeFileSync(join(folder, `${manifest.version}.json`), `${JSON.stringify(release, null, 2)}\n`, { flag: "wx" });
}
