import { fileURLToPath, pathToFileURL } from "node:url";
import { everydayCommands } from "./everyday.mjs";
import { compare } from "./measure.mjs";
import { makeProject } from "./project.mjs";

export const TASKS = 10_000;
const FINISHED = 200;

/** Every third task comes after another and every fifth has a note. Some are done, each having changed a file. */
async function fill(project) {
  const { openVouch } = await import(new URL("lib/index.js", pathToFileURL(project.cli)));
  const vouch = openVouch({ cwd: project.cwd, env: project.env, as: "filler" });
  for (let id = 1; id <= TASKS; id++) {
    await vouch.call("create_task", {
      title: `Handle case ${id} of the pricing rules`,
      description: "What is wrong, how to see it, and what done means. ".repeat(6),
      priority: id % 5,
      labels: [`area-${id % 12}`],
      after: id % 3 === 0 ? [`T-${id - 1}`] : [],
    });
    if (id % 5 === 0) await vouch.call("add_task_note", { task: `T-${id}`, body: "Seen again in staging." });
  }
  for (let id = 2; id < 3 * FINISHED; id += 3) {
    await vouch.call("set_status", { task: `T-${id}`, status: "doing" });
    project.write(`src/case${id}.js`, `export const handled = ${id};\n`);
    await vouch.call("set_status", { task: `T-${id}`, status: "done", handoff_notes: "Handled." });
  }
  await vouch.close();
  return project;
}

/** `cli` is the build that fills it, and is then timed on it. */
export const newProjectWithTasks = (scratch, name, cli) => fill(makeProject(scratch, name, 50, cli));

let filled;

/** Made once, for each benchmark that needs it. */
export async function projectWithTasks(scratch) {
  filled ??= await newProjectWithTasks(scratch, "tasks");
  return filled;
}

export async function benchTasks(scratch) {
  const project = await projectWithTasks(scratch);
  const bare = [process.execPath, fileURLToPath(new URL("floor-row.cjs", import.meta.url))];
  const subjects = [
    project.subject("node -e 0", [process.execPath, "-e", "0"]),
    project.subject("a bare script that reads a row", bare),
    project.subject("a bare script that writes one", [...bare, "write"]),
    ...everydayCommands(project, { maxRatio: 1.75, maxMiB: 70 }),
  ];
  return compare(`${TASKS.toLocaleString("en")} tasks, SQLite`, subjects, scratch);
}
