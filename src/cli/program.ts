// grammar/ declares the commands and their flags; commands/ holds what they do, and is loaded only then.
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addCiCommands } from "./grammar/ci.js";
import { addDrillCommands } from "./grammar/drill.js";
import { addEvalCommands } from "./grammar/eval.js";
import { addEvidenceCommands } from "./grammar/evidence.js";
import { addReviewCommands } from "./grammar/review.js";
import { addSetupCommands } from "./grammar/setup.js";
import { addShareCommands } from "./grammar/share.js";
import { addStepCommands } from "./grammar/steps.js";

export function buildProgram(bindsByDefault: boolean): Command {
  const program = new Command("adversarial-review")
    .description("Tells whether a git change may ship.\nExit codes: 0 PASS, 1 FAIL, 2 BLOCKED, 3 no verdict.")
    .version(manifest.version)
    .option("-C <dir>", "run as if started in this folder")
    .option("--json", "print one JSON document; progress goes to stderr")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("(add --help for this command's usage)")
    .exitOverride();

  addReviewCommands(program);
  addSetupCommands(program);
  addShareCommands(program);
  addCiCommands(program);
  addStepCommands(program, bindsByDefault);
  addEvidenceCommands(program);
  addEvalCommands(program);
  addDrillCommands(program);
  return program;
}
