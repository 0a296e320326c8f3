import { describe, expect, it } from "vitest";
import { gateEnvironment } from "../../src/gates/environment.js";
import { CODE_HOSTS } from "../../src/hosts/registry.js";
import { createRedactor } from "../../src/system/secrets/redact.js";
import { gateVariables } from "../../src/workflow/gate-variables.js";

const shareOf = (env, allowed) => gateEnvironment(gateVariables({ env }), allowed);
const variables = (names) => Object.fromEntries(names.split(/\s+/).map((name, n) => [name, `value-${n}`]));

describe("gateEnvironment", () => {
  it("withholds router, host and signing secrets even from a gate that lists them", () => {
    const env = variables(`AR_API_KEY AR_KEY_FILE AR_SIGNING_KEY AR_SIGNER_CMD AR_MINISIGN_KEY OPENROUTER_API_KEY
      OPENAI_API_KEY ANTHROPIC_AUTH_TOKEN GITHUB_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GITLAB_TOKEN CI_JOB_TOKEN
      ACTIONS_RUNTIME_TOKEN ACTIONS_ID_TOKEN_REQUEST_URL COSIGN_PASSWORD github_token
      GH_PAT GL_TOKEN GLAB_TOKEN GITLAB_PRIVATE_TOKEN CI_JOB_JWT_V2 ACTIONS_ID_TOKEN_REQUEST_TOKEN`);
    expect(shareOf(env, Object.keys(env))).toEqual({});
  });

  it.each(CODE_HOSTS.flatMap(({ tokenVariables }) => tokenVariables))(
    "withholds %s, which a host reads its token from, and its value is redacted",
    async (name) => {
      const env = { [name]: "a-value-of-some-length", COPY: "a-value-of-some-length" };
      expect(shareOf(env, Object.keys(env))).toEqual({});
      expect(await createRedactor(env)(env[name])).toBe("[REDACTED:environment]");
    },
  );

  it("withholds their copies under other names", () => {
    const token = "a-value-of-some-length";
    const env = { CI_JOB_TOKEN: token, COPY: token, REMOTE: `https://ci:${token}@git.invalid/a.git` };
    expect(shareOf(env, ["COPY"])).toEqual({});
  });

  it("does not mistake a stand-in key for a part of other variables", () => {
    const rest = { CI: "1", PATH: "/opt/lm-studio/bin" };
    expect(shareOf({ AR_API_KEY: "lm-studio", GH_TOKEN: "1", ...rest }, [])).toEqual(rest);
  });

  it("passes another secret only to a gate that lists it", () => {
    const env = variables("NPM_TOKEN PGPASSWORD AWS_SECRET_ACCESS_KEY npm_config__authToken STRIPE_KEY");
    expect(shareOf(env, ["NPM_TOKEN"])).toEqual({ NPM_TOKEN: env.NPM_TOKEN });
  });

  it("passes everything else", () => {
    const env = variables("PATH PWD AR GIT_AUTHOR_NAME GIT_CONFIG_KEY_0 TOKENIZERS_PARALLELISM MAX_TOKENS GITHUB_SHA");
    expect(shareOf(env, [])).toEqual(env);
  });
});
