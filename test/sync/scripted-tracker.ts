// An issue tracker on loopback. Each request, and each reply that carries data, is held to GitHub's published description.

import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { gitHubApi } from "../support/published-schemas/schemas.ts";

const API = "/api/v3";
const REPO = "/repos/{owner}/{repo}";
const ISSUE = `${REPO}/issues/{issue_number}`;

/** The accounts that may write to the repository. An account's token is `token-of-LOGIN`. */
export const WRITERS = ["ann", "bob", "cy"];

const pointerKey = (path) => encodeURIComponent(path.replaceAll("/", "~1"));
const same = (one) => (other) => one.toLowerCase() === other.toLowerCase();
const time = (at) => new Date(at).toISOString().replace(/\.\d+Z/, "Z");

/** As the web form stores a text. */
export const asStored = (text) => text.trim().replace(/\r?\n/g, "\r\n");

function eventsBetween(before, after) {
  const only = (one, other, field) => one[field].filter((member) => !other[field].includes(member));
  return [
    ...only(after, before, "labels").map((name) => ({ event: "labeled", label: { name } })),
    ...only(before, after, "labels").map((name) => ({ event: "unlabeled", label: { name } })),
    ...only(after, before, "assignees").map((login) => ({ event: "assigned", assignee: { login } })),
    ...only(before, after, "assignees").map((login) => ({ event: "unassigned", assignee: { login } })),
    ...(before.title === after.title ? [] : [{ event: "renamed", rename: { from: before.title, to: after.title } }]),
    ...(before.state === after.state
      ? []
      : [{ event: after.state === "open" ? "reopened" : "closed", state_reason: after.reason }]),
  ];
}

/** The description of this list leaves out closing and reopening, so each event is held to its own schema. */
const eventSchema = ({ event }) =>
  `#/components/schemas/${/^(closed|reopened)$/.test(event) ? "state-change" : event}-issue-event`;

class Refusal {
  constructor(status, message = `Status ${status}`, headers = {}) {
    Object.assign(this, { status, message, headers });
  }
}

export const LIMITED = {
  primary: (seconds = -1) => {
    const reset = Math.floor(Date.now() / 1000) + seconds;
    return new Refusal(403, "API rate limit exceeded", { "x-ratelimit-remaining": 0, "x-ratelimit-reset": reset });
  },
  secondary: (seconds = 0) => new Refusal(429, "You have exceeded a secondary rate limit", { "retry-after": seconds }),
};

export const refusal = (status, headers) => new Refusal(status, undefined, headers);

/**
 * `hub.fault(request)` may return a refusal, "unsent" or "lost" to break the connection before or after the request takes
 * effect, or a function to call after it has and before the reply.
 */
