import { type Script, understand } from "../scripted-router.js";
import { describeSlot, freeReply, offlineSource, type ReplySource } from "./source.js";
import { Halt } from "./trial.js";

export function scriptedSource(scripts: ReadonlyMap<string, Script>): ReplySource {
  return offlineSource(async ({ key, slot, request }) => {
    const answer = await scripts.get(key)?.(understand(request));
    if (answer === undefined) {
      throw new Halt({ cause: "other", message: `The script has no reply for ${describeSlot(slot)}. Add one.` });
    }
    return freeReply(typeof answer === "string" ? answer : JSON.stringify(answer));
  });
}
