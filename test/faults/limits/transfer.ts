import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { truncateSync } from "node:fs";
import { request } from "node:http";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { expect, onTestFinished } from "vitest";
import { openHost } from "../../../src/app/server-host.ts";
import { PART_LENGTH } from "../../../src/core/operation/protocol.ts";
import { openVouch } from "../../../src/index.ts";
import { workspaceOf } from "../../ledger/transfer/ledgers.ts";
import { bead, importing, jsonLines } from "../../support/import-samples.ts";
import { CLI, until } from "../../support/sandbox.ts";
import { follow, proxyTo, send, serve } from "../../support/server.ts";
import { postgresTeam, refused, team } from "../../support/team.ts";
import { onFakeClock } from "../../support/timers.ts";
import {
  inTurn,
  MIB,
  many,
  onInput,
  onOutput,
  onPostgres,
  refusedWhole,
  slow,
  text,
  withHeldTask,
  withTask,
} from "./trial.ts";

const sheet = (size, more = "") => `id,title,priority\n${many(size, (index) => `n${index},T,${more}`).join("\n")}\n`;

async function served(open = withTask) {
  const shop = await open();
  const server = await serve(shop);
  const token = await server.token("ann");
  const member = server.inCheckout(token);
  await member.list();
  return { ...shop, server, token, member };
}

/** How many of so many requests, sent in turn, get this status. */
async function answered(server, token, count, status) {
  let total = 0;
  await inTurn(count, async () => {
    if ((await server.post(token, "whoami")).status === status) total++;
  });
  return total;
}

/** Gives the next request that a server in this process takes, with its socket and its Node server. */
const nextRequest = () =>
  new Promise((resolve) =>
    subscribe("http.server.request.start", function hear(message, channel) {
      unsubscribe(channel, hear);
      resolve(message);
    }),
  );

/** A team whose export is more than a socket's buffers can take. */
async function withLargeExport(shop) {
  await shop.dev.call("write_file", { path: "a", content_base64: Buffer.alloc(10 * MIB).toString("base64") });
  return shop;
}

/** Asks for an export, and reads none of it. */
async function stalledExport({ server, token }) {
  const options = { method: "POST", headers: { authorization: `Bearer ${token}` }, agent: false };
  const asked = request(`${server.url}/api/v1/parts/export_rows`, options).end(
    JSON.stringify({ input: {}, seat: SEAT }),
  );
  onTestFinished(() => asked.destroy());
  const [response] = await once(asked, "response");
  expect(response.statusCode).toBe(200);
  return response;
}

const SEAT = {
  kind: "person",
  harness: null,
  session: null,
  subagent: null,
  machine: null,
  worktree: null,
  space: null,
};

