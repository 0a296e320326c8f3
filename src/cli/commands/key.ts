import { publicKey } from "../../workflow/verification/trust.js";
import type { Handler } from "../wiring.js";

export const keyCommand: Handler = async ({ host, print }) => {
  const key = publicKey(host);
  print(key, key.public_key);
  return 0;
};
