import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect, Socket } from "node:net";
import { networkInterfaces, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { costOf } from "../../src/panel/calls/cost.js";
import { needsKey } from "../../src/router/client.js";
import { openHttp } from "../../src/system/http.js";
import { completion, listen, never, REQUEST, routerAt, routerFor } from "./loopback.js";

const run = promisify(execFile);
const answerOk = (_, response) => response.end(JSON.stringify(completion("ok")));
const faultOf = async (router) => (await router.complete(REQUEST, never)).fault;
const fault = (kind, message) => ({ kind, message: expect.stringMatching(message), retryAfterMs: null });

it.each([
  ["the headers", () => {}],
  ["the body", (_, response) => response.write("   \n")],
])("the time limit covers %s", async (_, stall) => {
  const router = await routerFor(stall, { timeoutMs: 200 });
  expect(await faultOf(router)).toEqual(fault("timeout", /0.2 s.*AR_TIMEOUT_S/));
});

it.each([
  ["before the headers", (request) => request.socket.destroy()],
  ["in the body", (request, response) => response.write('{"choices":', () => request.socket.resetAndDestroy())],
])("a connection that breaks %s is worth another try", async (_, breakOff) => {
  expect(await faultOf(await routerFor(breakOff))).toMatchObject(fault("transient", /broke off/));
});

it.each([
  ["breaks off", "worst_case", (request, response) => response.write("  \n", () => request.socket.end())],
  ["ends after its keep-alive spaces", "worst_case", (_, response) => response.end("  \n")],
  ["ends inside its JSON", "worst_case", (_, response) => response.end(' {"choices":')],
  ["is reset before its headers", "worst_case", (request) => request.socket.destroy()],
  ["is a refusal", "unbilled", (_, response) => response.writeHead(502).end('{"error":')],
])("an answer that %s is booked as %s", async (_, source, handler) => {
  const result = await (await routerFor(handler)).complete(REQUEST, never);
  expect(costOf(result, { price: null }, 0.5).cost_source).toBe(source);
});

it.each([
  ["directly", () => ({})],
  ["past a proxy", (address) => ({ HTTP_PROXY: address, NO_PROXY: "localhost" })],
])("each address of a host that is reached %s gets time for a slow handshake", async (_, envFor) => {
  const address = await listen(createServer(answerOk));
  const connecting = vi.spyOn(Socket.prototype, "connect");
  onTestFinished(() => connecting.mockRestore());
  const router = routerAt(`http://${address.replace("127.0.0.1", "localhost")}/v1`, { env: envFor(address) });
  expect(await faultOf(router)).toBeNull();
  expect(connecting.mock.calls.flat(2)[0].autoSelectFamilyAttemptTimeout).toBeGreaterThan(1000);
});

it("a name look-up that may work next time is known to have sent nothing", () => {
  const error = Object.assign(new Error("getaddrinfo"), { code: "EAI_AGAIN" });
  expect(openHttp({}).explain(error)).toMatchObject({ kind: "dropped", wasUnsent: true });
});

it("a dead router is unreachable", async () => {
  const server = createServer();
  const address = await listen(server);
  await once(server.close(), "close");
  expect(await faultOf(routerAt(`http://${address}/v1`))).toEqual(fault("unreachable", /ECONNREFUSED.*AR_BASE_URL/));
});

it("a redirect is not followed", async () => {
  const handler = vi.fn((_, response) => response.writeHead(307, { location: "/elsewhere" }).end());
  expect(await faultOf(await routerFor(handler))).toEqual(fault("unreachable", /"\/elsewhere".*AR_BASE_URL/));
  expect(handler).toHaveBeenCalledOnce();
});

it("an abort throws the signal's own reason", async () => {
  const caller = new AbortController();
  const reason = new Error("stopped");
  const router = await routerFor((_, response) => response.write(" ", () => caller.abort(reason)));
  await expect(router.complete(REQUEST, caller.signal)).rejects.toBe(reason);
  await expect(router.listModels(caller.signal)).rejects.toBe(reason);
});

it("only OpenRouter's own host is known to need a key", () => {
  expect(needsKey("https://openrouter.ai/api/v1")).toBe(true);
  expect(needsKey("http://127.0.0.1/openrouter.ai")).toBe(false);
});

describe("a proxy", () => {
  it("is used when the given environment names it, unless NO_PROXY covers the router", async () => {
    const origin = createServer(answerOk);
    const address = await listen(origin);
    const tunnels = [];
    const proxy = createServer().on("connect", (request, socket) => {
      tunnels.push(request.url);
      const upstream = connect(origin.address().port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
      for (const end of [socket, upstream]) end.on("error", () => end.destroy());
      socket.pipe(upstream).pipe(socket);
    });
    const proxyAddress = await listen(proxy);
    vi.stubEnv("HTTP_PROXY", `http://${proxyAddress}`);
    onTestFinished(() => vi.unstubAllEnvs());

    for (const env of [{ HTTP_PROXY: proxyAddress }, { HTTP_PROXY: proxyAddress, NO_PROXY: "127.0.0.1" }, {}]) {
      expect(await faultOf(routerAt(`http://${address}/v1`, { env }))).toBeNull();
      expect(tunnels).toEqual([address]);
    }
  });

  const hasIpv6 = Object.values(networkInterfaces()).some((all) => all.some(({ address }) => address === "::1"));

  it.runIf(hasIpv6)("is passed by for an IPv6 address in NO_PROXY, with or without brackets", async () => {
    const origin = createServer(answerOk);
    await once(origin.listen(0, "::1"), "listening");
    onTestFinished(() => origin.close());
    const HTTP_PROXY = await listen(createServer().on("connect", (_, socket) => socket.end("HTTP/1.1 403 No\r\n\r\n")));
    for (const env of [{}, { HTTP_PROXY, NO_PROXY: "localhost, ::1" }, { HTTP_PROXY, NO_PROXY: "[::1]" }]) {
      expect(await faultOf(routerAt(`http://[::1]:${origin.address().port}/v1`, { env }))).toBeNull();
    }
  });

  it("does not lift the limit on an answer's unpacked size", async () => {
    const packed = Buffer.concat(Array(65).fill(gzipSync(Buffer.alloc(2 ** 20))));
    const address = await listen(createServer((_, out) => out.setHeader("content-encoding", "gzip").end(packed)));
    const router = routerAt(`http://${address}/v1`, { env: { HTTP_PROXY: address, NO_PROXY: "127.0.0.1" } });
    expect((await faultOf(router)).message).toContain("64 MiB");
  });

  it("is named when it refuses the tunnel", async () => {
    const proxy = createServer().on("connect", (_, socket) => socket.end("HTTP/1.1 407 Who are you\r\n\r\n"));
    const address = await listen(proxy);
    const router = routerAt(`https://${address}/v1`, { env: { HTTPS_PROXY: `http://${address}` } });
    expect(await faultOf(router)).toEqual(fault("unreachable", /407.*HTTPS_PROXY/));
  });

  it("must be an address", () => {
    expect(() => routerAt("http://127.0.0.1/v1", { env: { https_proxy: "not a proxy" } })).toThrow(/^HTTPS_PROXY/);
  });
});

// Node reads NODE_EXTRA_CA_CERTS once, at start-up, so the trusting client is a child process.
it("a private CA is refused until NODE_EXTRA_CA_CERTS names it", async () => {
  const folder = mkdtempSync(join(tmpdir(), "ar-ca-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [key, cert, client] = ["key.pem", "cert.pem", "client.cjs"].map((name) => join(folder, name));
  const request = "req -x509 -newkey ed25519 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  await run("openssl", [...request.split(" "), "-keyout", key, "-out", cert]);
  const server = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, answerOk);
  const baseUrl = `https://${await listen(server)}/v1`;

  expect(await faultOf(routerAt(baseUrl))).toEqual(fault("unreachable", /NODE_EXTRA_CA_CERTS/));

  const contents = `
    import { createRouter } from "../../src/router/client.js";
    createRouter({ baseUrl: process.argv[2], key: null, timeoutMs: 20000, env: {} })
      .complete({ model: "m", messages: [] }, new AbortController().signal)
      .then((result) => console.log(JSON.stringify(result)));`;
  await build({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile: client,
  });
  const { stdout } = await run(process.execPath, [client, baseUrl], { env: { NODE_EXTRA_CA_CERTS: cert } });
  expect(JSON.parse(stdout)).toMatchObject({ content: "ok", fault: null });
});