export async function scriptedTracker({ isOld = false, pageSize = 100 } = {}) {
  let [now, lastId] = [Date.now(), 5_000_000_000];
  const problems = [];
  const tick = () => {
    now += 1000;
    return now;
  };
  const hub = {
    issues: [],
    requests: [],
    fault: () => undefined,
    /** Whether lists leave this issue out, as they may for a while. */
    lags: () => false,
    issue: (number) => hub.issues[number - 1],
    writes: () => hub.requests.filter(({ method }) => method !== "GET"),
    open(title, more) {
      const plain = { body: "", author: "ann", state: "open", reason: null, labels: [], assignees: [], parent: 0 };
      const made = { id: ++lastId, number: hub.issues.length + 1, created: tick(), updated: now };
      hub.issues.push({ ...plain, after: [], comments: [], events: [], title, ...made, ...more });
      return hub.issues.at(-1);
    },
    edit(number, changes) {
      const before = { ...hub.issue(number) };
      const issue = Object.assign(hub.issue(number), changes, { updated: tick() });
      issue.events.push(...eventsBetween(before, issue).map((event) => ({ ...event, created_at: time(now) })));
      return issue;
    },
    comment(number, author, body) {
      const { comments } = hub.edit(number, {});
      comments.push({ id: ++lastId, author, body: asStored(body), created: now, updated: now });
      return comments.at(-1);
    },
    editComment: (comment, body) => Object.assign(comment, { body: asStored(body), updated: tick() }),
    /** `status` is 410 for a deleted issue, 301 for a transferred one and 404 for one that is hidden. */
    remove(number, status) {
      hub.issue(number).gone = status;
      for (const other of hub.issues)
        Object.assign(other, {
          after: other.after.filter((one) => one !== number),
          parent: other.parent === number ? 0 : other.parent,
        });
    },
  };

  const shown = () => hub.issues.filter(({ gone }) => !gone);
  const repository = () => `${hub.apiUrl}/repos/acme/shop`;
  const authored = ({ id, author, body, created, updated }) => ({
    id,
    user: { login: author },
    author_association: WRITERS.includes(author) ? "COLLABORATOR" : "NONE",
    body,
    created_at: time(created),
    updated_at: time(updated),
  });
  const asIssue = (issue) => ({
    ...authored(issue),
    body: issue.body || null,
    number: issue.number,
    html_url: `https://${hub.host}/acme/shop/issues/${issue.number}`,
    repository_url: repository(),
    title: issue.title,
    state: issue.state,
    state_reason: issue.reason,
    closed_by: issue.state === "closed" ? { login: "bob" } : null,
    labels: issue.labels,
    assignees: issue.assignees.map((login) => ({ login })),
    comments: issue.comments.length,
    ...(issue.isPull && { pull_request: {} }),
    ...(!isOld && {
      sub_issues_summary: {},
      issue_dependencies_summary: { total_blocked_by: issue.after.length },
      ...(issue.parent && { parent_issue_url: `${repository()}/issues/${issue.parent}` }),
    }),
  });
  const labelsOf = ({ labels }) => labels.map((name) => ({ name }));
  const demand = (condition, status, message) => {
    if (!condition) throw new Refusal(status, message);
    return condition;
  };
  const withId = (id) =>
    demand(
      shown().find((one) => one.id === id),
      404,
    );
  const commentWith = (id) =>
    demand(
      shown()
        .flatMap(({ comments }) => comments)
        .find((one) => one.id === id),
      404,
    );
  const fitting = ({ title = "x", body = "" }) => demand(title.length <= 256 && body.length <= 65_536, 422, "Too long");
  const leadsTo = (from, to, next) => from === to || next(hub.issue(from)).some((one) => leadsTo(one, to, next));
  const byUpdate = (a, b) => b.updated - a.updated;

  const routes = {
    "GET /user": ({ login }) => ({ login }),
    [`GET ${REPO}`]: () => ({ id: 7, full_name: "acme/shop", has_issues: true }),
    [`GET ${REPO}/collaborators/{username}/permission`]: ({ username }) => ({
      permission: WRITERS.includes(username) ? "write" : "read",
    }),
    [`GET ${REPO}/issues`]({ state, sort, direction }) {
      const listed = shown().filter((issue) => !hub.lags(issue) && (state === "all" || issue.state === state));
      return (sort === "updated" ? listed.sort(byUpdate) : direction === "asc" ? listed : listed.reverse()).map(
        asIssue,
      );
    },
    [`POST ${REPO}/issues`]: ({ login, data }) =>
      fitting(data) && asIssue(hub.open(data.title, { author: login, body: asStored(data.body) })),
    [`GET ${REPO}/issues/comments`]: () =>
      shown()
        .flatMap(({ comments }) => comments)
        .sort(byUpdate)
        .map(authored),
    [`PATCH ${REPO}/issues/comments/{comment_id}`]: ({ comment_id, data }) =>
      fitting(data) && authored(hub.editComment(commentWith(comment_id), data.body)),
    [`DELETE ${REPO}/issues/comments/{comment_id}`]({ comment_id }) {
      for (const issue of hub.issues) issue.comments = issue.comments.filter(({ id }) => id !== comment_id);
    },
    [`GET ${ISSUE}`]: ({ issue }) => asIssue(issue),
    [`PATCH ${ISSUE}`]({ issue, login, data: { state_reason, body, assignees, ...data } }) {
      if (assignees && WRITERS.includes(login)) data.assignees = assignees.flatMap((one) => WRITERS.filter(same(one)));
      fitting({ body, ...data });
      const reason = data.state && { reason: state_reason ?? "reopened" };
      return asIssue(
        hub.edit(issue.number, { ...data, ...reason, ...(body !== undefined && { body: asStored(body) }) }),
      );
    },
    [`GET ${ISSUE}/events`]: ({ issue }) => issue.events,
    [`GET ${ISSUE}/comments`]: ({ issue }) => issue.comments.map(authored),
    [`POST ${ISSUE}/comments`]: ({ issue, login, data }) =>
      fitting(data) && authored(hub.comment(issue.number, login, data.body)),
    [`POST ${ISSUE}/labels`]: ({ issue: { number, labels }, data }) =>
      labelsOf(hub.edit(number, { labels: [...labels, ...data.labels.filter((one) => !labels.some(same(one)))] })),
    [`DELETE ${ISSUE}/labels/{name}`]: ({ issue: { number, labels }, name }) =>
      demand(labels.some(same(name)), 404) &&
      labelsOf(hub.edit(number, { labels: labels.filter((one) => !same(name)(one)) })),
    [`GET ${REPO}/assignees/{assignee}`]: ({ assignee }) => void demand(WRITERS.some(same(assignee)), 404),
    [`GET ${ISSUE}/sub_issues`]: ({ issue }) =>
      shown()
        .filter(({ parent }) => parent === issue.number)
        .map(asIssue),
    [`POST ${ISSUE}/sub_issues`]({ issue, data }) {
      const child = withId(data.sub_issue_id);
      demand(data.replace_parent || !child.parent, 422);
      demand(!leadsTo(issue.number, child.number, ({ parent }) => (parent ? [parent] : [])), 422, "A cycle");
      child.parent = issue.number;
      return asIssue(issue);
    },
    [`DELETE ${ISSUE}/sub_issue`]({ issue, data }) {
      demand(withId(data.sub_issue_id).parent === issue.number, 400);
      withId(data.sub_issue_id).parent = 0;
      return asIssue(issue);
    },
    [`GET ${ISSUE}/dependencies/blocked_by`]: ({ issue }) => issue.after.map(hub.issue).map(asIssue),
    [`POST ${ISSUE}/dependencies/blocked_by`]({ issue, data }) {
      const { number } = withId(data.issue_id);
      demand(!issue.after.includes(number) && !leadsTo(number, issue.number, ({ after }) => after), 422, "A cycle");
      issue.after.push(number);
      return asIssue(issue);
    },
    [`DELETE ${ISSUE}/dependencies/blocked_by/{issue_id}`]({ issue, issue_id }) {
      issue.after = issue.after.filter((one) => one !== withId(issue_id).number);
      return asIssue(issue);
    },
  };

  function answer({ method, url, login, data }) {
    const { at, parameters, valid, complete } = gitHubApi();
    const matchOf = (route) =>
      new RegExp(`^${route.replace(" ", ` ${API}`).replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`).exec(
        `${method} ${url.pathname}`,
      );
    const route = Object.keys(routes).find(matchOf);
    const operation = route && `#/paths/${pointerKey(route.split(" ")[1])}/${method.toLowerCase()}`;
    if (!operation || !at(operation)) throw new Error(`Not scripted, or not described: ${method} ${url}`);
    demand(!(isOld && /sub_issue|dependencies/.test(route)), 404);

    const inPath = Object.entries(matchOf(route).groups ?? {}).map(([name, text]) => [name, decodeURIComponent(text)]);
    const given = parameters(operation, Object.fromEntries([...inPath, ...url.searchParams]));
    if (data !== undefined || at(operation).requestBody?.required) {
      const pointer = `${operation}/requestBody/content/application~1json/schema`;
      const { properties } = at(pointer).oneOf?.[0] ?? at(pointer);
      expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(valid(pointer, data))));
    }
    demand(!given.owner || `${given.owner}/${given.repo}` === "acme/shop", 404);
    const issue = given.issue_number && demand(hub.issue(given.issue_number), 404);
    if (issue?.gone) throw new Refusal(issue.gone, "Gone", { location: `${hub.apiUrl}/repositories/8/issues/1` });

    let reply = routes[route]({ ...given, issue, login, data });
    const status = Object.keys(at(operation).responses)[0];
    if (reply === undefined) return { status, headers: {}, body: "" };
    const headers = { "content-type": "application/json" };
    if (Array.isArray(reply) && method === "GET") {
      const [page, size] = [given.page ?? 1, Math.min(given.per_page ?? 30, pageSize)];
      url.searchParams.set("page", page + 1);
      if (reply.length > page * size) headers.link = `<${url}>; rel="next"`;
      reply = reply.slice((page - 1) * size, page * size);
    }
    const body = JSON.stringify(
      route.endsWith("/events")
        ? reply.map((event) => complete(eventSchema(event), event))
        : complete(`${operation}/responses/${status}/content/application~1json/schema`, reply),
    );
    return { status, body, headers: { ...headers, etag: `"${createHash("sha1").update(body).digest("hex")}"` } };
  }

  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, `http://${headers.host}`);
    const sent = await readText(incoming).catch(() => null);
    if (sent === null) return;
    const login = /^token token-of-(.+)$/.exec(headers.authorization)?.[1];
    const request = { method, path: url.pathname.slice(API.length), login, sent, status: 0 };
    hub.requests.push(request);
    try {
      const fault = await hub.fault(request);
      if (fault instanceof Refusal) throw fault;
      if (fault === "unsent") return response.destroy();
      demand(login, 401);
      const reply = answer({ method, url, login, data: sent ? JSON.parse(sent) : undefined });
      if (fault === "lost") return response.destroy();
      await fault?.();
      const isKnown = method === "GET" && reply.body && headers["if-none-match"] === reply.headers.etag;
      request.status = isKnown ? 304 : Number(reply.status);
      // Nothing promises that a 304 repeats the links. Pages of an odd size could not be followed without them.
      if (isKnown && pageSize === 100) delete reply.headers.link;
      response.writeHead(request.status, reply.headers).end(isKnown ? undefined : reply.body);
    } catch (error) {
      if (!(error instanceof Refusal)) problems.push(error.message);
      request.status = error.status ?? 500;
      const body = gitHubApi().complete("#/components/schemas/basic-error", { message: error.message });
      response
        .writeHead(request.status, { "content-type": "application/json", ...error.headers })
        .end(JSON.stringify(body));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(problems).toEqual([]);
  });
  hub.host = `127.0.0.1:${server.address().port}`;
  hub.apiUrl = `http://${hub.host}${API}`;
  return hub;
}
