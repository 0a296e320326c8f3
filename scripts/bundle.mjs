// Bundles the programs and the library into dist/, split so that each command loads only what it uses.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { build } from "esbuild";
import { cacheOf, compile } from "./code-cache.mjs";
import { precompileValidators } from "./precompile.mjs";

/** An esbuild plugin that puts `contents` in the place of a source file. */
function replacing(filter, contents) {
  return { name: "replace", setup: (bundler) => bundler.onLoad({ filter }, () => ({ contents, resolveDir: "." })) };
}

/** An esbuild plugin that leaves a lazily imported module out, to be loaded from `path`. */
function apart(filter, path) {
  const resolve = ({ kind }) => (kind === "dynamic-import" ? { path, external: true } : undefined);
  return { name: "apart", setup: (bundler) => bundler.onResolve({ filter }, resolve) };
}

/** The launcher sends only `review` to its bundle, so the imports of the other commands are never followed there. */
const withoutOtherCommands = {
  name: "without-other-commands",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\.\/commands\// }, ({ path }) => ({ external: !path.endsWith("/review.js") })),
};

/** We call the SDK's `request` alone, but its client builds an object for each of OpenAI's endpoints. */
function withoutSdkResources() {
  const client = readFileSync(new URL(import.meta.resolve("openai/client")), "utf8");
  const classes = client.match(/(?<=new API\.)\w+/g).map((name) => `export class ${name} {}`);
  return replacing(/openai[\\/]resources[\\/]/, classes.join("\n"));
}

function writeCodeCache(file) {
  // V8 would leave each function until its first call. The flag is set back because a cache records the flags.
  setFlagsFromString("--no-lazy");
  const script = compile(file);
  setFlagsFromString("--lazy");
  writeFileSync(cacheOf(file), script.createCachedData());
}

rmSync("dist", { recursive: true, force: true });

const validators = replacing(/src[\\/]domain[\\/]check\.ts$/, await precompileValidators());
const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  // jsonc-parser's CommonJS build loads its parts in a way that no bundler can follow.
  mainFields: ["module", "main"],
  minifySyntax: true,
  minifyWhitespace: true,
  logLevel: "warning",
};

const commonJs = {
  ...common,
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  // A script that comes from bytecode cannot use import().
  supported: { "dynamic-import": false },
};

// All bytecode in a file is loaded whether it runs or not. Only a proxy needs the one, and only a terminal the other.
await build({ ...commonJs, entryPoints: { undici: "undici", "log-update": "log-update" } });

// `review` is the command that people wait for, so it starts from bytecode. Node 20 takes that only for CommonJS.
await build({
  ...commonJs,
  entryPoints: { review: "scripts/review-entry.mjs" },
  inject: ["scripts/fetch-classes.mjs"],
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  define: { "import.meta.url": "bundleUrl" },
  plugins: [
    validators,
    apart(/^undici$/, "./undici.cjs"),
    apart(/^log-update$/, "./log-update.cjs"),
    withoutOtherCommands,
    withoutSdkResources(),
  ],
});

writeCodeCache("dist/review.cjs");
for (const file of readdirSync("dist/validators")) {
  if (file.endsWith(".cjs")) writeCodeCache(`dist/validators/${file}`);
}

const cachedReview = replacing(
  /src[\\/]cli[\\/]commands[\\/]review\.ts$/,
  `import { requireCached } from "./scripts/code-cache.mjs";
  export const { reviewCommand } = requireCached("./review.cjs", import.meta.url);`,
);
const programs = readdirSync("src/cli/bin").map((file) => ({
  in: `src/cli/bin/${file}`,
  out: file === "adversarial-review.ts" ? "main" : file.replace(/\.ts$/, ""),
}));

await build({
  ...common,
  entryPoints: [...programs, { in: "src/index.ts", out: "index" }],
  outdir: "dist",
  splitting: true,
  format: "esm",
  // CommonJS dependencies require Node's own modules.
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
  plugins: [validators, cachedReview],
});

// Last, since scripts/ready.mjs takes its date for the build's.
await build({
  ...common,
  entryPoints: ["scripts/launcher.mjs"],
  outfile: "dist/adversarial-review.js",
  format: "esm",
  plugins: [apart(/bin\/adversarial-review\.js$/, "./main.js")],
});
