import type { Environment } from "../domain/basics.js";
import { isSecretName } from "../system/secrets/variables.js";

export interface GateVariables {
  /** The whole environment. Each gate gets its share. */
  env: Environment;
  /** By the name of a variable. Each host says which are its own. */
  isCodeHostToken(name: string): boolean;
}

/** What could pay for a review or sign one. No policy can hand these, or a code host's token, to the change's code. */
const WITHHELD = [
  /^AR_(?:\w*(?:KEY|TOKEN|SECRET|PASSWORD)|SIGN|VERIFIER|COSIGN|MINISIGN)/i,
  /^(?:OPENROUTER|OPENAI|ANTHROPIC)_\w*(?:KEY|TOKEN|HEADERS)/i,
  /^(?:COSIGN|MINISIGN|SIGSTORE)_/i,
];

/** A shorter value, such as `1` or `true`, turns up in other variables by chance. */
const MIN_COPY = 5;
/** A shorter one, such as the `lm-studio` given to a local server, may be a part of PATH. */
const MIN_EMBEDDED = 16;

/** The variables that a gate's command gets. `allowed` names the secrets that this gate needs. */
export function gateEnvironment({ env, isCodeHostToken }: GateVariables, allowed: string[]): Environment {
  const isWithheld = (name: string) => isCodeHostToken(name) || WITHHELD.some((pattern) => pattern.test(name));
  const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [{ name, value }]));
  const secrets = variables
    .filter(({ name }) => isWithheld(name) && isSecretName(name))
    .map(({ value }) => value.trim())
    .filter((secret) => secret.length >= MIN_COPY);
  const holdsCopy = (value: string) =>
    secrets.some((secret) => (secret.length >= MIN_EMBEDDED ? value.includes(secret) : value.trim() === secret));
  return Object.fromEntries(
    variables
      .filter(({ name, value }) => !isWithheld(name) && !holdsCopy(value))
      .filter(({ name }) => !isSecretName(name) || allowed.includes(name))
      .map(({ name, value }) => [name, value]),
  );
}
