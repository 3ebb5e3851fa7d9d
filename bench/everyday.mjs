// The four commands that agents call most, and a ledger of any size to time them on.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { FORMATS, writeBacklog } from "./backlog.mjs";
import { makeProject } from "./project.mjs";

/** It is in the title and the text of one task. */
export const WORD = "7777";

export function everydayCommands(project, target = {}) {
  const command = (args, prints) => project.vouchSubject(`vouch ${args[0]}`, args, { job: args[0], prints, ...target });
  return [
    command(["add", "One more thing"], /One more thing/),
    command(["show", "T-5001"], /case 5001 of/),
    command(["ready"], /Handle case/),
    command(["search", WORD], /Handle case/),
  ];
}

export function importedProject(scratch, name, tasks, env = {}) {
  const project = makeProject(scratch, name, 50);
  Object.assign(project.env, env);
  const path = join(scratch, `${name}.jsonl`);
  writeBacklog(path, FORMATS.Beads, tasks);
  project.vouch("import", path);
  rmSync(path);
  return project;
}
