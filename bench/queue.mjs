// The review queue in a ledger where every task has been handed off.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { timeBoard } from "./board.mjs";
import { compare } from "./measure.mjs";
import { makeProject } from "./project.mjs";
import { TASKS } from "./tasks.mjs";

/** Of each ten handoffs, four are sound, and two each are unverified, need review, and have a caution. */
async function fill(project) {
  project.vouch("init");
  const { openLedger } = await import(new URL("modules/ledger/ledger.js", pathToFileURL(project.cli)));
  const location = { file: join(project.cwd, ".git", "vouch", "ledger.db") };
  const ledger = await openLedger({ location, clock: Date.now, person: async () => "bench" });
  const seat = { harness: null, session: null, subagent: null, space: null, machine: null, worktree: null };
  const [person, agent] = [
    ledger.as({ kind: "person", name: "filer", ...seat }),
    ledger.as({ kind: "agent", name: "builder", ...seat }),
  ];
  for (let id = 1; id <= TASKS; id++) {
    const [task, sort] = [`T-${id}`, id % 5];
    const criteria = sort === 0 ? [] : ["It reads well"];
    const description = "What is wrong, how to see it, and what done means. ".repeat(6);
    await person.call("create_task", {
      title: `Write page ${id}`,
      description,
      priority: id % 4,
      checks: [],
      criteria,
    });
    await agent.call("set_status", { task, status: "doing" });
    if (sort > 1) await person.call("approve_work", { task });
    const trail = sort === 2 ? { remaining: ["The index"] } : undefined;
    await agent.call("set_status", { task, status: "done", handoff_notes: "Written.", trail });
  }
  await ledger.close();
  return project;
}

export const projectWithHandoffs = (scratch) => fill(makeProject(scratch, "handoffs", 1));

export async function benchQueue(scratch) {
  const project = await projectWithHandoffs(scratch);
  const waiting = new RegExp(`${0.6 * TASKS} handoffs wait`);
  const subjects = [
    project.subject("node -e 0", [process.execPath, "-e", "0"]),
    project.vouchSubject("vouch catch-up", ["catch-up"], { prints: waiting }),
    project.vouchSubject("the same for an agent", ["catch-up", "--as", "tester"], { prints: waiting }),
    project.vouchSubject("vouch search has:cautions", ["search", "has:cautions"], { prints: /Write page/ }),
  ];
  const isMet = compare(`${TASKS.toLocaleString("en")} handoffs, 60% of them in the queue, SQLite`, subjects, scratch);
  await timeBoard(project, {
    operations: ["needs_me", "review_queue"],
    pages: { "/": ".review-queue .need", "/tasks/T-5001": ".decision-bar a" },
  });
  return isMet;
}
