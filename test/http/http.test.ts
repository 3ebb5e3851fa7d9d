import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, test } from "vitest";
import { hostedOperations } from "../../src/app/server-host.ts";
import { LIMITS } from "../../src/core/input/limits.ts";
import { ledgerOperations, publicOperations } from "../../src/ledger/operations.ts";
import { expectRefusal, sandbox, until } from "../support/sandbox.ts";
import { follow, mcpClient, send, serve, serveFrom } from "../support/server.ts";
import { team as makeTeam } from "../support/team.ts";

async function open(settings) {
  const team = makeTeam();
  const server = await serve(team, settings);
  const token = await server.token("dev", { person: true });
  return { ...team, server, token, at: (path, options) => send(server.url + path, options) };
}

const codeOf = ({ status, json }) => `${status} ${json?.error?.code}`;

const INTERNAL = Object.keys(ledgerOperations).filter((name) => !(name in hostedOperations));

test("a token is needed for all but the board's files, the probes and the API's description", async () => {
  const { at, token } = await open();
  const guarded = [
    ["/api/v1/operations/list_tasks", {}],
    ["/api/v1/checkout/list_tasks", {}],
    ["/mcp", {}],
    ["/api/v1/events"],
    ["/api/v1/assets/1"],
    ["/metrics"],
  ];
  for (const [path, body] of guarded)
    for (const shown of [undefined, "vouch_unknown", `${token}x`])
      expect(codeOf(await at(path, { body, token: shown })), path).toBe("401 unauthenticated");
  for (const path of ["/", "/tasks/T-1", "/healthz", "/readyz", "/api/v1/openapi.json"]) {
    const { status, headers } = await at(path);
    expect([status, headers["x-content-type-options"]], path).toEqual([200, "nosniff"]);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';(?!.*unsafe)/);
  }
  for (const path of ["/../package.json", "/%2e%2e/vouch.cjs", "/api/v2"]) expect((await at(path)).status).toBe(404);
});

test("no route for programs takes a measurement, and the client's takes only sound ones", async () => {
  const { at, token, server, dev } = await open();
  expect(INTERNAL).toContain("finish_run");
  for (const name of [...INTERNAL, "run_checks", "constructor"])
    expect(codeOf(await server.post(token, name)), name).toBe("404 not_found");
  await dev.add("Fix it");
  await dev.start("T-1");
  expect(codeOf(await server.post(token, "set_status", { status: "done", measured: {} }))).toBe("400 invalid_input");

  const seat = {
    kind: "person",
    harness: null,
    session: null,
    subagent: null,
    machine: "m",
    worktree: "/w",
    space: null,
  };
  const begin = (measured) =>
    at("/api/v1/checkout/begin_run", { token, body: { seat, input: { task: "T-1", check: "build" }, measured } });
  const sound = { command: "true", inputs: { declaration: "d", source: "abc" } };
  for (const measured of [
    7,
    { command: "true" },
    { ...sound, command: "\0" },
    { ...sound, inputs: { declaration: "d", source: "../x" } },
  ])
    expect(codeOf(await begin(measured))).toBe("400 invalid_input");
  expect((await begin({ ...sound, newer: true })).json.id).toBe("run:1");
});

test("a done without a checkout finds its checks unavailable, which a rehearsal shows first", async () => {
  const { server, token, dev } = await open();
  await dev.add("Fix it");
  await dev.start("T-1");
  await dev.run();
  const { json } = await server.post(token, "set_status?rehearse=true", { status: "done", handoff_notes: "x" });
  expect(json.handoff).toMatchObject({ verdict: "unverified", requirements: [{ state: "unavailable" }] });
  expect(await dev.status()).toMatchObject({ status: "doing", verdict: "verified" });
});

test("other hosts and origins are refused", async () => {
  const { server, token, at } = await open({ url: "https://vouch.example.com" });
  const { host } = new URL(server.url);
  const statusWith = async (headers) => (await server.post(token, "whoami", {}, headers)).status;
  for (const headers of [
    { origin: `http://${host}` },
    { host: "localhost:9", origin: "http://localhost:9" },
    { host: "[::1]:9" },
    { host: "VOUCH.example.com", origin: "https://vouch.example.com" },
    { origin: "https://vouch.example.com" },
  ])
    expect(await statusWith(headers), JSON.stringify(headers)).toBe(200);
  for (const headers of [
    { host: "other.example.com" },
    { host: "127.0.0.1.example.com" },
    { origin: "https://other.example.com" },
    { origin: "http://127.0.0.1:9" },
    { origin: "null" },
    { host: "vouch.example.com", origin: "http://vouch.example.com" },
  ])
    expect(await statusWith(headers), JSON.stringify(headers)).toBe(403);
  expect((await at("/readyz", { headers: { host: "balancer" } })).status).toBe(200);
});

