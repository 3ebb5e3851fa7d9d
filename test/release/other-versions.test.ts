// `calls.jsonl.gz` has the requests of the first release's CLI and hooks, with the answers of its own server. T-1 passes by
// knowing its test's answer, T-2 is proven through hooks, and T-3 is handed off unproven and then rechecked.

import { expect, test } from "vitest";
import { PROTOCOL } from "../../src/core/operation/protocol.ts";
import { sandbox } from "../support/sandbox.ts";
import { proxyTo, send, serve } from "../support/server.ts";
import { onBothDatabases, refused, team } from "../support/team.ts";
import { fixture } from "./releases.ts";

const CALLS = fixture(1, "calls.jsonl.gz").toString().trim().split("\n").map(JSON.parse);

/** The fields of `old` that `now` lacks, or has as another type. Null goes with any type, and lists may differ in length. */
function fieldsLost(old, now, path) {
  if (old === null || now === null) return [];
  if (typeof old !== typeof now) return [path];
  if (typeof old !== "object") return [];
  const keys = Object.keys(Array.isArray(old) ? old.slice(0, now.length) : old);
  return keys.flatMap((key) => fieldsLost(old[key], now[key], `${path}.${key}`));
}

async function replayed(ledger) {
  const server = await serve(ledger);
  const token = await server.token("dev", { person: true });
  const replies = [];
  for (const { path, body, status, reply } of CALLS) {
    const answer = await send(server.url + path, { token, body });
    expect([path, answer.status, fieldsLost(reply, answer.json, "")]).toEqual([path, status, []]);
    replies.push({ name: path.split("/").at(-1), ...answer.json });
  }
  return replies;
}

onBothDatabases("a client of the first release", (makeTeam) => {
  test("works through whole tasks, and its passes reach the reviewer with a caution", async () => {
    const ledger = await makeTeam({ "vouch.toml": '[checks.tests]\nrun = "node --test"\n' });
    const replies = await replayed(ledger);
    expect(replies.findLast(({ name }) => name === "task_status")).toMatchObject({
      verdict: "verified",
      requirements: [{ notices: [{ code: "OLDER_CLIENT" }] }],
    });
    for (const id of ["T-1", "T-2"])
      expect(await ledger.dev.show(id)).toMatchObject({ verdict: "verified", cautions: [{ kind: "older-vouch" }] });
    expect(replies.find(({ name }) => name === "record_recheck").items).toMatchObject([
      { id: "T-3", outcome: "unavailable", verdict: "unverified", reason: expect.stringContaining("upgrade") },
    ]);
    expect(await ledger.dev.waiting({ queue: true })).toEqual(["UNVERIFIED T-3", "CAUTIONS T-1", "CAUTIONS T-2"]);
  });
});

test("a server of the first release gets no call that it knows, and the client says to upgrade it", async () => {
  const asked = [];
  const url = await proxyTo("", (incoming, outgoing) => {
    asked.push(incoming.url);
    const error = { code: "not_found", message: "There is no such route.", hint: "Calls are POSTs." };
    return outgoing.writeHead(404, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  });
  const member = team().member({}, sandbox().with({ VOUCH_URL: url, VOUCH_TOKEN: "secret" }));
  expect((await refused(member.add("Task"), "server_too_old")).hint).toContain("Upgrade the server");
  expect(asked).toEqual([expect.not.stringMatching(/^\/api\/v1\/(checkout|parts)\/\w+$/)]);
});

test("a server refuses a newer client, and still tells its own of what does not exist", async () => {
  const ledger = team();
  const server = await serve(ledger);
  const token = await server.token("bot");
  const { body } = CALLS.find(({ path }) => path.endsWith("create_task"));
  const { json } = await send(`${server.url}/api/v1/checkout/${PROTOCOL + 1}/create_task`, { token, body });
  expect([json.error.code, await ledger.dev.list()]).toEqual(["server_too_old", []]);
  await refused(server.inCheckout(token).show("T-9"), "not_found");
});
