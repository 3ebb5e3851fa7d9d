import { randomUUID } from "node:crypto";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { describe, expect, inject, onTestFinished } from "vitest";
import { postgresUrl } from "../../scripts/postgres.mjs";
import { openVouch, VouchError } from "../../src/index.ts";
import { writeEmptyLedger } from "./empty-ledger.ts";
import { PROJECT, sandbox } from "./sandbox.ts";

const socket = inject("postgresSocket");

export async function queryPostgres(url, sql) {
  const client = new pg.Client({ connectionString: url, options: "-c search_path=vouch", ssl: false });
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

function querySqlite(file, sql) {
  const db = new Sqlite(file);
  try {
    const statement = db.prepare(sql);
    return statement.reader ? statement.all() : statement.run();
  } finally {
    db.close();
  }
}

/** The options of a test that needs PostgreSQL. */
export const ON_POSTGRES = { tags: "slow", skip: !socket };

/** The URL of an empty database. */
export async function newDatabase() {
  const database = `test_${randomUUID().replaceAll("-", "")}`;
  await queryPostgres(postgresUrl(socket, "postgres"), `create database ${database}`);
  return postgresUrl(socket, database);
}

export const postgresTeam = async (files) => team(files, await newDatabase());

/** Declares the same tests for both databases. `body` gets the function that makes a team on a new ledger. */
export function onBothDatabases(title, body) {
  describe(`${title}, on SQLite`, () => body((files) => team(files)));
  describe(`${title}, on PostgreSQL`, ON_POSTGRES, () => body(postgresTeam));
}

/** A person and three agents who share a ledger, a checkout and a clock that moves only when told. */
export function team(files = PROJECT, url) {
  const box = sandbox(files, { env: url ? { VOUCH_URL: url } : {} });
  const ledgerFile = box.path(".git/vouch/ledger.db");
  if (!url && box.has("vouch.toml")) writeEmptyLedger(ledgerFile);
  let now = Date.UTC(2026, 0, 1);

  const clock = () => now;

  function member(options, place = box) {
    const vouch = openVouch({ cwd: place.cwd, env: place.env, clock, ...options });
    onTestFinished(() => vouch.close());
    return memberOn(vouch);
  }

  return {
    box,
    clock,
    member,
    dev: member({}),
    one: member({ as: "agent-1" }),
    two: member({ as: "agent-2" }),
    three: member({ as: "agent-3" }),
    pass: (minutes) => {
      now += minutes * 60_000;
    },
    sql: async (text) => (url ? queryPostgres(url, text) : querySqlite(ledgerFile, text)),
  };
}

/** Shorthands for the calls of one member, however they travel. */
export function memberOn(vouch) {
  const move = (status, task, more) => vouch.call("set_status", { task, status, ...more });
  return {
    call: vouch.call,
    add: (title, more) => vouch.call("create_task", { title, ...more }),
    edit: (task, changes) => vouch.call("update_task", { task, ...changes }),
    start: (task, reason) => move("doing", task, { reason }),
    move: (task, status, reason) => move(status, task, { reason }),
    done: (task, more) => move("done", task, { handoff_notes: "Did it.", ...more }),
    run: (input = {}) => vouch.call("run_checks", input),
    status: (task, more) => vouch.call("task_status", { task, ...more }),
    show: (id, more) => vouch.call("read", { id, ...more }),
    set: (key, value) => vouch.call("set_config", { key, value }),
    ready: async (input = {}) => (await vouch.call("ready_tasks", input)).items.map(({ id }) => id),
    list: async (input = {}) => (await vouch.call("list_tasks", input)).items.map(({ id }) => id),
    note: (body, more) => vouch.call("add_task_note", { body, ...more }),
    say: (text, more) => vouch.call("send_message", { body: text, ...more }),
    find: async (q, more) => (await vouch.call("search", { q, output: "ids", ...more })).items,
    /** What waits, as "CODE id". */
    waiting: async (input = {}) => (await vouch.call("catch_up", input)).items.map(({ code, id }) => `${code} ${id}`),
    news: async () => (await vouch.call("get_config", {})).notices.map(({ message }) => message),
  };
}

/** Awaits a call that must be refused with this code, and returns the error. */
export async function refused(call, code) {
  const error = await call.then(
    (reply) => reply,
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(VouchError);
  expect(error).toMatchObject({ code, hint: expect.stringMatching(/\w/) });
  return error;
}

export const codesOf = ({ notices }) => notices.map(({ code }) => code);

/** Every item of a list, by following its cursors. `between` runs before each further page. */
export async function allPages(member, operation, input, between = () => {}) {
  const pages = [await member.call(operation, input)];
  while (!pages.at(-1).complete) {
    await between();
    pages.push(await member.call(operation, { cursor: pages.at(-1).cursor }));
  }
  return { items: pages.flatMap(({ items }) => items), totals: pages.map(({ total }) => total) };
}
