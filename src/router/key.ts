import type { Environment } from "../domain/basics.js";
import { ReviewError } from "../domain/errors.js";
import { readText } from "../system/files.js";

const FITS_A_HEADER = /^[\x21-\x7e]{1,8192}$/;

/** The first key that is set. No message shows a value, since even AR_KEY_FILE may hold the key by mistake. */
export function readRouterKey(env: Environment): string | null {
  for (const name of ["AR_API_KEY", "OPENROUTER_API_KEY"]) {
    const key = env[name]?.trim();
    if (key) return checked(key, name);
  }
  const path = env.AR_KEY_FILE?.trim();
  if (!path) return null;
  const key = readKeyFile(path.replace(/^~(?=$|[/\\])/, (tilde) => env.HOME || env.USERPROFILE || tilde));
  return checked(key, "The file that AR_KEY_FILE names");
}

function readKeyFile(path: string): string {
  try {
    return readText(path).trim();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new ReviewError(
      "usage",
      `The file that AR_KEY_FILE names cannot be read (${code}). Correct the path, or put the key in AR_API_KEY.`,
    );
  }
}

function checked(key: string, holder: string): string {
  if (FITS_A_HEADER.test(key)) return key;
  throw new ReviewError("usage", `${holder} must hold the key alone: one line of plain ASCII, with no spaces.`);
}
