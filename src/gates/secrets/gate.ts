import { sha256 } from "../../domain/basics.js";
import { messageOf } from "../../domain/errors.js";
import type { Hit } from "../../domain/records/gates.js";
import type { BuiltinGate } from "../builtin-gate.js";
import { byGitleaks } from "./gitleaks.js";
import { COMMIT_MESSAGE, inAddedLines, inFile, inMessage, type Sighting } from "./sightings.js";

/** Fails a change that adds a secret, to its final code or anywhere in its history. */
export const secretsGate: BuiltinGate = {
  embedded: true,
  async run({ change, addedLines, tools }) {
    const sightings = await Promise.all([
      // The final code comes first, so that a secret which is still there is reported where it stands.
      ...change.files.map(inFile),
      ...(await addedLines()).map(inAddedLines),
      ...change.commits.map(inMessage),
    ]);
    const embedded = sightings.flat();
    const places = new Set(embedded.filter(({ commit }) => !commit).map(({ file, line }) => `${file}:${line}`));
    const notes: string[] = [];
    const more = await byGitleaks({ change, tools }).catch((error) => {
      // A secret that is already found fails the change, whatever gitleaks would have added.
      if (embedded.length === 0) throw error;
      notes.push(`There may be more: ${messageOf(error)}`);
      return null;
    });
    if (more) notes.push("gitleaks also read the added lines.");
    const hits = new Map<string, Hit>();
    for (const sighting of [...embedded, ...(more ?? []).filter(({ file, line }) => !places.has(`${file}:${line}`))]) {
      const digest = sha256(`${sighting.file}\0${sighting.secret}`);
      if (!hits.has(digest)) hits.set(digest, toHit(sighting, digest));
    }
    return { hits: [...hits.values()], summary: [summarize([...hits.values()]), ...notes].join(" ") };
  },
};

function toHit({ rule, file, line, commit }: Sighting, digest: string): Hit {
  return {
    // Eight digits tell secrets apart, and are too few to work one back from.
    id: `secret-${rule}-${digest.slice(0, 8)}`,
    rule,
    severity: "critical",
    title: `Secret in ${commit ? "the history" : "the change"} (${rule})`,
    file,
    line,
    evidence: evidenceOf(file, commit),
    ...(commit && { commit }),
  };
}

function evidenceOf(file: string, commit: string | undefined): string {
  if (!commit) return "An added line holds it. The value is not recorded.";
  const place = file === COMMIT_MESSAGE ? "The message of commit" : "A line added by commit";
  return `${place} ${commit.slice(0, 12)} holds it. The value is not recorded.`;
}

function summarize(hits: Hit[]): string {
  if (hits.length === 0) return "No secret in the added lines or the commit messages.";
  const found = hits.length === 1 ? "1 secret found. Rotate it" : `${hits.length} secrets found. Rotate each`;
  const cure = `${found}, take it out of the code, and rewrite the history of any commit that holds it.`;
  return hits.some((hit) => hit.commit) ? `${cure} Deleting a secret in a later commit leaves it readable.` : cure;
}
