import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, openSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { openVouch } from "../dist/lib/index.js";
import { postgresBinaries, postgresUrl, startPostgres } from "../scripts/postgres.mjs";
import { median, report, times } from "./measure.mjs";
import { CLI, makeProject } from "./project.mjs";

const [SERVERS, CLIENTS] = [2, 64];
const [ROUNDS, SECONDS] = [Number(process.env.BENCH_ROUNDS ?? 3), 10];
const TARGET = 0.2;

async function startServer({ cwd, env }, log) {
  const stdio = ["ignore", "pipe", openSync(log, "a")];
  const child = spawn(process.execPath, [CLI, "serve", "--port", "0", "--json"], { cwd, env, stdio });
  const [line] = await once(child.stdout, "data");
  return { child, ...JSON.parse(line) };
}

/** A client with a token and a connection of its own, whose every write has an idempotency key. */
function clientOf(url, token) {
  const agent = new Agent({ keepAlive: true });
  return (name, input) =>
    new Promise((resolve, reject) => {
      const headers = { authorization: `Bearer ${token}`, "idempotency-key": randomUUID() };
      const sent = request(`${url}/api/v1/operations/${name}`, { method: "POST", headers, agent }, (response) => {
        let text = "";
        response.on("data", (chunk) => (text += chunk));
        response.on("end", () => (response.statusCode === 200 ? resolve(JSON.parse(text)) : reject(new Error(text))));
      });
      sent.on("error", reject).end(JSON.stringify(input));
    });
}

const filing = (call) =>
  call("create_task", {
    title: "Handle a case of the pricing rules",
    description: "What is wrong, how to see it, and what done means. ".repeat(6),
    checks: [],
  });

/** What an agent writes for one task. */
async function wholeTask(call) {
  const { id: task } = await filing(call);
  await call("set_status", { task, status: "doing" });
  await call("add_task_note", { task, body: "Seen again in staging." });
  await call("set_status", { task, status: "done", handoff_notes: "Handled." });
}

async function writesPerSecond(clients, work) {
  const began = performance.now();
  let writes = 0;
  await Promise.all(
    clients.map(async (client) => {
      const counted = (...args) => client(...args).finally(() => writes++);
      while (performance.now() - began < SECONDS * 1000) await work(counted);
    }),
  );
  return (1000 * writes) / (performance.now() - began);
}

export async function benchServer(scratch) {
  const binaries = postgresBinaries();
  if (!binaries) throw new Error("This benchmark needs PostgreSQL's initdb and pgbench.");
  chmodSync(scratch, 0o755);
  const folder = join(scratch, "pg");
  const cluster = startPostgres(binaries, folder, "");
  const url = postgresUrl(folder, "postgres");
  const pgbench = (...args) => execFileSync(join(binaries, "pgbench"), [...args, url], { stdio: "pipe" }).toString();
  const transactions = (clients) => Number(/tps = ([\d.]+)/.exec(pgbench("-c", `${clients}`, "-T", `${SECONDS}`))[1]);
  const project = makeProject(scratch, "served", 0);
  project.env.VOUCH_URL = url;
  const [servers, clients] = [[], []];
  try {
    pgbench("-i");
    while (servers.length < SERVERS) servers.push(await startServer(project, join(scratch, "serve.log")));
    const owner = openVouch(project);
    while (clients.length < CLIENTS) {
      const { token } = await owner.call("create_token", { name: `client-${clients.length}` });
      clients.push(clientOf(servers[clients.length % SERVERS].url, token));
    }
    await owner.close();

    await writesPerSecond(clients, wholeTask);
    const subjects = [
      { name: "pgbench, 1 client", measure: () => transactions(1) },
      { name: `pgbench, ${CLIENTS} clients`, measure: () => transactions(CLIENTS) },
      { name: "filing tasks", measure: () => writesPerSecond(clients, filing), target: TARGET },
      {
        name: "filing, starting, noting and handing off",
        measure: () => writesPerSecond(clients, wholeTask),
        target: TARGET,
      },
    ];
    const samples = subjects.map(() => []);
    for (let round = 0; round < ROUNDS; round++)
      for (const [index, { measure }] of subjects.entries()) samples[index].push(await measure());

    const rates = samples.map(median);
    const floor = Math.max(rates[0], rates[1]);
    console.log(`\nWrites a second by ${CLIENTS} clients through ${SERVERS} servers, against pgbench's better rate`);
    return subjects
      .map(({ name, target }, index) => {
        const ratio = rates[index] / floor;
        return report(name, [rates[index].toFixed(0), times(ratio)], target && `${target}× or more`, !(ratio < target));
      })
      .every(Boolean);
  } finally {
    await Promise.all(servers.map(({ child }) => child.kill() && once(child, "close")));
    cluster.stop();
  }
}
