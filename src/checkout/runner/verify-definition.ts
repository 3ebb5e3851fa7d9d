import { VouchError } from "../../core/errors/errors.ts";
import type { InputOf } from "../../core/operation/operation.ts";
import { describeStopped, type StoppedTask } from "../../core/task/stopped-tasks.ts";
import type { LedgerOperations } from "../../ledger/operations.ts";
import { requireRunnable } from "../../system/process/process.ts";
import { declaredJob } from "../project/check-job.ts";
import { checkNamed, loadProject } from "../project/project.ts";
import { PROJECT_FILE, requireRepository } from "../repository/repository.ts";
import { noteDefinitions } from "../sessions/definition-records.ts";
import { scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { RunSession } from "./run-session.ts";

/** Runs a definition's checks, outside any task, and marks it as verified if they pass. */
export async function verifyDefinition(workspace: Workspace, input: InputOf<LedgerOperations["verify_definition"]>) {
  if (input.dry_run) return workspace.ledger.call("verify_definition", input);
  const { note, version, checks, stops } = await workspace.ledger.call("definition_suite", { id: input.id });
  if (stops.length > 0) await warnOfStops(workspace, note, stops);
  const passed: string[] = [];
  for (const check of checks)
    if (await passes({ ...workspace, env: { ...workspace.env, VOUCH_DEFINITION: note } }, check)) passed.push(check);
  noteDefinitions(workspace);
  return workspace.ledger.call("verify_definition", { ...input, id: note }, { measured: { version, passed } });
}

/** A person who can be asked decides. A script is told, and goes on. */
async function warnOfStops({ ask, onProgress }: Workspace, note: string, stops: StoppedTask[]): Promise<void> {
  const message = `${note} will stop these running tasks, until you move them to it: ${describeStopped(stops)}.`;
  if (!ask) onProgress?.({ type: "worked", message });
  else if (!(await ask(`${message} Verify it?`)))
    throw new VouchError("interrupted", `${note} was not verified.`, "Verify it once those tasks are handed off.");
}

async function passes(workspace: Workspace, name: string): Promise<boolean> {
  const repository = requireRepository(workspace.checkout);
  const project = loadProject(repository.root);
  const [job] = declaredJob(workspace, repository.root, checkNamed(project, name));
  if (!job) {
    const message = `The definition answers to the check "${name}", for which ${PROJECT_FILE} has no command.`;
    throw new VouchError("invalid_config", message, `Declare it under [checks.${name}].`);
  }
  requireRunnable(job.command, name);
  const session = new RunSession(workspace, null, await scanCheckout(repository, workspace.env, false, project));
  await session.run(job, false);
  const run = session.runs.get(name);
  return run?.outcome === "passed" && run.concerns.length === 0;
}