describe("a browser", () => {
  async function signIn({ server, at }, token, origin = server.url) {
    const reply = await at("/api/v1/session", { body: { token }, headers: { origin } });
    const [cookie] = reply.headers["set-cookie"]?.[0].split(";") ?? [];
    const call = (name, headers = { origin }) => at(`/api/v1/${name}`, { body: {}, headers: { cookie, ...headers } });
    return { ...reply, cookie, call };
  }
  const codeIn = async ({ server }) => (await server.signInLink()).link.split("#sign-in=")[1];

  test("signs in with a link once and soon, and its cookie serves only the board's own page", async () => {
    const opened = await open();
    const [code, late] = [await codeIn(opened), await codeIn(opened)];
    expect(codeOf(await opened.server.post(code, "whoami"))).toBe("401 unauthenticated");
    const browser = await signIn(opened, code);
    expect(browser.json).toMatchObject({ name: "dev", kind: "person", roles: { "*": "owner" } });
    expect(browser.headers["set-cookie"][0]).toMatch(/; HttpOnly; SameSite=Strict$/);
    expect((await signIn(opened, code)).json.error.message).toBe("That sign-in link has been used.");
    opened.pass(LIMITS.signInMinutes);
    expect((await signIn(opened, late)).json.error.message).toContain("expired");

    expect((await browser.call("operations/whoami")).status).toBe(200);
    for (const headers of [{}, { origin: "https://other.example.com" }])
      expect((await browser.call("operations/whoami", headers)).status).toBe(403);
    expect((await browser.call("checkout/whoami")).status).toBe(403);
    const { cookie } = browser;
    await opened.at("/api/v1/session", { method: "DELETE", headers: { cookie, origin: opened.server.url } });
    expect((await browser.call("operations/whoami")).status).toBe(401);
  });

  test("that signed in with a token is signed out with it, and over TLS its cookie stays on TLS", async () => {
    const opened = await open({ url: "https://vouch.example.com" });
    const browser = await signIn(opened, opened.token, "https://vouch.example.com");
    expect(browser.headers["set-cookie"][0]).toContain("; Secure");
    expect(browser.cookie).not.toContain(opened.token);
    await opened.dev.call("revoke_token", { id: "token:1" });
    expect((await browser.call("operations/whoami")).status).toBe(401);
  });

  test("gets only a read-only link from a server that an agent started", async () => {
    const box = sandbox();
    await box.vouch("init");
    const server = await serveFrom(box.with({ CLAUDECODE: "1" }));
    const at = (path, options) => send(server.url + path, options);
    const { json } = await signIn({ server, at }, server.sign_in.split("=")[1]);
    expect(json).toMatchObject({ name: "claude", kind: "agent", roles: { "*": "read-only" } });
  });
});

test("an asset is a download with its exact bytes, whatever its name", async () => {
  const { at, token, dev } = await open();
  const bytes = Buffer.from([0, 255, 13, 10]);
  await dev.call("write_file", { path: `a/"x'; é.html`, content: "<script>alert(1)</script>" });
  await dev.call("write_file", { path: `a/"x'; é.html`, content_base64: bytes.toString("base64") });
  const newest = await at("/api/v1/assets/1", { token });
  expect(newest.bytes).toEqual(bytes);
  expect(newest.headers).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": "attachment; filename*=UTF-8''%22x%27%3B%20%C3%A9.html",
  });
  expect((await at("/api/v1/assets/1?version=1", { token })).text).toBe("<script>alert(1)</script>");
  expect(codeOf(await at("/api/v1/assets/1?version=x", { token }))).toBe("400 invalid_input");
});

test("a body must be JSON, and within its limit whether or not it says its length", async () => {
  const { server, token } = await open();
  for (const body of ["{", "[]", "null", Buffer.from([0x22, 0xff, 0x22])])
    expect(codeOf(await server.post(token, "create_task", body)), String(body)).toBe("400 invalid_input");
  expect((await server.post(token, "list_tasks", "\ufeff{}")).status).toBe(200);

  for (const headers of [{ "content-length": LIMITS.requestBytes + 1 }, { "transfer-encoding": "chunked" }]) {
    const options = { method: "POST", agent: false, headers: { authorization: `Bearer ${token}`, ...headers } };
    const sent = request(`${server.url}/api/v1/operations/create_task`, options).on("error", () => {});
    sent.write(headers["content-length"] ? "{" : Buffer.alloc(LIMITS.requestBytes + 1, " "));
    expect((await once(sent, "response"))[0].statusCode).toBe(413);
    sent.destroy();
  }
});

test("each token has its own rate and number of streams, and guesses do not lock known tokens out", async () => {
  const { server, token, pass } = await open({ rate: 5 });
  const other = await server.token("other");
  const statuses = async (shown, count) => {
    const seen = [];
    while (seen.length < count) seen.push((await server.post(shown, "whoami")).status);
    return seen;
  };
  expect((await statuses(token, 51)).lastIndexOf(200)).toBe(49);
  expect((await server.post(token, "whoami")).headers["retry-after"]).toBe("1");
  expect(await statuses(other, 1)).toEqual([200]);
  expect((await statuses("guess", 101)).slice(-2)).toEqual([401, 429]);
  expect(await statuses(other, 1)).toEqual([200]);
  pass(1);
  const streams = [];
  while (streams.length <= LIMITS.streams) streams.push(await follow(server.url, token));
  expect(streams.map(({ status }) => status).slice(-2)).toEqual([200, 429]);
});

