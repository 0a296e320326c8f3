import type { GateVariables } from "../gates/environment.js";
import { isCodeHostToken } from "../hosts/registry.js";
import type { Host } from "./host.js";

/** The environment as gates/ takes it, which cannot ask hosts/ what their tokens are. */
export function gateVariables({ env }: Host): GateVariables {
  return { env, isCodeHostToken };
}
