interface Lab {
  /** What stands before the slash in its ids, on a router, Bedrock or Hugging Face, besides the family's own name. */
  prefixes?: readonly string[];
  /** Names that mean this lab wherever they stand in a model's name. */
  stems?: readonly string[];
  /** Names that are also plain words. They count only at the start of a name that no other publisher claims. */
  words?: readonly string[];
}

/** The labs that train their own models, by family. Open weights count with the lab that released them. */
export const LABS: Readonly<Record<string, Lab>> = {
  anthropic: { stems: ["claude", "opus", "sonnet", "haiku"], words: ["fable"] },
  openai: { stems: ["gpt", "chatgpt", "codex"], words: ["o1", "o3", "o4"] },
  google: { stems: ["gemini", "gemma", "codegemma", "medgemma", "lyria"] },
  xai: { prefixes: ["x-ai", "xai-org"], stems: ["grok"] },
  meta: { prefixes: ["meta-llama", "meta-models"], stems: ["llama", "codellama"], words: ["muse"] },
  qwen: { prefixes: ["alibaba", "alibaba-nlp"], stems: ["qwen", "codeqwen", "qwq", "tongyi"] },
  deepseek: { prefixes: ["deepseek-ai"], stems: ["deepseek"] },
  moonshot: { prefixes: ["moonshotai"], stems: ["kimi"] },
  zai: { prefixes: ["z-ai", "z.ai", "zai-org", "zhipu", "zhipuai", "thudm"], stems: ["glm", "chatglm"] },
  mistral: {
    prefixes: ["mistralai"],
    stems: ["mistral", "mixtral", "ministral", "codestral", "devstral", "magistral", "pixtral", "voxtral"],
  },
  minimax: { prefixes: ["minimaxai"], stems: ["minimax"] },
  bytedance: { prefixes: ["bytedance-seed"], stems: ["doubao"], words: ["seed"] },
  stepfun: { prefixes: ["stepfun-ai"], words: ["step"] },
  amazon: { words: ["nova"] },
  cohere: { prefixes: ["coherelabs"], words: ["command"] },
  ai21: { prefixes: ["ai21labs"], stems: ["jamba"] },
  allenai: { stems: ["olmo"] },
  baidu: { stems: ["ernie"] },
  tencent: { stems: ["hunyuan"], words: ["hy3"] },
  xiaomi: { prefixes: ["xiaomimimo"], stems: ["mimo"] },
  meituan: { prefixes: ["meituan-longcat"], stems: ["longcat"] },
  inclusionai: { words: ["ling", "ring"] },
  "ibm-granite": { prefixes: ["ibm"], words: ["granite"] },
  liquid: { prefixes: ["liquidai"], stems: ["lfm"] },
  inception: { words: ["mercury"] },
  inflection: {},
  poolside: { words: ["laguna"] },
  thinkingmachines: { words: ["inkling"] },
  upstage: { words: ["solar"] },
  rekaai: { words: ["reka"] },
  writer: { stems: ["palmyra"] },
  "dots-studio": {},
  microsoft: { words: ["phi"] },
  "arcee-ai": { words: ["trinity"] },
  nvidia: { stems: ["nemotron"] },
};

/** Publishers that tune other labs' models. The prefix alone leaves the base, and so the lineage, unknown. */
export const TUNERS: readonly string[] = [
  "aion-labs",
  "anthracite-org",
  "cognitivecomputations",
  "deepcogito",
  "kwaipilot",
  "nex-agi",
  "nousresearch",
  "perplexity",
  "prime-intellect",
  "sakana",
  "sao10k",
  "thedrummer",
  "tngtech",
];

/** Tunes and distils whose names do not spell out a base. */
export const HIDDEN_BASES: readonly (readonly [name: RegExp, bases: readonly string[]])[] = [
  [
    /^hermes-?[34](?:[-:](?:70|405)b|:|$)|^l[23]\b|-l2-|^anubis|^goliath|^llemma|^nemotron(?:[-:]70b|:latest)/,
    ["meta"],
  ],
  [/^wizardlm-?2|^cydonia|^skyfall|^unslopnemo|^sorcererlm/, ["mistral"]],
  [/^mai-ds|^sonar-reasoning|\br1t\d?-chimera|^cogito.*671b|^aion-(?:[12]\.|3\.0-mini)/, ["deepseek"]],
  [/^nex-n\d|^kat-coder|^ui-tars|^kimi-dev|^internvl|^aion-1\.0-mini/, ["qwen"]],
  [/^coder-large|^maestro-reasoning|^spotlight$/, ["qwen"]],
  [/^virtuoso/, ["qwen", "deepseek"]],
  [/^magnum-v\d-72b/, ["qwen", "anthropic"]],
  [/^intellect-3|^aion-3\.0(?!-mini)/, ["zai"]],
  [/namazu/, ["moonshot"]],
  [/^nemotron.*content-safety/, ["google"]],
  // Ollama files the small distils under their teacher's name.
  [/^deepseek-r1:(?:latest|(?:1\.5|7|8|14|32)b)/, ["qwen"]],
  [/^deepseek-r1:(?:8|70)b/, ["meta"]],
];

/** Prefixes that say where a model is served, and nothing of who made it. */
export const HOSTS: readonly string[] = [
  "azure",
  "azure_ai",
  "bedrock",
  "converse",
  "gemini",
  "github_copilot",
  "groq",
  "hosted_vllm",
  "invoke",
  "litellm",
  "litellm_proxy",
  "models",
  "ollama",
  "ollama_chat",
  "openrouter",
  "vertex_ai",
];
