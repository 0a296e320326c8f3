// What the runners for JavaScript and TypeScript share.
import { posix } from "node:path";
import { fieldsOf } from "../../domain/basics.js";
import { parseJson } from "../../domain/json.js";
import { withoutBom } from "../../domain/text.js";
import { foldersAbove, freePlace, nearestTest, pathFrom } from "./places.js";
import type { Runner, Target } from "./runner.js";

const SCRIPT = /(?<!\.d)\.(?:[cm]?[jt]s|[jt]sx)$/;
const TEST_FILE = /\.(test|spec)\.[cm]?[jt]sx?$/;
const ESM_SYNTAX = /^(?:import\s*[\w{*"']|export\s)/m;
/** An import with no extension or through an alias, which only a bundler resolves. */
const BUNDLER_IMPORT = /\bfrom\s*["'](?:\.{1,2}\/(?![^"'\n]*\.(?:[cm]?js|json)["'])|[@~]\/)/;

export interface Script {
  /** The folder of its package. */
  root: string;
  extension: string;
  typed: boolean;
  esm: boolean;
  /** Its package says that `.js` files are ES modules. */
  inEsmPackage: boolean;
  /** Node loads it with no tool's help. */
  plain: boolean;
  /** The nearest folder whose package.json depends on the tool. */
  homeOf(tool: string): string | undefined;
}

export async function readScript({ file, read }: Target): Promise<Script | null> {
  if (!SCRIPT.test(file)) return null;
  const folders = foldersAbove(file);
  const manifestIn = (folder: string) => posix.join(folder, "package.json");
  const found = await read([file, ...folders.map(manifestIn)]);
  const packages = folders.flatMap((folder) => {
    const manifest = found.get(manifestIn(folder));
    return manifest ? [{ folder, fields: fieldsOf(parseJson(withoutBom(manifest.text))) }] : [];
  });
  const source = found.get(file)?.text ?? "";
  const extension = posix.extname(file);
  const inEsmPackage = packages[0]?.fields.type === "module";
  const esm = !extension.startsWith(".c") && (extension.startsWith(".m") || inEsmPackage || ESM_SYNTAX.test(source));
  const loadsAsEsm = extension === ".mjs" || inEsmPackage;
  return {
    root: packages[0]?.folder ?? ".",
    extension,
    typed: extension.includes("ts"),
    esm,
    inEsmPackage,
    plain: extension.endsWith("js") && (!esm || (loadsAsEsm && !BUNDLER_IMPORT.test(source))),
    homeOf: (tool) =>
      packages.find(({ fields }) => tool in { ...fieldsOf(fields.dependencies), ...fieldsOf(fields.devDependencies) })
        ?.folder,
  };
}

/** In the folder of the nearest test and named like it, or else beside the code. */
export function amongTests(target: Target, { root, extension }: Script): { folder: string; suffix: string } {
  const model = nearestTest(target, root, TEST_FILE);
  const word = TEST_FILE.exec(model ?? "")?.[1] ?? "test";
  return { folder: posix.dirname(model ?? target.file), suffix: `.${word}${extension}` };
}

/** The parts of a runner that follow from where its tests go. */
export function placed(
  target: Target,
  { folder, suffix }: { folder: string; suffix: string },
  instructions: string,
): Pick<Runner, "howToWrite" | "placeFor"> {
  const specifier = pathFrom(folder, target.file);
  return {
    howToWrite: `${instructions} From the test's folder, the code is at ${JSON.stringify(specifier)}. Put every assertion inside a test, and await those that return a promise.`,
    placeFor: ({ id }) => freePlace(target, id, (name) => `${folder}/${name}${suffix}`),
  };
}

/** Put before a command, it runs that command in the folder, with the programs that npm would give a script there. */
export function inPackage(folder: string): string[] {
  const programs = foldersAbove(`${folder}/package.json`).map((above) =>
    pathFrom(folder, `${above}/node_modules/.bin`),
  );
  return ["sh", "-c", 'cd "./$0" && PATH="$1:$PATH" && shift && exec "$@"', folder, programs.join(":")];
}

const TOOL_FRAME = /[ (]node:|<anonymous>\)?$|\/node_modules\/(?:@?vitest|@?jest[\w-]*|chai|expect)\//;

/** Whether the innermost frame of a stack, past those of Node and the test tools, is in the test. */
export function thrownIn(testPath: string, stack: string): boolean {
  // A stack that the message quotes is indented further.
  const frame = stack.split("\n").find((line) => /^ {4}at /.test(line) && !TOOL_FRAME.test(line));
  // The name alone is enough, and no file URL spells it differently.
  return frame?.includes(`/${posix.basename(testPath)}:`) ?? false;
}
