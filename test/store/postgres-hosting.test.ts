// PostgreSQL as hosts set it up: with TLS, behind a pooler, and with limits of their own.

import { spawn } from "node:child_process";
import { chmodSync, chownSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import which from "which";
import { postgresBinaries, postgresUrl, startPostgres } from "../../scripts/postgres.mjs";
import { PROJECT, sandbox, until } from "../support/sandbox.ts";
import { follow, freePort, serve } from "../support/server.ts";
import { newDatabase, ON_POSTGRES, queryPostgres, refused, team } from "../support/team.ts";

const NOBODY = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : undefined;

function openFolder() {
  const folder = mkdtempSync(join(inject("scratch"), "hosted-"));
  chmodSync(folder, 0o777);
  return folder;
}

describe("sslmode means what it does to psql", ON_POSTGRES, () => {
  const ports = {};
  const stops = [];
  let folder = "";

  beforeAll(async () => {
    folder = openFolder();
    for (const name of ["server", "other"])
      sandbox({}, { git: false }).sh(
        `openssl req -x509 -nodes -subj /CN=localhost -keyout ${folder}/${name}.key -out ${folder}/${name}.crt`,
      );
    if (NOBODY) chownSync(`${folder}/server.key`, NOBODY.uid, NOBODY.gid);
    const tls = `-c ssl=on -c ssl_cert_file=${folder}/server.crt -c ssl_key_file=${folder}/server.key`;
    writeFileSync(`${folder}/hba`, "hostssl all all 127.0.0.1/32 trust\n");
    for (const [name, settings] of Object.entries({ plain: "", encrypted: `${tls} -c hba_file=${folder}/hba` })) {
      ports[name] = await freePort();
      const listening = `-c fsync=off -c listen_addresses=127.0.0.1 -p ${ports[name]} ${settings}`;
      stops.push(startPostgres(postgresBinaries(), join(folder, name), listening).stop);
    }
  });
  afterAll(() => {
    for (const stop of stops) stop();
  });

  test.each([
    ["plain", "127.0.0.1", "", true],
    ["plain", "127.0.0.1", "sslmode=require", false],
    ["encrypted", "127.0.0.1", "", true],
    ["encrypted", "127.0.0.1", "sslmode=allow", true],
    ["encrypted", "127.0.0.1", "sslmode=disable", false],
    ["encrypted", "127.0.0.1", "sslmode=require", true],
    ["encrypted", "127.0.0.1", "sslmode=require&sslrootcert=other", false],
    ["encrypted", "127.0.0.1", "sslmode=require&sslrootcert=absent", true],
    ["encrypted", "127.0.0.1", "sslmode=verify-ca", false],
    ["encrypted", "127.0.0.1", "sslmode=verify-ca&sslrootcert=server", true],
    ["encrypted", "127.0.0.1", "sslmode=verify-full&sslrootcert=server", false],
    ["encrypted", "localhost", "sslmode=verify-full&sslrootcert=server", true],
    ["encrypted", "localhost", "sslmode=verify-full", false],
    ["encrypted", "localhost", "sslmode=requir", false],
  ])("on a %s server at %s, with %j", (server, host, query, connects) => {
    const url = `postgres://vouch@${host}:${ports[server]}/postgres?${query.replace(/(?<=cert=)\w+/, `${folder}/$&.crt`)}`;
    const box = sandbox(PROJECT, { env: { VOUCH_URL: url } });
    const psql = box.exec([join(postgresBinaries(), "psql"), url, "-c", "select"]);
    const { status, stderr } = box.built.run("list");
    expect([psql.status === 0, status === 0], stderr).toEqual([connects, connects]);
    expect(stderr).toMatch(connects ? /^$/ : /^error: .*(SSL|ssl|certificate|encryption).*\nhint: .*\n$/);
  });
});

const pooler = which.sync("pgbouncer", { path: `${process.env.PATH}:/usr/sbin`, nothrow: true });

test("a server works behind a pooler in transaction mode", {
  ...ON_POSTGRES,
  skip: !pooler && !process.env.CI,
}, async () => {
  const [, database] = /\/(\w+)\?/.exec(await newDatabase());
  const [file, port] = [join(openFolder(), "pooler.ini"), await freePort()];
  const settings = `listen_addr=127.0.0.1\nlisten_port=${port}\nunix_socket_dir=\nauth_type=any\npool_mode=transaction`;
  const target = `host=${inject("postgresSocket")} user=vouch dbname=${database} pool_size=3`;
  writeFileSync(file, `[databases]\npooled = ${target}\n[pgbouncer]\n${settings}\n`);
  const child = spawn(pooler, [file], { stdio: "ignore", ...NOBODY });
  onTestFinished(() => child.kill("SIGKILL"));
  const ledger = team(PROJECT, `postgres://vouch@127.0.0.1:${port}/pooled`);
  await until(() => ledger.dev.list().then(Boolean, () => false));

  const server = await serve(ledger);
  const token = await server.token("agent-1");
  const [agent, stream] = [server.overHttp(token), await follow(server.url, token)];
  await Promise.all(Array.from({ length: 20 }, (_, index) => (index % 2 ? agent.add("A task") : agent.list())));
  await ledger.dev.say("From another process.");
  await until(() => JSON.stringify(stream.events).includes("msg:1"));
  expect(await agent.list()).toHaveLength(10);
});

test("a statement that outlasts the database's time limit is named as such", ON_POSTGRES, async () => {
  const url = await newDatabase();
  const [direct, limited] = [url, `${url}&statement_timeout=500`].map((address) => team(PROJECT, address));
  await direct.dev.add("A task");
  const holding = direct.sql("begin; lock table tasks; select pg_sleep(3); commit");
  await until(async () => (await direct.sql("select from pg_stat_activity where wait_event = 'PgSleep'")).length > 0);
  expect((await refused(limited.dev.list(), "ledger_busy")).message).toContain("statement timeout");
  await holding;
});

test("a database whose encoding cannot hold a text says so", ON_POSTGRES, async () => {
  const socket = inject("postgresSocket");
  await queryPostgres(postgresUrl(socket, "postgres"), "create database latin encoding 'LATIN1' template template0");
  const { dev } = team(PROJECT, postgresUrl(socket, "latin"));
  await dev.add("Café");
  expect((await refused(dev.add("カフェ"), "invalid_config")).message).toMatch(/encoding.*LATIN1/);
});
