import { VouchError } from "../../core/errors/errors.ts";
import { listOf, name, optional, spaceField } from "../../core/input/input-fields.ts";
import type { StartFacts } from "../../core/measurement/task-facts.ts";
import { describeWait } from "../../core/task/task.ts";
import { someOf, unique } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { requireCapable } from "../definitions/capabilities.ts";
import { recordEvent } from "../events/events.ts";
import { endOwnContract } from "../evidence/session-contract.ts";
import { enterSpace } from "../membership/membership.ts";
import { mentionOnTask } from "../notifications/mentions.ts";
import { holdersOf, type Notification, notify } from "../notifications/notifications.ts";
import { takeOverItems } from "../notifications/take-over.ts";
import { defineWrite } from "../reports/define-write.ts";
import { verdictBeforeProof } from "../requirements/index.ts";
import { saveSessionMode } from "../sessions/session-mode.ts";
import { warnOfChangedPlan } from "../sources/plan-passage.ts";
import { sourcesOf, warnOfMovedSources } from "../sources/task-sources.ts";
import { saveTask } from "../task-updates/task-updates.ts";
import { selectReady, type Tasks } from "../task-views/list.ts";
import { firstLeaves, firstParents } from "../task-views/ready-order.ts";
import { viewTask } from "../task-views/task-view.ts";
import { addClaim, endClaims, heldByAnother, ownClaim, useClaim } from "../tasks/claims.ts";
import { prerequisitesOf, waitOf } from "../tasks/dependencies.ts";
import { checksIn, withPins } from "../tasks/pinned-checks.ts";
import { requireMayHold } from "../tasks/policies.ts";
import { learnChecks } from "../tasks/project-checks.ts";
import { loadTask, requireReason, requireStatus, type Task, type TaskChanges } from "../tasks/tasks.ts";

export const claimNext = defineWrite({
  summary: "Start the first task that is ready for you",
  fields: () => ({ labels: optional(listOf(name()), "Only tasks with all of these labels"), space: spaceField() }),
  async handler(context, input, facts: StartFacts | undefined) {
    const first = await firstReady(context, await selectReady(context, input));
    if (!first)
      throw new VouchError(
        "nothing_ready",
        "No task is ready for you.",
        "See what the open ones wait for with: vouch list",
      );
    await warnOfChangedPlan(context, first);
    return viewTask(context, await startTask(context, first, undefined, facts));
  },
});

export async function firstReady(context: Context, ready: Tasks): Promise<Task | undefined> {
  const leaf = await firstLeaves(context, ready, 1).executeTakeFirst();
  const id = leaf?.id ?? (await firstParents(context, ready, 1))[0]?.[1];
  return id === undefined ? undefined : loadTask(context, id);
}

/** Claims the task for the caller. A reason overrides another's claim or assignment, and unfinished dependencies. */
export async function startTask(
  context: Context,
  task: Task,
  reason: string | undefined,
  facts?: StartFacts,
  mentions: readonly string[] = [],
): Promise<Task> {
  requireStatus(task, ["todo", "doing", "blocked", "failed", "cancelled"], "started");
  // A task that was cancelled in triage must still be admitted before it can start.
  if (!task.admitted) requireStatus({ ...task, status: "triage" }, [], "started");
  await requireMayHold(context);
  await requireCapable(context, task);
  await enterSpace(context, task.space);
  await learnChecks(context, task.space, facts);
  const own = await ownClaim(context, task);
  // A second claim from another worktree is taken for a subagent's, so the existing claim does not move there.
  if (own && own.relation !== "follows") {
    await useClaim(context, own);
    if (task.status !== "doing" || mentions.length > 0) {
      const event = await recordEvent(context, task.id, { type: "started", reason: reason ?? null, taken_from: [] });
      await notify(context, { event, about: task }, await startNotification(context, task, reason, mentions));
    }
    return saveTask(context, task, {
      status: "doing",
      reason: null,
      ...(task.baseline === null && pinnedAtStart(context, task, facts)),
    });
  }

  if (task.status === "cancelled") requireReason(reason, `vouch start ${task.ref}`);
  if (reason === undefined) await requireFree(context, task);
  const who = context.caller.name;
  const takenFrom = unique(task.claims.map(({ name }) => name));
  const event = await recordEvent(context, task.id, { type: "started", reason: reason ?? null, taken_from: takenFrom });
  const why = task.holders.length > 0 ? `${who} took it over: ${reason}` : `your claim lapsed, and ${who} took it.`;
  await endClaims(context, task.claims, why);
  const assignee = task.assignee !== null && !takenFrom.includes(task.assignee) ? task.assignee : null;
  await notify(
    context,
    { event, about: task },
    { to: holdersOf(task.claims), code: "TAKEN", message: `You no longer hold ${task.ref}: ${why}` },
    {
      to: [assignee],
      code: "TAKEN",
      message: `${who} took ${task.ref}, which was assigned to you: ${reason ?? "its claim had lapsed."}`,
    },
    await startNotification(context, task, reason, mentions),
  );
  const [claim, sources] = await Promise.all([
    addClaim(context, task),
    sourcesOf(context, task),
    endOwnContract(context),
  ]);
  if (context.session.mode === "inspect") await saveSessionMode(context, "execute");
  await takeOverItems(context, task, claim, event);
  warnOfMovedSources(context, task, sources);
  return saveTask(context, task, {
    status: "doing",
    reason: null,
    finished_at: null,
    ...(task.assignee !== null && { assignee: who, accepted_at: context.now }),
    ...pinnedAtStart(context, task, facts),
  });
}

