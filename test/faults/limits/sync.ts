import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { Api } from "../../../src/checkout/sync/api.ts";
import { lacksSchemas } from "../../support/published-schemas/schemas.ts";
import { refused } from "../../support/team.ts";
import { cloneOf } from "../../sync/clone.ts";
import { scriptedTracker } from "../../sync/scripted-tracker.ts";
import { many, text } from "./trial.ts";

/** `make` gives the fields of a task for a length, and `check` sees the issues of the limit's and of one more. */
function sending(make, check) {
  async function trial(limit) {
    const hub = await scriptedTracker();
    const { dev, sync } = cloneOf(hub);
    for (const length of [limit, limit + 1]) await dev.add("A task", make(length));
    await sync({ all: true });
    check(hub.issues, limit, hub);
  }
  return Object.assign(trial, { options: { skip: lacksSchemas } });
}

async function listOfLength(length) {
  const server = createServer(({ url, headers }, response) => {
    const from = Number(/from=(\d+)/.exec(url)?.[1] ?? 0);
    const link = from + 100 < length && { link: `<http://${headers.host}/issues?from=${from + 100}>; rel="next"` };
    response.writeHead(200, { "content-type": "application/json", ...link });
    response.end(JSON.stringify(many(Math.min(100, length - from))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return new Api(`http://127.0.0.1:${server.address().port}`, "token").all("/issues", { shape: (items) => items });
}

export const SYNC = [
  [
    "The title that a [sync](github.md) sends",
    "256 characters; the rest is cut",
    "issueTitleLength",
    sending(
      (length) => ({ title: text(length) }),
      (issues, limit) => expect(issues.map(({ title }) => title)).toEqual([text(limit), `${text(limit - 1)}…`]),
    ),
  ],
  [
    "The text or comment that a sync sends",
    "65,536 characters; the rest is cut",
    "issueTextLength",
    sending(
      (length) => ({ description: text(length) }),
      (_, limit, hub) => {
        const bodies = hub.writes().map(({ sent }) => JSON.parse(sent).body);
        expect(bodies.map((body) => [body.length, body.includes("cut to fit")])).toEqual(many(2, () => [limit, true]));
      },
    ),
  ],
  [
    "A label that a sync sends",
    "50 characters; a longer one stays in the ledger",
    "issueLabelLength",
    sending(
      (length) => ({ labels: [text(length)] }),
      (issues, limit) => expect(issues.map(({ labels }) => labels)).toEqual([[text(limit)], []]),
    ),
  ],
  [
    "Open issues of a synced repository",
    "50,000",
    "syncedIssues",
    async (limit) => {
      expect(await listOfLength(limit)).toHaveLength(limit);
      await refused(listOfLength(limit + 1), "too_many");
    },
  ],
  [
    "The wait for GitHub's rate limit",
    "1 minute; at a longer one the sync stops",
    "retryAfterMs",
    async (limit) => {
      const stop = new AbortController();
      const api = new Api("http://127.0.0.1", "token", stop.signal, () => stop.abort());
      await refused(api.waitOut(limit + 1), "rate_limited");
      await refused(api.waitOut(limit), "interrupted");
    },
  ],
];