test("the OpenAPI document describes every operation, and each of its references resolves", async () => {
  const { json: document } = await (await open()).at("/api/v1/openapi.json");
  const described = Object.keys(document.paths).flatMap((path) => /operations\/(.*)/.exec(path)?.[1] ?? []);
  expect(described).toEqual(expect.arrayContaining([...Object.keys(publicOperations), "list_events"]));
  expect(document.components.schemas.create_task).toMatchObject({ required: ["title"], additionalProperties: false });
  for (const [, ref] of JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g))
    expect(
      ref
        .split("/")
        .slice(1)
        .reduce((node, key) => node?.[key], document),
      ref,
    ).toBeDefined();
});

test("MCP lists the same small set of tools, without a folder, and runs nothing", async () => {
  const { server, token } = await open();
  const client = await mcpClient(`${server.url}/mcp`, token);
  const { tools } = await client.listTools();
  expect([tools.length, JSON.stringify(tools).includes("cwd")]).toEqual([12, false]);
  const all = (await (await mcpClient(`${server.url}/mcp?tools=all`, token)).listTools()).tools.map(({ name }) => name);
  expect(all).toEqual(expect.arrayContaining(Object.keys(publicOperations)));
  const callError = async (name) => (await client.callTool({ name, arguments: {} })).structuredContent.error.code;
  for (const name of ["run_checks", "init", "verify_check", "connect"])
    expect(await callError(name)).toBe("not_allowed");
  for (const name of INTERNAL) expect(await callError(name), name).toBe("invalid_input");
});

test("logs and metrics name operations and codes, and hold no token, path or text", async () => {
  const { server, token, at } = await open();
  await server.post(token, "create_task", { title: "zebra" }, { "idempotency-key": "zebra" });
  await server.post(token, "read", { id: "zebra" });
  await server.post(token, "zebra");
  await at(`/zebra?token=${token}`);
  const metrics = (await at("/metrics", { token })).text;
  expect(metrics).toContain('operation="create_task",status="200"} 1\n');
  expect(metrics).toContain("vouch_event_streams 0\n");
  expect(server.log).toContainEqual(expect.objectContaining({ operation: "read", status: 400, code: "invalid_input" }));
  expect(JSON.stringify(server.log) + metrics).not.toMatch(new RegExp(`zebra|${token}`));
});

test("a ledger that cannot be used makes it unready, and only the log says why", async () => {
  const { server, token, at, sql } = await open();
  await sql("update ledger_format set version = 999");
  expect([(await at("/healthz")).status, (await at("/readyz")).status]).toEqual([200, 503]);
  expect((await server.post(token, "list_tasks")).text).not.toContain("999");
  expect(server.log).toContainEqual(
    expect.objectContaining({ event: "fault", message: expect.stringContaining("999") }),
  );
});

describe("vouch serve", () => {
  test("answers what is under way before it stops, and keeps its link out of the log", async () => {
    const box = sandbox();
    await box.vouch("init");
    const { token } = await box.json("token", "create", "bot");
    const server = await serveFrom(box);
    const stream = await follow(server.url, token);
    const headers = { authorization: `Bearer ${token}`, expect: "100-continue" };
    const slow = request(`${server.url}/api/v1/operations/create_task`, { method: "POST", headers });
    const answered = once(slow, "response");
    await once(slow, "continue");
    server.child.kill("SIGTERM");
    await until(() => server.output.stderr.includes("stopping"));
    slow.end('{"title":"Just in time"}');

    const [[response], { status, stderr }] = await Promise.all([answered, server.ended, stream.ended]);
    expect([response.statusCode, status, (await box.json("show", "T-1")).title]).toEqual([200, 0, "Just in time"]);
    const log = stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(log.map(({ event }) => event)).toEqual(["listening", "request", "stopping", "request", "stopped"]);
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(stderr).not.toContain("vouch_");
  });

  test("refuses a port in use, bad flags, and a ledger that it cannot hold", async () => {
    const { box, server } = await open();
    expectRefusal(await box.run("serve", "--port", new URL(server.url).port), /it is in use/, /--port/);
    expectRefusal(await box.run("serve", "--port", "70000"), /--port cannot be/);
    expectRefusal(await box.run("serve", "--url", "https://example.com/vouch"), /no path/);
    expectRefusal(await box.with({ VOUCH_URL: server.url }).run("serve"), /needs the database itself/);
    expectRefusal(await sandbox({}).run("serve"), /not set up/);
  });
});
