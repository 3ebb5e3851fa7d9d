import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { postgresBinaries, postgresUrl, startPostgres } from "../../scripts/postgres.mjs";
import { openVouch } from "../../src/index.ts";
import { balance } from "../support/balancer.ts";
import { sandbox, until } from "../support/sandbox.ts";
import { follow, serveFrom } from "../support/server.ts";
import { ON_POSTGRES, queryPostgres } from "../support/team.ts";

const [CLIENTS, WRITES] = [64, 10];

test(
  "with two servers and 64 clients, a killed server and a crashed database lose and double no write and no event",
  ON_POSTGRES,
  async () => {
    const folder = join(inject("scratch"), "pg-faults");
    const cluster = startPostgres(postgresBinaries(), folder);
    onTestFinished(cluster.stop);
    const database = postgresUrl(folder, "postgres");
    const home = sandbox({}, { git: false, env: { VOUCH_URL: database } });
    const owner = openVouch(home);
    const tokens = [];
    while (tokens.length <= CLIENTS)
      tokens.push((await owner.call("create_token", { name: `client-${tokens.length}` })).token);
    await owner.close();
    const servers = [await serveFrom(home), await serveFrom(home)];
    const url = await balance(servers.map((server) => server.url));

    // As a browser does, the watcher reconnects with the last id that it got.
    const [seen, watcher] = [[], tokens.pop()];
    let [stream, isWatching] = [await follow(servers[0].url, watcher), true];
    const watching = (async () => {
      for (let position = "0"; isWatching; ) {
        await stream.ended;
        seen.push(...stream.events.splice(0));
        position = stream.position ?? position;
        if (isWatching) stream = await follow(url, watcher, { "last-event-id": position }).catch(() => stream);
      }
    })();

    const acknowledged = new Map();
    const writing = Promise.allSettled(
      tokens.map(async (token, client) => {
        const vouch = openVouch(home.with({ VOUCH_URL: url, VOUCH_TOKEN: token }));
        for (let write = 0; write < WRITES; write++) {
          const title = `Write ${write} of client ${client}`;
          acknowledged.set(title, (await vouch.call("create_task", { title })).id);
        }
      }),
    );
    const all = CLIENTS * WRITES;
    await until(() => acknowledged.size >= all / 4);
    servers[0].child.kill("SIGKILL");
    await until(() => acknowledged.size >= all / 2);
    cluster.stop();
    await until(() => servers[1].output.stderr.includes('"code":"ledger_unreachable"'));
    const atCrash = acknowledged.size;
    cluster.start();
    expect((await writing).flatMap(({ reason }) => reason ?? [])).toEqual([]);
    expect(atCrash).toBeLessThan(all);

    const stored = await queryPostgres(database, "select id, title from tasks order by id");
    expect(new Map(stored.map(({ id, title }) => [title, `T-${id}`]))).toEqual(acknowledged);
    expect(stored).toHaveLength(all);
    await until(() => seen.length + stream.events.length >= all);
    isWatching = false;
    stream.close();
    await watching;
    expect(seen.map(({ type, task }) => `${type} ${task}`)).toEqual(stored.map(({ id }) => `created T-${id}`));
  },
);
