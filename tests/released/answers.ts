// The exit code and the JSON fields of each command on the way from a finding to a verified PASS.
import { createProject, finding, raises } from "../support/project.js";
import { inDays } from "../triage/support.js";

/** Keys that are data, such as the paths of a run's files, are not fields. */
function fieldsIn(value, path) {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsIn(item, `${path}[]`));
  const keys = Object.keys(typeof value === "object" ? (value ?? {}) : {}).filter((key) => /^[a-z]\w*$/.test(key));
  return keys.flatMap((key) => [`${path}.${key}`, ...fieldsIn(value[key], `${path}.${key}`)]);
}

export async function answers() {
  const project = await createProject({ script: raises("security", finding()) });
  const commands = [
    ["scan"],
    ["review --dry-run"],
    ["review"],
    ["status"],
    ["findings"],
    ["triage accept security-1", "--by", "Dana", "--evidence", "Tracked.", "--expires", inDays(30)],
    ["aggregate --check-digest"],
    ["verify --commit HEAD"],
    ["verify --strict"],
    ["verify absent"],
    ["key"],
  ];
  const seen = [];
  for (const [command, ...more] of commands) {
    const { code, stdout } = await project.cli([...command.split(" "), ...more, "--json"]);
    seen.push(`${command} exits ${code}`, ...fieldsIn(JSON.parse(stdout), `${command} gives `));
  }
  return [...new Set(seen)];
}
