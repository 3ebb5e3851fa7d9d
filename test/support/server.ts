import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { readCommand } from "../../src/cli/parser/read-command.ts";
import { startServer } from "../../src/http/http-server.ts";
import { VouchError } from "../../src/index.ts";
import { PROJECT_ROOT, until } from "./sandbox.ts";
import { memberOn } from "./team.ts";

/** One request, with full control of its headers. `body` is sent as JSON, unless it is text or bytes. */
export function send(url, { method, headers = {}, token, body } = {}) {
  const authorization = token && { authorization: `Bearer ${token}` };
  const options = {
    method: method ?? (body === undefined ? "GET" : "POST"),
    headers: { ...authorization, ...headers },
  };
  return new Promise((resolve, reject) => {
    const sent = request(url, { ...options, agent: false }, async (response) => {
      const bytes = Buffer.concat(await response.toArray().catch(() => []));
      const json = /json/.test(response.headers["content-type"]) ? JSON.parse(bytes) : undefined;
      resolve({ status: response.statusCode, headers: response.headers, bytes, text: bytes.toString(), json });
    });
    sent.on("error", reject).end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
  });
}

export function answerOf({ error, ...reply }) {
  if (error) throw new VouchError(error.code, error.message, error.hint);
  return reply;
}

/** Follows an event stream. `ended` resolves when it closes. */
export async function follow(url, token, headers = {}) {
  const stream = { events: [], named: [], position: undefined };
  const response = await new Promise((resolve, reject) => {
    const options = { headers: { authorization: `Bearer ${token}`, ...headers }, agent: false };
    request(`${url}/api/v1/events`, options, resolve).on("error", reject).end();
  });
  let rest = "";
  response.setEncoding("utf8").on("data", (chunk) => {
    const frames = (rest + chunk).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const { id, event, data } = Object.fromEntries(frame.split("\n").map((line) => line.split(/: (.*)/)));
      if (id) stream.position = id;
      if (event) stream.named.push({ event, ...JSON.parse(data) });
      else if (data) stream.events.push(JSON.parse(data));
    }
  });
  const ended = new Promise((resolve) => response.on("error", () => {}).on("close", resolve));
  return Object.assign(stream, { status: response.statusCode, ended, close: () => response.destroy() });
}

export async function mcpClient(url, token, options) {
  const client = new Client({ name: "test", version: "1" }, options);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());
  return client;
}

/** A server in this process, on a team's ledger and clock. */
export async function serve(team, settings = {}) {
  const { box, clock, dev } = team;
  await dev.call("init", {});
  const log = [];
  const distFolder = join(PROJECT_ROOT, "dist");
  const server = await startServer(
    { cwd: box.cwd, env: box.env, clock },
    { port: 0, version: "test", distFolder, readCommand, log: (line) => log.push(line), ...settings },
  );
  onTestFinished(server.close);
  const url = log[0].address;
  const post = (token, name, body = {}, headers = {}) =>
    send(`${url}/api/v1/operations/${name}`, { token, body, headers });
  return {
    ...server,
    url,
    log,
    post,
    token: async (name, more) => (await dev.call("create_token", { name, ...more })).token,
    /** As any program calls it. */
    overHttp: (token) => memberOn({ call: async (name, input) => answerOf((await post(token, name, input)).json) }),
    /** Through the library, in a checkout. */
    inCheckout: (token, options, place = box) =>
      team.member(options, place.with({ VOUCH_URL: url, VOUCH_TOKEN: token })),
    async overMcp(token) {
      const client = await mcpClient(`${url}/mcp`, token);
      const call = (operation, input) => client.callTool({ name: "call_operation", arguments: { operation, input } });
      return memberOn({ call: async (name, input) => answerOf((await call(name, input)).structuredContent) });
    },
  };
}

/** `vouch serve` as a process of its own. */
export const serveFrom = (box, ...flags) => whenServing(box.start("serve", "--json", "--port", "0", ...flags));

/** Waits for a process's first line, which says where it serves. It ends with the test. */
export async function whenServing(running) {
  onTestFinished(async () => {
    running.child.kill("SIGKILL");
    await running.ended;
  });
  await Promise.race([once(running.child.stdout, "data"), running.ended]);
  await until(() => running.output.stdout.endsWith("\n") || running.child.exitCode !== null);
  return { ...running, ...answerOf(JSON.parse(running.output.stdout)) };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Passes requests on to the server, except those that `interfere` answers itself. */
export async function proxyTo(url, interfere) {
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const pass = (onAnswer) =>
      incoming.pipe(
        request(url + incoming.url, { method, headers, agent: false }, onAnswer).on("error", () => outgoing.destroy()),
      );
    if (!interfere(incoming, outgoing, pass))
      pass((answer) => pipeline(answer, outgoing.writeHead(answer.statusCode, answer.headers), () => {}));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}`;
}
