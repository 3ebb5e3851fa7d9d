/** @module-tag slow */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { editing, NOTE, planOf, START } from "../doc-review/editing.ts";
import { CLI, PROJECT_ROOT, started } from "../support/sandbox.ts";
import { amount, dice } from "../support/soak.ts";
import { onBothDatabases, team } from "../support/team.ts";

const LONG = { timeout: 3_600_000 };

/** Runs in a process group of its own, so that a kill takes git and the check along, as the end of a container would. */
function launch({ cwd, env }, args) {
  const child = spawn(process.execPath, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  let stdout = "";
  child.stdout.on("data", (chunk) => (stdout += chunk));
  const ended = once(child, "close").then(([, signal]) => ({ stdout, isKilled: signal === "SIGKILL" }));
  const kill = () => child.exitCode === null && process.kill(-child.pid, "SIGKILL");
  return { child, ended, kill };
}

/**
 * Kills a command `kills` times, each at a random moment of the time that it takes once Node has started. `prepare` returns
 * its arguments, and `check` is given the reply, if one was printed.
 */
async function killRepeatedly(box, kills, prepare, check) {
  const { below } = dice();
  async function attempt(args, delay) {
    const began = performance.now();
    const { ended, kill } = launch(box, args);
    const timer = delay === undefined ? undefined : setTimeout(kill, delay);
    return { ...(await ended.finally(() => clearTimeout(timer))), took: performance.now() - began };
  }
  const { took: idle } = await attempt(["-e", "0"]);
  for (let [killed, span] = [0, undefined]; killed < kills; ) {
    const line = [CLI, ...(await prepare()), "--json"];
    const { stdout, isKilled, took } = await attempt(line, span && idle + (below(1000) / 1000) * (span - idle));
    if (isKilled) killed++;
    else span = took;
    // Otherwise one quick run would keep every later kill from the command's end.
    span *= 1.02;
    const reply = stdout.endsWith("\n") ? JSON.parse(stdout) : undefined;
    expect(reply?.error).toBeUndefined();
    await check(reply);
  }
}

const WRITER = `
  import { openVouch } from "${pathToFileURL(`${PROJECT_ROOT}/dist/lib/index.js`)}";
  const vouch = openVouch({ as: "writer" });
  for (;;) {
    const { id } = await vouch.call("create_task", { title: "Whole", labels: ["a", "b"], after: ["T-1"], assignee: "dev" });
    console.log(id);
    console.log((await vouch.call("add_task_note", { task: id, body: "Remark" })).id);
  }`;

onBothDatabases("kill -9", (makeTeam) => {
  test("during writes loses none that was acknowledged, and leaves none half done", LONG, async () => {
    const { box, dev, sql } = await makeTeam();
    const { below } = dice();
    const count = async (rows) => Number((await sql(`select count(*) as total from ${rows}`))[0].total);
    await dev.add("First");
    for (let kills = amount(1, 50); kills > 0; kills--) {
      const writers = [1, 2, 3].map(() => launch(box, ["--input-type=module", "-e", WRITER]));
      await Promise.all(writers.map(({ child }) => once(child.stdout, "data")));
      for (const { kill } of writers) await sleep(below(30)).then(kill);
      for (const { ended } of writers) {
        const { stdout, isKilled } = await ended;
        expect(isKilled).toBe(true);
        for (const id of stdout.trim().split("\n").slice(-2)) expect((await dev.show(id)).id).toBe(id);
      }
      await dev.note("The next command", { task: "T-1" });
      const tasks = await count("tasks where id > 1");
      expect({
        labels: (await count("labels")) / 2,
        dependencies: await count("dependencies"),
        waiting: await count("tasks where waiting = 1"),
        events: await count("events where type = 'created' and task_id > 1"),
        told: await count("inbox where code = 'ASSIGNED'"),
        indexed: (await dev.call("search", { q: "whole" })).total,
      }).toEqual({ labels: tasks, dependencies: tasks, waiting: tasks, events: tasks, told: tasks, indexed: tasks });
      expect((await dev.call("search", { q: "remark" })).total).toBe(
        await count("entries where type = 'note' and task_id > 1"),
      );
    }
  });

  test("during an import leaves all of it or none", LONG, async () => {
    const { box, dev } = await makeTeam();
    const total = async () => (await dev.call("list_tasks", { all: true, limit: 1 })).total;
    let [batch, before] = [0, 0];
    await killRepeatedly(
      box,
      amount(3, 75),
      () => {
        const rows = Array.from({ length: 200 }, (_, row) => `B${batch}-${row},Row ${row} of ${batch},x`);
        box.write(`../${batch}.csv`, `id,title,labels\n${rows.join("\n")}\n`);
        return ["import", `../${batch}.csv`];
      },
      async (reply) => {
        const added = (await total()) - before;
        expect(reply ? [200] : [0, 200]).toContain(added);
        if (added > 0) [batch, before] = [batch + 1, before + added];
        expect((await dev.call("search", { q: "row label:x", limit: 1 })).total).toBe(before);
      },
    );
  });

  test("during a migration leaves a ledger that the next command finishes", LONG, async () => {
    const { box, sql } = await makeTeam();
    await killRepeatedly(
      box,
      amount(3, 75),
      async () => {
        if (box.env.VOUCH_URL) await sql("drop schema if exists vouch cascade");
        rmSync(box.path(".git/vouch"), { recursive: true, force: true });
        return ["add", "First"];
      },
      async (reply) => expect(reply ? ["T-2"] : ["T-1", "T-2"]).toContain((await box.json("add", "Next")).id),
    );
  });
});

const UPGRADER = `
  const [{ openStore }, { MIGRATIONS }] = await Promise.all(
    ["store", "migrations"].map((name) => import(\`${pathToFileURL(`${PROJECT_ROOT}/dist/modules/store`)}/\${name}.js\`)));
  const upgrade = ["update tasks set title = title || '!'", "create table added (id integer)", "update tasks set priority = 0"];
  const store = await openStore({ file: ".git/vouch/ledger.db" }, { migrations: [...MIGRATIONS, upgrade] });
  console.log("ready");
  await store.transaction("read", async () => {});
  await store.close();`;

test("kill -9 during an upgrade leaves the old ledger, or the new one and a whole backup", LONG, async () => {
  const { box, sql } = team();
  const { below } = dice();
  box.write("../old.csv", `title\n${"Old\n".repeat(300)}`);
  await box.vouch("import", "../old.csv");
  box.sh("cp -r .git/vouch ../old");
  const STATE = "select distinct version, title, priority from ledger_format, tasks";
  const [old] = await sql(STATE);
  const upgraded = { version: old.version + 1, title: "Old!", priority: 0 };
  async function upgrade(delay) {
    const { child, ended, kill } = launch(box, ["--input-type=module", "-e", UPGRADER]);
    await once(child.stdout, "data");
    const [began, timer] = [performance.now(), delay === undefined ? undefined : setTimeout(kill, delay)];
    return { ...(await ended.finally(() => clearTimeout(timer))), took: performance.now() - began };
  }
  const { took } = await upgrade();
  for (let kills = amount(2, 50); kills > 0; ) {
    box.sh("rm -r .git/vouch && cp -r ../old .git/vouch");
    if ((await upgrade((below(1000) / 1000) * took)).isKilled) kills--;
    expect([[old], [upgraded]]).toContainEqual(await sql(STATE));
    await upgrade();
    expect(await sql(STATE)).toEqual([upgraded]);
    box.sh(`cp .git/vouch/backups/format-${old.version}.db .git/vouch/ledger.db`);
    expect(await sql(STATE)).toEqual([old]);
  }
});

test("kill -9 during a start, run or handoff proves nothing that was not run, and the work goes on", LONG, async () => {
  const { box, dev } = team();
  const steps = [["start"], ["run", "--task"], ["done", "-m", "Did it"]];
  let [round, id, step] = [0];
  await killRepeatedly(
    box,
    amount(6, 250),
    async () => {
      step = round++ % steps.length;
      if (step === 0) ({ id } = await dev.add("Task"));
      if (step < 2) box.write("src/price.js", `export const price = ${round};\n`);
      return [...steps[step], id];
    },
    async (reply) => {
      const task = await dev.show(id);
      if (step === 0) {
        expect(reply ? ["doing dev"] : ["doing dev", "todo null"]).toContain(`${task.status} ${task.holder}`);
        await dev.start(id);
      } else if (step === 1) {
        const [{ run }] = task.requirements;
        const outcome = run && (await dev.show(run.id)).result?.outcome;
        expect(task.verdict).toBe(reply || outcome === "passed" ? "verified" : "unverified");
        expect((await dev.run({ task: id })).verdict).toBe("verified");
      } else {
        expect(reply ? ["done"] : ["done", "doing"]).toContain(task.status);
        const { verdict, code } = (task.status === "done" ? task : await dev.done(id)).handoff;
        const kept = box.sh(`git --git-dir=.git/vouch/content show ${code.commit}:src/price.js`);
        expect([verdict, kept]).toEqual(["verified", box.read("src/price.js")]);
      }
    },
  );
});

test(
  "kill -9 during a publication leaves the old text or the approved one, and a repeat finishes it",
  LONG,
  async () => {
    const { box, revise, approve } = await editing();
    const plan = planOf("readability-and-flow");
    await approve(await revise(plan));
    cpSync(box.path(".vouch"), box.path("../approved"), { recursive: true });
    const approved = START.replace("user-verified: true\n", "").replace("Waiting is", "To wait is");
    await killRepeatedly(
      box,
      amount(3, 150),
      () => {
        rmSync(box.path(".vouch"), { recursive: true });
        cpSync(box.path("../approved"), box.path(".vouch"), { recursive: true });
        box.write(NOTE, START);
        return ["review", "run", "revise", NOTE, "--plan", "../plan.yaml"];
      },
      async (reply) => {
        expect(reply ? [approved] : [START, approved]).toContain(box.read(NOTE));
        if (box.read(NOTE) === START) expect((await revise(plan)).status).toBe("published");
        expect([box.read(NOTE), box.sh("git status --porcelain")]).toEqual([approved, ` M ${NOTE}\n`]);
      },
    );
  },
);

test("a lock that a killed git left in the kept content stops no handoff", async () => {
  const box = await started();
  box.write("src/price.js", "export const price = 2;\n");
  await box.vouch("run");
  box.write(`.git/vouch/content/refs/snapshots/${(await box.json("show", "run:1")).inputs.source}.lock`, "");
  expect(await box.json("done", "-m", "Did it")).toMatchObject({ verdict: "verified" });
});
