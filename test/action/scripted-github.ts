// A private repository on loopback, with git over HTTP and an API that keeps to GitHub's published description.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { gitHubApi } from "../support/published-schemas/schemas.ts";

export const TOKEN = "token-of-the-job";
export const BASIC = Buffer.from(`x-access-token:${TOKEN}`).toString("base64");
export const REPOSITORY = "acme/shop";

/** As on an Enterprise host. */
const API = "/api/v3";
const PREFIX = "/repos/{owner}/{repo}";

const pointerKey = (path) => encodeURIComponent(path.replaceAll("/", "~1"));

/**
 * `routes` maps a path of the description, after the repository, to a function of its parameters. That returns the
 * fields of the reply that matter, or a status.
 */
export async function scriptedGitHub(root, env, routes) {
  const [requests, problems] = [[], []];
  const server = createServer(async (request, response) => {
    try {
      const url = new URL(request.url, `http://${request.headers.host}`);
      const isApi = url.pathname.startsWith(API);
      if (isApi) requests.push(url.pathname.slice(API.length) + url.search);
      const expected = isApi ? `token ${TOKEN}` : `basic ${BASIC}`;
      if (String(request.headersDistinct.authorization) !== expected) response.writeHead(401).end();
      else if (isApi) answer(request, url, response, routes);
      else await serveGit(request, url, response, { ...env, GIT_PROJECT_ROOT: root });
    } catch (error) {
      problems.push(error.message);
      response.writeHead(500).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(problems).toEqual([]);
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, apiUrl: url + API, requests };
}

function answer(request, url, response, routes) {
  const { at, parameters, complete } = gitHubApi();
  const matchOf = (route) =>
    new RegExp(`^${API}${(PREFIX + route).replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(url.pathname);
  const route = Object.keys(routes).find(matchOf);
  const operation = route && `#/paths/${pointerKey(PREFIX + route)}/${request.method.toLowerCase()}`;
  if (!operation || !at(operation)) throw new Error(`Not scripted, or not described: ${request.method} ${url}`);

  const given = parameters(operation, { ...matchOf(route).groups, ...Object.fromEntries(url.searchParams) });
  expect(`${given.owner}/${given.repo}`).toBe(REPOSITORY);

  let reply = routes[route](given);
  const headers = { "content-type": "application/json" };
  if (typeof reply === "number") {
    const error = complete("#/components/schemas/basic-error", { message: `Status ${reply}` });
    return response.writeHead(reply, headers).end(JSON.stringify(error));
  }
  if (Array.isArray(reply)) {
    const { page = 1, per_page = 30 } = given;
    url.searchParams.set("page", page + 1);
    if (reply.length > page * per_page) headers.link = `<${url}>; rel="next"`;
    reply = reply.slice((page - 1) * per_page, page * per_page);
  }
  const schema = `${operation}/responses/200/content/application~1json/schema`;
  return response.writeHead(200, headers).end(JSON.stringify(complete(schema, reply)));
}

async function serveGit(request, url, response, env) {
  const backend = spawn("git", ["http-backend"], {
    env: {
      ...env,
      GIT_HTTP_EXPORT_ALL: "1",
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
      GIT_PROTOCOL: request.headers["git-protocol"],
    },
    stdio: ["pipe", "pipe", "ignore"],
  });
  request.pipe(backend.stdin).on("error", () => {});
  const output = await buffer(backend.stdout);
  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
}
