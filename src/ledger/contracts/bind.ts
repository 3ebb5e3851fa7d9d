import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { checkName, heldTaskId, line, listOf, optional } from "../../core/input/input-fields.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { ContractFacts } from "../../core/measurement/task-facts.ts";
import { CONTRACT_OPERATIONS, REQUIRED_CHECKS, VERIFICATION_CHECK } from "../../core/task/contract.ts";
import { isSuppliedCheck, WORK_CHECK } from "../../core/task/task.ts";
import { insert } from "../../store/store.ts";
import { unique } from "../../util/text/text.ts";
import { type Context, requireMeasured } from "../context/context.ts";
import { recordEvent } from "../events/events.ts";
import { subjectOf } from "../evidence/evidence.ts";
import { chosenContract, endOwnContract, type Terms } from "../evidence/session-contract.ts";
import { statusOf } from "../proof/status.ts";
import { defineWrite } from "../reports/define-write.ts";
import { verdictBeforeProof } from "../requirements/index.ts";
import { chooseMode } from "../sessions/session-mode.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { heldTasks, namedOrHeldTask, requireClaim } from "../tasks/claims.ts";
import { checksIn, defaultChecks, withPins } from "../tasks/pinned-checks.ts";
import { commandChecks, requireStatus, type Task } from "../tasks/tasks.ts";

const contractFields = () => ({
  mode: optional(z.enum(["execute", "inspect"]), "`inspect` denies edits until the person asks for changes"),
  operation: optional(
    z.enum(CONTRACT_OPERATIONS),
    "`code` (default), `generic`, `uninstall` or `startup`, each with its checks",
  ),
  cwd: optional(line(), "The folder that it is about (default: this one)"),
  checks: optional(
    listOf(
      checkName().check(z.refine((name) => !isSuppliedCheck(name) && name !== WORK_CHECK, "is for tasks alone")),
      LIMITS.checks,
    ),
    "Checks that must pass (for `code`, by default the project's)",
  ),
  targets: optional(listOf(line(), LIMITS.targets), "What it is about, such as the paths to remove"),
  task: heldTaskId(),
});

type Asked = z.output<z.ZodMiniObject<ReturnType<typeof contractFields>>>;

export const setContract = defineWrite({
  summary: "Say what this session will show, with or without a task. A new contract starts with no proof",
  fields: contractFields,
  async handler(context, asked, measured: ContractFacts | undefined) {
    const facts = requireMeasured(measured);
    const isHeld = asked.task !== undefined || (await heldTasks(context)).length > 0;
    const task = isHeld ? await namedOrHeldTask(context, asked.task) : null;
    // A call that gives no terms only asks about the present contract, and must not reset its proof.
    const hasTerms = (asked.mode ?? asked.operation ?? asked.cwd ?? asked.checks ?? asked.targets) !== undefined;
    const is_new = hasTerms || !(task || (await chosenContract(context)));
    if (is_new) await bind(context, asked, task, facts);
    return { ...(await statusOf(context, await subjectOf(context, task?.ref), undefined)), is_new };
  },
});

async function bind(context: Context, asked: Asked, task: Task | null, facts: ContractFacts): Promise<void> {
  if (task) {
    requireStatus(task, ["todo", "doing", "blocked"], "given a contract");
    await requireClaim(context, task);
  }
  await chooseMode(context, asked.mode);
  await endOwnContract(context);

  const { db, caller, session, now } = context;
  const { operation = "code", targets = [] } = asked;
  const project = { declared: facts.declared ?? [] };
  const named = unique([
    ...((task && checksIn(task, facts.declared && project)) ?? []),
    ...REQUIRED_CHECKS[operation],
    ...(asked.checks ?? []),
  ]);
  const checks = named.length > 0 ? named : (defaultChecks(project) ?? [VERIFICATION_CHECK]);
  if (checks.length > LIMITS.checks)
    throw new VouchError("too_many", `That would make over ${LIMITS.checks} checks.`, "Name fewer of them.");
  const pins = withPins(task ?? { pins: [], started_at: now }, checks, project);
  const terms: Terms = {
    folder: facts.folder,
    checks: commandChecks(checks),
    targets: unique(targets),
    ...(task ? { pins: [], baseline: null } : { pins, baseline: facts.baseline ?? null }),
  };
  const contract_id = await insert(db, "session_contracts", {
    session_id: session.id,
    subagent: caller.subagent,
    task_id: task?.id ?? null,
    operation,
    machine: facts.machine,
    worktree: facts.worktree,
    terms: JSON.stringify(terms),
    bound_at: now,
    // A contract on a task belongs to that task, so it is stored as ended for the session.
    ended_at: task && now,
  });
  await recordEvent(context, task?.id ?? null, { type: "bound", operation, checks, targets: terms.targets });
  if (!task) return;
  if (task.verdict !== "unverified") context.tell("PROOF_RESET", `${task.ref}'s earlier runs no longer count.`);
  await saveTask(context, task, {
    contract_id,
    checks,
    pins,
    report: null,
    verdict: verdictBeforeProof({ ...task, checks }),
  });
}
