// Takes the README's picture: the top of the page of the demo's first review, in the machine's own fonts.
// Usage: source .ci/install-tools && node scripts/screenshot.mjs
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PICTURE = join(ROOT, "references/images/review.png");
const WIDTH = 1040;
const MOST_BYTES = 250_000;

/** The library does not export the demo, which removes its runs before the command ends. */
async function loadSource(folder) {
  const outfile = join(folder, "source.mjs");
  const contents = `export { runDemo } from "./src/drills/demo/demo.ts"; export { report } from "./src/workflow/report.ts";`;
  await build({
    stdin: { contents, resolveDir: ROOT },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  return import(pathToFileURL(outfile).href);
}

async function pageOfFirstReview(folder) {
  const { runDemo, report } = await loadSource(folder);
  const host = { cwd: folder, env: { PATH: process.env.PATH }, signal: new AbortController().signal, onProgress() {} };
  let run;
  function keepFirst({ review, proofs_skipped }) {
    if (run) return;
    if (proofs_skipped) throw new Error(`The picture shows a proof, and none could be run. ${proofs_skipped}`);
    run = join(folder, review.run_id);
    cpSync(review.run_dir, run, { recursive: true });
  }
  await runDemo(host, { onStart() {}, onEnd: keepFirst });
  return (await report({ run, format: "html" }, host)).text;
}

async function photograph(source) {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-lcd-text", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 }, colorScheme: "light" });
    await page.setContent(source);
    const shown = await page.innerText("body");
    const leaked = [tmpdir(), ROOT].find((path) => shown.includes(path));
    if (leaked) throw new Error(`The page shows a path of this machine: ${leaked}`);
    const { y, height } = await page.locator("#finding-1").boundingBox();
    return await page.screenshot({ fullPage: true, clip: { x: 0, y: 0, width: WIDTH, height: y + height + 10 } });
  } finally {
    await browser.close();
  }
}

// Inside node_modules, the bundle finds the packages that it imports.
const folder = mkdtempSync(join(ROOT, "node_modules/.screenshot-"));
try {
  const picture = await photograph(await pageOfFirstReview(folder));
  if (picture.length > MOST_BYTES) throw new Error(`The picture has ${picture.length} bytes, over ${MOST_BYTES}.`);
  mkdirSync(dirname(PICTURE), { recursive: true });
  writeFileSync(PICTURE, picture);
  console.log(`Wrote ${PICTURE} (${picture.length} bytes).`);
} finally {
  rmSync(folder, { recursive: true });
}
