// Requests go out as files and replies come back as files, so that any model can be tried with no key.

import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { fieldsOf, sha256 } from "../../domain/basics.js";
import { type ChatRequest, textIn } from "../../domain/chat.js";
import { messageOf, ReviewError } from "../../domain/errors.js";
import { CONCURRENCE_FORMAT, REVIEW_FORMAT, type ReplyFormat, rebuttalFormat } from "../../panel/replies/formats.js";
import { readReply } from "../../panel/replies/read.js";
import { writeWhole } from "../../system/files.js";
import { readUserFile } from "../../workflow/files.js";
import { freeReply, offlineSource, questionOf, type ReplySource } from "./source.js";
import { Halt, type Slot } from "./trial.js";

const BOUNDARY = /(?<=<<<(?:END-)?)[0-9a-f]{16}/g;

export function folderSource(dir: string): ReplySource {
  try {
    mkdirSync(dir, { recursive: true });
  } catch (cause) {
    throw new ReviewError("usage", `Cannot keep requests in ${dir} (${messageOf(cause)}). Name another folder.`);
  }
  return offlineSource(async ({ key, slot, request }) => {
    const text = render(request);
    // With the prompt in the name, a reply is never scored for a question other than the one that it answers.
    const name = sha256(JSON.stringify([key, questionOf(slot), text.replace(BOUNDARY, "")])).slice(0, 16);
    const [requestFile, replyFile] = [join(dir, `${name}.txt`), `${name}.reply`];
    const halt = (cause: "waiting" | "invalid", message: string) => new Halt({ cause, message, files: [replyFile] });

    if (!existsSync(join(dir, replyFile))) {
      const heading = `Answer the messages below. Put the answer, one JSON object and nothing else, in ${replyFile}.`;
      if (!existsSync(requestFile)) writeWhole(requestFile, `${heading}\n\n${text}\n`);
      throw halt("waiting", `${name}.txt waits for ${replyFile}.`);
    }
    const content = readUserFile(dir, replyFile, "the reply's name");
    const judged = readReply(content, formatOf(slot));
    if (judged.outcome !== "accepted") throw halt("invalid", `${replyFile} cannot be used. ${judged.detail}`);
    return freeReply(content);
  });
}

/** With no proofs and no earlier run, a trial has only these three rounds. */
function formatOf({ phase, findingIds }: Slot): ReplyFormat<unknown> {
  if (phase === "panel") return REVIEW_FORMAT;
  return phase === "rebuttal" ? rebuttalFormat(findingIds) : CONCURRENCE_FORMAT;
}

function render({ messages, response_format }: ChatRequest): string {
  const { schema } = fieldsOf(fieldsOf(response_format).json_schema);
  return [
    ...messages.map((message) => `===== ${message.role} message =====\n${textIn(message)}`),
    `===== JSON Schema of the answer =====\n${JSON.stringify(schema, null, 1)}`,
  ].join("\n\n");
}