export const DATA = [
  [
    "Records of an [import](import.md)",
    "1,000,000",
    "importTasks",
    slow(
      onInput(
        async (shop, size) => {
          // All but one are skipped, since writing a million tasks takes minutes.
          const { imported, skipped } = await importing(
            shop,
            jsonLines([bead("x-1")]) + '{"_type":"memory"}\n'.repeat(size - 1),
          );
          return imported + skipped;
        },
        { far: 3 },
      ),
    ),
  ],
  [
    "The file of an import",
    "2 GiB",
    "importBytes",
    async (limit) => {
      // Only the refusal is tried: it goes by the size, and the file is sparse.
      const shop = await withTask();
      shop.box.write("tmp/backlog", sheet(1));
      truncateSync(shop.box.path("tmp/backlog"), 2 * limit);
      await refusedWhole(shop, () => shop.dev.call("import_tasks", { path: "tmp/backlog" }), /2048 MiB|2 GiB/);
    },
  ],
  [
    "A line, row or task file of an import",
    "16 MiB",
    "importRecordBytes",
    slow(async (limit) => {
      const shop = await withTask();
      const line = (size) =>
        `${jsonLines([bead("x-1")])}${JSON.stringify(bead("x-2"))
          .replace(/}$/, "")
          .padEnd(size - 1)}}\n`;
      await refusedWhole(shop, () => importing(shop, line(3 * limit)), /16 MiB/);
      await refusedWhole(shop, () => importing(shop, `id,title\n1,One\n2,${text(3 * limit)}\n`), /16 MiB|16777216/);
      expect((await importing(shop, line(limit))).imported).toBe(2);
    }),
  ],
  [
    "An import from a pipe",
    "64 MiB",
    "importPipeBytes",
    slow(async (limit) => {
      const { box, dev } = await withTask();
      const piped = (size) => {
        const input = many(size / MIB, (index) => `${JSON.stringify(bead(`x-${index}`)).padEnd(MIB - 1)}\n`).join("");
        return box.exec([process.execPath, CLI, "import", "-"], { input });
      };
      expect(piped(2 * limit)).toMatchObject({ status: 2, stderr: expect.stringContaining("64 MiB") });
      expect(piped(limit).status).toBe(0);
      expect(await dev.list({ limit: 1000 })).toHaveLength(1 + limit / MIB);
    }),
  ],
  [
    "Tasks of an import through a server",
    "10,000",
    "servedImportTasks",
    slow(
      onInput(async (shop, size) => (await importing(shop, sheet(size), { member: shop.member })).imported, {
        open: served,
        far: 3,
      }),
    ),
  ],
  [
    "An import through a server",
    "30 MiB",
    "servedImportBytes",
    slow(async (limit) => {
      const shop = await served();
      const sendImport = (count) =>
        importing(shop, jsonLines(many(count, (index) => bead(`x-${index}`, { description: text(99_000) }))), {
          member: shop.member,
        });
      const fitting = Math.floor(limit / 100_000);
      await refusedWhole(shop, () => sendImport(2 * fitting), /30 MiB/);
      expect((await sendImport(fitting)).imported).toBe(fitting);
    }),
  ],
  [
    "Rows of a ledger that `connect` brings",
    "250,000",
    "broughtRows",
    slow(async (limit) => {
      const [shop, clone] = [await served(), await withTask()];
      const token = await shop.server.token("bob", { person: true });
      const bring = () => clone.dev.call("connect", { url: shop.server.url, token, bring: true });
      await clone.sql(`with recursive n (i) as (select 1 union all select i + 1 from n where i < ${limit})
        insert into work_files (task_id, file, revision) select 1, i, i from n`);
      expect((await refused(bring(), "too_large")).message).toContain("250,000 rows");
      expect(await shop.dev.list()).toEqual(["T-1"]);
      // The task, its entry and its event are rows too.
      await clone.sql("delete from work_files where revision <= 3");
      expect((await bring()).own_ledger.brought).toBe(true);
    }),
  ],
  [
    "A ledger that `connect` brings",
    "512 MiB",
    "broughtLength",
    async (limit) => {
      const shop = await withTask();
      const { ledger } = await workspaceOf(shop);
      const store = (part) =>
        ledger.call("store_part", { attempt: "a", number: limit / PART_LENGTH }, { measured: { part } });
      await store("");
      await refusedWhole(shop, () => store("x"), /512 MiB/);
    },
  ],
  [
    "A [plan](plans.md)",
    "1 MiB",
    "planBytes",
    async (limit) => {
      const shop = await withTask();
      const plan = (size) => `${"- [ ] One\n\n".padEnd(size - 1, "word\n\n")}\n`;
      await refusedWhole(shop, () => importing(shop, plan(limit + 1)), /1 MiB/);
      expect((await importing(shop, plan(limit))).imported).toBe(1);
    },
  ],
  [
    "Tasks of a plan",
    "2,000",
    "planTasks",
    slow(async (limit) => {
      const shop = await withTask();
      const plan = (count) => many(count, (index) => `- [ ] Item ${index}\n`).join("");
      await refusedWhole(shop, () => importing(shop, plan(limit + 1)), /2000 tasks/);
      expect((await importing(shop, plan(limit))).imported).toBe(limit);
    }),
  ],
  [
    "Comments of an imported task",
    "10,000",
    "importComments",
    slow(
      onOutput(async (size) => {
        const shop = await withTask();
        const { problems } = await importing(
          shop,
          jsonLines([bead("x-1", { comments: many(size, (index) => ({ text: `Note ${index}` })) })]),
        );
        const [{ count }] = await shop.sql("select count(*) as count from entries where type = 'note'");
        return [count, problems.some(({ code }) => code === "over_limit")];
      }),
    ),
  ],
  [
    "Other fields of an imported task",
    "1,000",
    "workItems",
    onOutput(async (size) => {
      const shop = await withTask();
      const { problems } = await importing(shop, `id,title,${many(size)}\nx-1,T,${many(size)}\n`);
      return [
        (await shop.dev.show("T-2", { full: true })).origin.fields.length,
        problems.some(({ code }) => code === "over_limit"),
      ];
    }),
  ],
  [
    "Problems that an import lists",
    "10,000, with the total",
    "importProblems",
    slow(
      onOutput(
        async (size) => {
          const { problems, problems_total } = await importing(team(), sheet(size, "odd"), { dry_run: true });
          expect(problems_total).toBe(size);
          return [problems.length, problems_total > problems.length];
        },
        { far: 2 },
      ),
    ),
  ],
  [
    "A line of an export",
    "128 MiB",
    "exportLineLength",
    slow(async (limit) => {
      const { dev, box } = await withTask();
      await dev.call("export_ledger", { output: "tmp/all" });
      const [head, ...rest] = box.read("tmp/all").split("\n");
      const target = team();
      await target.dev.call("init", {});
      await refusedWhole(target, () => importing(target, `${head}\n${rest[0].padEnd(2 * limit)}\n`), /128 MiB/);
      expect((await importing(target, [head, rest[0].padEnd(limit), ...rest.slice(1)].join("\n"))).imported).toBe(1);
    }),
  ],
  [
    "An attestation",
    "16 MiB",
    "attestationBytes",
    slow(
      onInput(
        async ({ dev, box }, size) => {
          box.write("tmp/padded", box.read("tmp/signed").padEnd(size));
          const { signed } = await dev.call("verify_attestation", {
            file: "tmp/padded",
            key: "../.config/vouch/signing-key.pub",
          });
          return signed && size;
        },
        {
          named: /16 MiB/,
          far: 2,
          open: async () => {
            const shop = await withHeldTask();
            await shop.dev.done("T-1");
            shop.box.write("tmp/signed", "");
            await shop.dev.call("attest", { task: "T-1", output: "tmp/signed" });
            return shop;
          },
        },
      ),
    ),
  ],
];

