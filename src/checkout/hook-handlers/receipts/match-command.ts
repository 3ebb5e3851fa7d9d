import { resolve } from "node:path";
import { categoriesImpliedBy } from "../../../core/task/contract.ts";
import { isSuppliedCheck } from "../../../core/task/task.ts";
import { anyPattern } from "../../../ecosystems/index.ts";
import type { ProofPlan } from "../../../ledger/proof/proof-plan.ts";
import { pathWithin } from "../../../system/files/files.ts";
import { quoted } from "../../../util/text/text.ts";
import { type CheckJob, checkJobOf, declaredJob } from "../../project/check-job.ts";
import { type Check, checkNamed, type Project } from "../../project/project.ts";
import { isSameCommand, narrowingOf, recogniseCommand } from "../../project/recognise.ts";
import { outstandingBeside } from "../../runner/jobs.ts";
import type { DirectCommand } from "../../shell/shell.ts";
import type { HookContext } from "../hook-context.ts";

// Finds which of a task's checks a command serves, where the agent did not name one.

/** These change how output looks, and not what is checked. */
const COSMETIC = new RegExp(
  `^${anyPattern(({ commands }) => commands?.cosmeticVariables, /CI|NO_COLOR|FORCE_COLOR|TERM|COLUMNS/)}$`,
);

export interface CommandMatch {
  jobs: CheckJob[];
  /** Why it serves no check, as the rest of a sentence that begins with "it". */
  why: string;
  /** Whether the command left some tests out. */
  isNarrowed: boolean;
  /** Whether the task has a check without a command, to which the holder could link this call. */
  isLinkable: boolean;
}

/** The checks of a plan that a command could serve. */
export function plannedChecks(project: Project, { checks }: ProofPlan): Check[] {
  return checks
    .filter(({ name, has_command }) => !isSuppliedCheck(name) && (!has_command || checkNamed(project, name).argv))
    .map(({ name }) => checkNamed(project, name));
}

export function matchCommandToCheck(
  context: HookContext,
  project: Project,
  plan: ProofPlan,
  command: DirectCommand,
  cwd: string,
): CommandMatch {
  const checks = plannedChecks(project, plan);
  const answers = checks.flatMap(
    (check) => (check.argv ? matchDeclared : matchUndeclared)(context, plan, check, command, cwd) ?? [],
  );
  const narrowing = narrowingOf(command.argv);
  const unrelated = narrowing
    ? `was narrowed by ${quoted(narrowing)}`
    : "is not a command that the task's checks declare";
  const refusal = answers.find((answer) => typeof answer === "string");
  return {
    jobs: answers.filter((answer) => typeof answer !== "string"),
    why: refusal ?? unrelated,
    isNarrowed: refusal === undefined && Boolean(narrowing),
    isLinkable: checks.some(({ argv }) => argv === null) && undeclaredVariable(command, {}) === undefined,
  };
}

function undeclaredVariable({ env }: DirectCommand, declared: Check["env"]): string | undefined {
  return Object.keys(env).find((name) => !COSMETIC.test(name) && !Object.hasOwn(declared, name));
}

/**
 * Returns the job that the command serves, or the reason if it was plainly meant for this check and does not serve it.
 */
function matchDeclared(
  context: HookContext,
  _: ProofPlan,
  check: Check,
  command: DirectCommand,
  cwd: string,
): CheckJob | string | undefined {
  const [job] = declaredJob(context, context.checkout.root, check);
  if (!job || !isSameCommand(job.command.argv, command.argv)) return undefined;
  if (cwd !== job.command.cwd) return `did not run in the folder that "${check.name}" declares`;
  const given = { ...context.env, ...command.env };
  const differing =
    Object.keys(check.env).find((name) => given[name] !== check.env[name]) ?? undeclaredVariable(command, check.env);
  return differing === undefined ? job : `did not have ${differing} as "${check.name}" declares it`;
}

function matchUndeclared(
  context: HookContext,
  plan: ProofPlan,
  check: Check,
  command: DirectCommand,
  cwd: string,
): CheckJob | string | undefined {
  const sort = recogniseCommand(command.argv);
  if (!sort || !categoriesImpliedBy(check.name).includes(sort) || narrowingOf(command.argv)) return undefined;
  const { root } = context.checkout;
  const bound = check.cwd === "." ? plan.contract?.folder : undefined;
  const folder = bound && pathWithin(root, bound) !== undefined ? bound : resolve(root, check.cwd);
  if (cwd !== folder) return `did not run in ${folder}`;
  const variable = undeclaredVariable(command, {});
  if (variable !== undefined) return `had ${variable} set`;
  const job = checkJobOf(context, root, check, command.argv, cwd);
  const [outstanding] = outstandingBeside(job, plan);
  return outstanding === undefined ? job : `cannot stand in for \`${outstanding}\`, which has not passed`;
}
