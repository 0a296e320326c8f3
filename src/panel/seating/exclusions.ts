import { fieldsOf } from "../../domain/basics.js";
import { keywordsOf, numberOf, type Row, trimmedOf } from "./fields.js";

export type Exclusion =
  | "router"
  | "non-chat"
  | "moving alias"
  | "free"
  | "batch"
  | "variant"
  | "preview"
  | "unknown lineage"
  | "derived"
  | "expired";

const anyWord = (...words: string[]): RegExp => new RegExp(`(?<![a-z])(?:${words.join("|")})(?![a-z])`);

const NON_CHAT = anyWord(
  "embed\\w*|rerank\\w*",
  "image|imagen|audio|realtime|whisper|tts|transcribe|voxtral|lyria|ocr",
  "moderation|guard|guardian|safeguard|shieldgemma|content-safety",
  "apply|search|deep-?research|multi-agent|prover",
  "ui-tars|computer-use|reka-edge",
  "rp|roleplay|her|turbo-instruct|base",
);
const PREVIEW = anyWord("preview|exp|experimental|alpha|beta");
const ROUTER_ID = /^openrouter\/[^/]*$|(?:^|[/-])(?:auto|router)$/;
const ROUTER_DESCRIPTION = /\b(?:is an? (?:[\w-]+ ){0,3}router|orchestration system|composite model)\b/i;

/** Why this kind of listing makes no dependable reviewer, whoever trained it. */
export function exclusionByKind(model: string, row: Row): Exclusion | null {
  const id = model.toLowerCase();
  const name = id.slice(id.lastIndexOf("/") + 1);
  const rules: [Exclusion, boolean][] = [
    ["router", isRouter(id, row)],
    ["non-chat", NON_CHAT.test(name) || hasOtherOutput(row)],
    // With no slash, `:latest` is Ollama's default tag: it names weights on disk, which do not move.
    ["moving alias", /^~(?!\/)|-latest\b/.test(id) || (id !== name && id.endsWith(":latest"))],
    ["free", id.endsWith(":free")],
    ["batch", id.endsWith(":batch")],
    ["variant", id !== name && /:(?:thinking|extended|exacto|nitro|floor|online)$/.test(id)],
    ["preview", PREVIEW.test(name)],
  ];
  return rules.find(([, applies]) => applies)?.[0] ?? null;
}

function isRouter(id: string, row: Row): boolean {
  return (
    ROUTER_ID.test(id) ||
    // A moving alias has this tokenizer too, but stays within one family.
    (fieldsOf(row.architecture).tokenizer === "Router" && !id.startsWith("~")) ||
    (numberOf(fieldsOf(row.pricing).prompt) ?? 0) < 0 ||
    ROUTER_DESCRIPTION.test(trimmedOf(row.description) ?? "")
  );
}

function hasOtherOutput(row: Row): boolean {
  const outputs = keywordsOf(fieldsOf(row.architecture).output_modalities) ?? [];
  return outputs.some((output) => output !== "text");
}