async function startNotification(
  context: Context,
  task: Task,
  reason: string | undefined,
  mentions: readonly string[],
): Promise<Notification> {
  return {
    to: await mentionOnTask(context, task, mentions),
    code: "STARTED",
    message: `${task.ref} was started by ${context.caller.name}${reason ? `: ${reason}` : "."}`,
    closer: `vouch ack ${task.ref}`,
    is_mention: true,
  };
}

async function requireFree(context: Context, task: Task): Promise<void> {
  if (task.holders[0]) throw heldByAnother(context, task, task.holders[0]);
  // An assignee who let the claim lapse has given the task up.
  if (task.claims.length === 0) requireUnassigned(context, task, "start");
  await requireNotWaiting(context, task);
}

export function requireUnassigned({ caller }: Context, task: Task, command: string): void {
  if (task.assignee === null || task.assignee === caller.name) return;
  const hint = `Take it anyway with: vouch ${command} ${task.ref} --reason "…"`;
  throw new VouchError("assigned_to_another", `${task.ref} is assigned to ${task.assignee}.`, hint);
}

export async function requireNotWaiting(context: Context, task: Task): Promise<void> {
  if (task.waiting === 0) return;
  const what = describeWait(waitOf(task, await prerequisitesOf(context, [task.id])));
  const hint = `Finish that first, or start it anyway with: vouch start ${task.ref} --reason "…"`;
  throw new VouchError("dependency_unfinished", `${task.ref} waits on ${what}.`, hint);
}

/** What the first start pins. A later start fills in only what the first could not know. */
function pinnedAtStart(context: Context, task: Task, facts: StartFacts | undefined): TaskChanges {
  const checks = checksIn(task, facts);
  // A checkout that declares nothing leaves the project's checks for a later one to settle.
  const isSettled = !task.takes_project_checks || Boolean(facts?.declared.length);
  const pins = withPins(task, isSettled ? checks : null, facts);
  const lacking = pins.filter(
    ({ name, declaration }) =>
      declaration && facts && checks?.includes(name) && !facts.declared.some((check) => check.name === name),
  );
  if (lacking.length > 0) {
    context.tell(
      "UNDECLARED_CHECK",
      `This checkout's vouch.toml lacks ${someOf(lacking.map(({ name }) => name))}. Bring the project's vouch.toml here.`,
    );
  }
  const edited = task.baseline === null && checks?.length ? facts?.baseline?.uncommitted_tests : undefined;
  if (edited?.length)
    context.tell(
      "UNCOMMITTED_TESTS",
      `Tests have uncommitted edits: ${someOf(edited)}. Any that alter a test will need review, unless they are approved.`,
    );
  return {
    ...(isSettled && { checks }),
    pins,
    baseline: task.baseline ?? facts?.baseline ?? null,
    started_at: task.started_at ?? context.now,
    // The last report was about the previous holder's checkout.
    report: null,
    verdict: verdictBeforeProof({ ...task, checks }),
  };
}
