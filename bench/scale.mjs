// Whether the everyday commands notice a ledger that is ten times as large, on each database.
import { chmodSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import pg from "pg";
import { openVouch } from "../dist/lib/index.js";
import { postgresBinaries, postgresUrl, startPostgres } from "../scripts/postgres.mjs";
import { everydayCommands, importedProject, WORD } from "./everyday.mjs";
import { compare, report } from "./measure.mjs";
import { plansOf } from "./plans.mjs";

const [FEW, MANY] = [10_000, 100_000];
const EVENTS_A_TASK = 10;
const MAX_RATIO = 1.25;

/** Edits spread over all tasks. They go in by SQL, since a million real ones take an hour. */
const addHistory = (tasks) => `insert into events (id, task_id, actor, type, data, at)
  with recursive numbers (n) as (
    select max(id) + 1 from events union all select n + 1 from numbers where n < ${tasks * EVENTS_A_TASK})
  select n, n % ${tasks} + 1, actor, type, data, at from numbers, (select * from events order by id desc limit 1) as edit`;

async function query(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

async function ledgerOf(scratch, tasks, socket) {
  const name = `scale_${socket ? "postgres" : "sqlite"}_${tasks}`;
  const url = socket && postgresUrl(socket, name);
  if (url) await query(postgresUrl(socket, "postgres"), `create database ${name}`);
  const project = importedProject(scratch, name, tasks, url ? { VOUCH_URL: url } : {});
  project.vouch("edit", "T-1", "--priority", "3");
  const file = join(project.cwd, ".git/vouch/ledger.db");
  if (!url) new Database(file).exec(addHistory(tasks)).close();
  // Autovacuum would do the second by itself, in the middle of the timing.
  else for (const sql of [addHistory(tasks), "vacuum analyze", "checkpoint"]) await query(url, sql);
  return { ...project, file, url };
}

async function checkPlans(project) {
  const plans = await plansOf(project, async () => {
    const vouch = openVouch(project);
    await vouch.call("create_task", { title: "One more thing" });
    await vouch.call("read", { id: "T-5001" });
    await vouch.call("ready_tasks", {});
    await vouch.call("search", { q: WORD });
    await vouch.close();
  });
  const scanning = plans.filter(({ scans }) => scans.length > 0);
  for (const { sql, scans } of scanning) console.log(`    ${sql}\n    ${scans.join("\n    ")}`);
  const figure = `${scanning.length} of ${plans.length}`;
  return report("queries that read much of a table", [figure], "0", plans.length > 0 && scanning.length === 0);
}

async function benchDatabase(scratch, name, socket) {
  const [small, large] = [await ledgerOf(scratch, FEW, socket), await ledgerOf(scratch, MANY, socket)];
  const sized = (subject, tasks) => ({ ...subject, name: `${subject.name}, ${tasks.toLocaleString("en")} tasks` });
  const atMany = everydayCommands(large, { maxRatio: MAX_RATIO });
  const subjects = everydayCommands(small).flatMap((subject, index) => {
    const against = sized(subject, FEW);
    return [against, { ...sized(atMany[index], MANY), against }];
  });
  const floor = small.subject("node -e 0", [process.execPath, "-e", "0"]);
  const title = `${name}, with ${EVENTS_A_TASK} events for each task. A larger ledger's ratio is to the row above`;
  return [compare(title, [floor, ...subjects], scratch), await checkPlans(large)].every(Boolean);
}

export async function benchScale(scratch) {
  const binaries = postgresBinaries();
  if (!binaries) throw new Error("This benchmark needs PostgreSQL's initdb.");
  chmodSync(scratch, 0o755);
  const onSqlite = await benchDatabase(scratch, "SQLite");
  const socket = join(scratch, "scale-pg");
  const cluster = startPostgres(binaries, socket, "");
  return (await benchDatabase(scratch, "PostgreSQL", socket).finally(cluster.stop)) && onSqlite;
}
