import { describe, expect, it } from "vitest";
import { aiDefectsGate } from "../../src/gates/ai-defects/gate.js";
import { changeOf, manifest, places, runWithoutGit, serve } from "./scanner-support.js";

const titles = ({ hits }) => hits.map(({ title }) => title);

describe("the ai-defects gate", () => {
  it("fails npm names and versions that the base's registry lacks, whatever the change configures", async () => {
    const page = { versions: { "1.2.0": {} }, "dist-tags": { latest: "1.2.0" } };
    const [url, other] = [await serve({ "/real": page }), await serve({ "/ghost": page })];
    const wanted = {
      real: "^1.0.0",
      tag: "npm:real@latest",
      late: "npm:real@2",
      ghost: "1",
      a: "workspace:*",
      b: "file:../b",
      c: "dana/c",
      inner: "1",
    };
    const after = {
      "package.json": `\uFEFF${manifest(wanted)}`,
      "inner/package.json": '{"name":"inner"}',
      ".npmrc": `registry=${other}`,
    };
    const record = await runWithoutGit("ai-defects", { ".npmrc": `registry=${url}\r\n` }, after);
    expect(record.status).toBe("FAIL");
    expect(titles(record)).toEqual([
      "The npm registry has no real at 2.",
      "The npm registry has no package named ghost.",
    ]);
  });

  it("asks PyPI, crates and the Go proxy in their own protocols", async () => {
    const url = await serve({
      "/py/my-lib/": "<a href='x'>my_lib-1.0-py3-none-any.whl</a>",
      "/rs/se/rd/serde": '{"vers":"1.4.0"}\n',
      "/go/example.invalid/!dana/x/@v/v1.0.0.info": { Version: "v1.0.0" },
    });
    const before = {
      ".cargo/config.toml": `[source.crates-io]\nreplace-with = "m"\n[source.m]\nregistry = "sparse+${url}/rs/"\n`,
    };
    const after = {
      "requirements.txt": "My_Lib[x]==1.0.0 # pinned\r\nmy-lib==3\n-e .\nother @ file:///other\n",
      "pyproject.toml": '[project]\ndependencies = ["my.lib>=1", "nolib"]\n',
      "Cargo.toml": '[dependencies]\nserde = "1.2"\ns2 = { package = "serde", version = "2" }\nnear = { path = "n" }\n',
      "go.mod":
        "require (\n\texample.invalid/Dana/x v1.0.0\n\texample.invalid/y v1.0.0 // indirect\n\texample.invalid/z v1.0.0\n)\nreplace example.invalid/z => ./z\n",
    };
    const env = { PIP_INDEX_URL: `${url}/py`, PIP_CONFIG_FILE: "/dev/null", GOPROXY: `${url}/go,direct` };
    expect(titles(await runWithoutGit("ai-defects", before, after, { env }))).toEqual([
      "The PyPI registry has no my-lib at 3.",
      "The PyPI registry has no package named nolib.",
      "The crates.io registry has no serde at 2.",
      "The Go registry has no example.invalid/y at v1.0.0.",
    ]);
  });

  it("does not call a private package missing", async () => {
    const url = await serve({});
    const npmrc = `@team:registry=${url}\n${url.slice("http:".length)}/:_authToken=\${NPM_TOKEN}\n`;
    const record = await runWithoutGit(
      "ai-defects",
      { ".npmrc": npmrc },
      { "package.json": manifest({ "@team/a": "1" }) },
    );
    expect(record).toMatchObject({ status: "PASS", hits: [{ rule: "dependency-not-checked" }] });
  });

  it.each([503, 403, "<html>"])("blocks when the registry answers %s", async (page) => {
    const env = { npm_config_registry: await serve({ "/a": page }) };
    expect((await runWithoutGit("ai-defects", {}, { "package.json": manifest({ a: "1" }) }, { env })).status).toBe(
      "BLOCKED",
    );
  });

  it("applies only with something to check, and gives added stubs as leads", async () => {
    const old = "raise NotImplementedError\n";
    const after = { "a.py": `${old}except NotImplementedError:\n${old}# ... rest of the code\n`, "package.json": "{}" };
    const { input } = await changeOf({ "a.py": old }, after);
    expect(await aiDefectsGate.appliesTo(input)).toBe(false);
    expect(places({ hits: aiDefectsGate.leads(input.change) })).toEqual([
      "unfinished-stub a.py:3",
      "elided-code a.py:4",
    ]);
  });
});