export const SERVER = [
  [
    "The wait for a busy ledger",
    "1 minute",
    null,
    async (limit) => {
      const { dev, box } = await withTask();
      const holder = new Sqlite(box.path(".git/vouch/ledger.db")).exec("begin immediate");
      const waited = await onFakeClock(() => refused(dev.add("Second"), "ledger_busy"));
      holder.close();
      // The pauses are random, and the clock drops their fractions of a millisecond.
      expect(waited / limit).toBeCloseTo(1, 1);
      expect((await dev.add("Second")).id).toBe("T-2");
    },
  ],
  [
    "A request to a server",
    "32 MiB",
    "requestBytes",
    slow(async (limit) => {
      // That more is refused is tried in http/http.test.ts, with a body that says its length and one that does not.
      const { server, token, member } = await served();
      expect((await server.post(token, "create_task", '{"title":"Whole"}'.padEnd(limit))).json.title).toBe("Whole");
      const items = many(100, () => ({ kind: "fact", text: "\u0001".repeat(100_000) }));
      await expect(member.call("share_context", { items })).rejects.toMatchObject({
        code: "too_large",
        message: expect.stringContaining("32 MiB"),
      });
    }),
  ],
  [
    "The time to send a request",
    "2 minutes",
    null,
    async (minutes) => {
      // Node enforces it by a clock that a test cannot move, so this reads what the running server has told Node.
      const { server, token } = await served();
      const [taken] = await Promise.all([nextRequest(), server.post(token, "whoami")]);
      expect(taken.server.requestTimeout).toBe(minutes * 60_000);
    },
  ],
  [
    "The time for which a write whose reply is lost is sent again",
    "20 seconds",
    null,
    async (seconds) => {
      const { server, token, dev, box } = await served();
      const url = await proxyTo(server.url, (_, outgoing, pass) => pass(() => outgoing.destroy()));
      const cutOff = openVouch(box.with({ VOUCH_URL: url, VOUCH_TOKEN: token }));
      onTestFinished(cutOff.close);
      const waited = await onFakeClock(() =>
        refused(cutOff.call("create_task", { title: "Once" }), "ledger_unreachable"),
      );
      // It stops once its next pause, of up to a second and a half, would end after the limit.
      expect(waited).toBeGreaterThan(seconds * 1000 - 1500);
      expect(waited).toBeLessThanOrEqual(seconds * 1000);
      expect(await dev.list()).toEqual(["T-1", "T-2"]);
    },
  ],
  [
    "A server's connections to PostgreSQL",
    "13",
    null,
    onPostgres(async (limit) => {
      const shop = await withLargeExport(await postgresTeam());
      await shop.dev.add("First");
      const url = shop.box.env.VOUCH_URL;
      const server = await serve({ ...shop, box: shop.box.with({ VOUCH_URL: `${url}&application_name=server` }) });
      const token = await server.token("ann");
      const connections = async () =>
        (
          await shop.sql(
            "select pid from pg_stat_activity where datname = current_database() and application_name = 'server'",
          )
        ).length;
      await follow(server.url, token);
      // While this lock is held, each read and each export keeps its connection.
      const holder = new pg.Client({ connectionString: url, ssl: false });
      await holder.connect();
      await holder.query("begin; lock table vouch.labels");
      const exports = many(2, () => stalledExport({ server, token }));
      const reads = many(3 * limit, () => server.post(token, "read", { id: "T-1" }));
      await until(async () => (await connections()) >= limit);
      await holder.end();
      await Promise.all(exports);
      expect((await Promise.all(reads)).map(({ status }) => status)).toEqual(many(3 * limit, () => 200));
      expect(await connections()).toBe(limit);
    }),
  ],
  [
    "Requests of one token to one server",
    "100 a second, in bursts of 1,000, unless `--rate` says otherwise",
    "requestRate",
    slow(async (limit) => {
      const { server, token, pass } = await served();
      pass(1);
      const admitted = (count) => answered(server, token, count, 200);
      expect(await admitted(11 * limit)).toBe(10 * limit);
      pass(1 / 60);
      expect(await admitted(3 * limit)).toBe(limit);
    }),
  ],
  [
    "Open streams of one token",
    "32",
    "streams",
    async (limit) => {
      const { server, token } = await served();
      const statuses = [];
      await inTurn(limit + 1, async () => statuses.push((await follow(server.url, token)).status));
      expect(statuses).toEqual([...many(limit, () => 200), 429]);
      expect((await follow(server.url, await server.token("bob"))).status).toBe(200);
    },
  ],
  [
    "Wrong tokens from one address",
    "10 a second, in bursts of 100. Tokens that were used in the last ten minutes still pass",
    null,
    async (limit) => {
      const { server, token, pass } = await served();
      const unused = await server.token("bob");
      pass(10 - 1 / 30);
      expect(await answered(server, "guess", 11 * limit, 401)).toBe(10 * limit);
      pass(1 / 60);
      expect(await answered(server, "guess", 2 * limit, 401)).toBe(limit);
      expect([await answered(server, token, 1, 200), await answered(server, unused, 1, 429)]).toEqual([1, 1]);
    },
  ],
  [
    "A sign-in link",
    "15 minutes, and one use",
    "signInMinutes",
    async (minutes) => {
      const { server, pass } = await served();
      const newCode = async () => (await server.signInLink()).link.split("#sign-in=")[1];
      const signIn = async (token) =>
        (await send(`${server.url}/api/v1/session`, { body: { token }, headers: { origin: server.url } })).json;
      const [timely, late] = [await newCode(), await newCode()];
      pass(minutes - 1 / 60);
      expect((await signIn(timely)).name).toBe("dev");
      expect((await signIn(timely)).error.message).toContain("has been used");
      pass(1 / 60);
      expect((await signIn(late)).error.message).toContain("expired");
    },
  ],
  [
    "An idempotency key",
    "200 ASCII characters",
    null,
    async (limit) => {
      const { server, token, dev } = await served();
      const add = async (size) =>
        (await server.post(token, "create_task", { title: "Once" }, { "idempotency-key": text(size) })).json;
      expect((await add(10 * limit)).error).toMatchObject({
        message: expect.stringContaining(`${limit}`),
        hint: expect.stringMatching(/\w/),
      });
      expect([(await add(limit)).id, (await add(limit)).id, await dev.list()]).toEqual(["T-2", "T-2", ["T-1", "T-2"]]);
    },
  ],
  [
    "Exports that one server makes at once",
    "2",
    null,
    async (limit) => {
      // The server's host is called directly, since a socket's buffers would take all of so small an export.
      const { box, clock, token } = await served();
      const host = await openHost({ cwd: box.cwd, env: box.env, clock });
      onTestFinished(() => host.close());
      const start = () =>
        host
          .callInParts({ secret: token }, "export_rows", { input: {}, seat: SEAT }, () => {})
          .then(
            () => "made",
            ({ code }) => code,
          );
      expect(await Promise.all(many(10 * limit, start))).toEqual([
        ...many(limit, () => "made"),
        ...many(9 * limit, () => "rate_limited"),
      ]);
      expect(await start()).toBe("made");
    },
  ],
  [
    "The time that an export's reader may stall",
    "1 minute",
    null,
    async (limit) => {
      const shop = await served(() => withLargeExport(team()));
      const [{ socket }, response] = await Promise.all([nextRequest(), stalledExport(shop)]);
      // A test cannot move the clock of a socket's timeout, so this reads the timeout and then shortens it.
      expect(socket.timeout).toBe(limit);
      await once(socket.setTimeout(1), "close");
      await expect(response.toArray()).rejects.toThrow("aborted");
    },
  ],
];
