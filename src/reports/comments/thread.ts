// The comment that opens a thread on a line. It names no run, so it is edited only when its finding changes.
import type { Annotation } from "../annotations.js";
import { type Block, item, line } from "../document.js";
import { listingBlocks } from "../proofs.js";
import type { CommentDocument } from "./body.js";

export function threadComment(annotation: Annotation): CommentDocument {
  const { id, status, severity, title, details, listings, settled, effect, file } = annotation;
  const lead: Block[] = [
    { kind: "entry", tone: "plain", text: `${id} [${status}] ${severity}, ${file}: ${title}` },
    ...(settled ? [item(settled)] : [...details.map(item), ...listings.flatMap(listingBlocks)]),
    ...(settled ? [] : [line(effect ? replyAdvice(annotation) : "This does not block the change.")]),
  ];
  return { lead, folds: [], link: null };
}

/** Each command is in a code span in the middle of a sentence, so neither this comment nor a quote of it is one. */
export function replyAdvice({ id, gate }: Pick<Annotation, "id" | "gate">): string {
  const accept = `\`/ar accept ${id} DATE reason\``;
  const commands = gate === null ? `\`/ar dismiss ${id} reason\`, ${accept} or \`/ar confirm ${id}\`` : accept;
  return `To decide it instead, someone with write access comments ${commands}, then runs the job again. DATE is the last valid day, as YYYY-MM-DD.`;
}
