import { resolve } from "node:path";
import { join } from "shlex";
import { VouchError } from "../../core/errors/errors.ts";
import { commandOfSupplied, isSuppliedCheck, WORK_CHECK } from "../../core/task/task.ts";
import type { ProofPlan } from "../../ledger/proof/proof-plan.ts";
import { didYouMean, quoted, unique } from "../../util/text/text.ts";
import { type CheckJob, checkJobOf, declaredJob } from "../project/check-job.ts";
import { type Check, checkNamed, type Project } from "../project/project.ts";
import { PROJECT_FILE } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface RunRequest {
  task?: string | undefined;
  checks?: string[] | undefined;
  command?: string[] | undefined;
  against_start?: boolean | undefined;
  mutate?: boolean | undefined;
  budget?: string | undefined;
  force?: boolean | undefined;
}

/** Decides what `run` runs, in order. Commands come from this checkout's vouch.toml or from the caller, never from the ledger. */
export function planJobs(
  workspace: Workspace,
  root: string,
  project: Project,
  plan: ProofPlan | null,
  request: RunRequest,
): CheckJob[] {
  const required = (plan?.checks ?? project.checks).map(({ name }) => name).filter((name) => !isSuppliedCheck(name));
  const named = unique(request.checks ?? []);
  const known = unique([...required, ...project.checks.map(({ name }) => name)]);
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined && isSuppliedCheck(unknown))
    throw new VouchError(
      "invalid_input",
      `"${unknown}" has no command of its own.`,
      `Run it with: ${commandOfSupplied(unknown)}`,
    );
  if (unknown === WORK_CHECK)
    throw new VouchError(
      "invalid_input",
      `"${unknown}" has no command: it is judged on every look.`,
      "See it with: vouch status",
    );
  if (unknown !== undefined) {
    const add = plan ? `require it with: ${commandToRequire(plan, unknown)}` : "start a task that requires it";
    throw new VouchError(
      "not_found",
      `There is no check ${quoted(unknown)}.`,
      didYouMean(unknown, known, `Declare it in ${PROJECT_FILE}, or ${add}`),
    );
  }

  const lost = plan?.checks.find(
    ({ name, has_command }) =>
      has_command && !checkNamed(project, name).argv && (named.length === 0 || named.includes(name)),
  );
  if (lost) {
    const message = `${plan?.task} has a declared command for "${lost.name}", which this checkout's ${PROJECT_FILE} lacks.`;
    throw new VouchError(
      "command_mismatch",
      message,
      `Bring the project's ${PROJECT_FILE} here. Worktrees get it only once it is committed.`,
    );
  }

  if (request.command) {
    const check = servedCheck(project, named, required);
    if (!check.argv)
      return [
        checkJobOf(
          workspace,
          root,
          check,
          request.command,
          check.cwd === "." ? workspace.cwd : resolve(root, check.cwd),
        ),
      ];
    if (join(check.argv) === join(request.command)) return declaredJob(workspace, root, check);
    const message = `The check "${check.name}" declares ${quoted(join(check.argv))}, and no other command can satisfy it.`;
    throw new VouchError("command_mismatch", message, `Run it with: vouch run ${check.name}`);
  }

  const checks = (named.length > 0 ? named : required).map((name) => checkNamed(project, name));
  const bare = checks.find(({ argv }) => argv === null);
  if (bare && (named.length > 0 || checks.every(({ argv }) => argv === null))) {
    throw new VouchError(
      "invalid_input",
      `${PROJECT_FILE} has no command for the check "${bare.name}".`,
      `Supply one: vouch run ${bare.name} -- COMMAND`,
    );
  }
  if (checks.length === 0) {
    if (plan)
      throw new VouchError(
        "invalid_input",
        `${plan.task} has no checks.`,
        `Give it one with: vouch edit ${plan.task} --check NAME`,
      );
    throw new VouchError(
      "invalid_input",
      "This project has no checks.",
      `Find them with \`vouch init\`, or declare one in ${PROJECT_FILE}.`,
    );
  }
  return checks
    .sort((a, b) => Number(b.rewrites) - Number(a.rewrites))
    .flatMap((check) => declaredJob(workspace, root, check));
}

export function commandToRequire({ task, is_contract }: ProofPlan, check: string): string {
  return `vouch ${is_contract ? "contract" : `edit ${task}`} --check ${check}`;
}

function servedCheck(project: Project, named: string[], required: string[]): Check {
  const bare = required.filter((name) => checkNamed(project, name).argv === null);
  const [name, ...others] = named.length > 0 ? named : bare;
  if (name !== undefined && others.length === 0) return checkNamed(project, name);
  throw new VouchError("invalid_input", "A command serves exactly one check.", "Name it: vouch run NAME -- COMMAND");
}

/** Lists the other commands that were run for a job's check and have not passed. */
export function outstandingBeside({ check, shown }: CheckJob, { checks }: ProofPlan): string[] {
  const outstanding = check.argv ? [] : checks.find(({ name }) => name === check.name)?.outstanding;
  return outstanding?.filter((command) => command !== shown) ?? [];
}
