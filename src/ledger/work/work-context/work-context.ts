// What every operation on a task's work is given, and the helpers that declare such operations.

import * as z from "zod/mini";
import { VouchError } from "../../../core/errors/errors.ts";
import { parseTime } from "../../../core/input/duration.ts";
import { described, heldTaskId } from "../../../core/input/input-fields.ts";
import { actorKey, actorName } from "../../../core/operation/caller.ts";
import { writing } from "../../../core/operation/side-effects.ts";
import { TASK_STATUSES } from "../../../core/task/task.ts";
import { asOfField, revisionNumber } from "../../../core/work/work-fields.ts";
import { type Context, defineOperation } from "../../context/context.ts";
import { defineWrite } from "../../reports/define-write.ts";
import { namedOrHeldTask, ownClaim } from "../../tasks/claims.ts";
import { isBriefWithheld } from "../../tasks/policies.ts";
import { requireStatus } from "../../tasks/tasks.ts";
import { type Evidence, gather } from "../document/cited-sources.ts";
import type { Contribution, Work } from "../document/document.ts";
import { type Change, commit, type Draft, headOf, requireRevision, revisionAt, rewound } from "../document/history.ts";

/** A task's work at one revision, opened for one caller. */
export interface WorkContext extends Draft {
  context: Context;
  asOf: number | undefined;
  gather(refs: readonly string[]): Promise<Evidence>;
}

/** What every reply about work starts with. */
export interface Position {
  task: string;
  revision: number;
}

export const positionOf = ({ task, revision }: Draft): Position => ({ task: task.ref, revision });

function workContextOf(context: Context, draft: Draft, asOf?: number): WorkContext {
  return { ...draft, context, asOf, gather: (refs) => gather(context, refs, asOf) };
}

interface Opening {
  task?: string | undefined;
  as_of?: string | undefined;
}

export async function openWork(
  context: Context,
  { task: ref, as_of }: Opening,
  toWrite: boolean,
): Promise<WorkContext> {
  const task = await namedOrHeldTask(context, ref);
  if (await isBriefWithheld(context, task))
    throw new VouchError(
      "wrong_status",
      `The work of ${task.ref} is shown once you start it.`,
      `Start it with: vouch start ${task.ref}`,
    );
  if (toWrite) requireStatus(task, TASK_STATUSES, "worked on");
  const head = await headOf(context, task);
  if (as_of === undefined) return workContextOf(context, head);
  const asOf = parseTime(as_of) ?? Number(as_of);
  const revision = await revisionAt(context, task, asOf);
  if (toWrite && revision < head.revision)
    throw new VouchError(
      "conflict",
      `The work of ${task.ref} has moved on since then, and its past cannot be changed.`,
      "Leave the time out.",
    );
  return workContextOf(context, await rewound(context, head, revision), asOf);
}

type Shape = z.core.$ZodLooseShape;
export type InputWith<Fields extends Shape> = z.output<z.ZodMiniObject<Fields, z.core.$strict>>;

interface WorkOperation<Fields extends Shape, Extra, Result, Measured> {
  summary: string;
  fields(): Fields;
  /** Set where it writes the file that its field `file` names. */
  publishes?: true;
  handler(workContext: WorkContext, input: InputWith<Fields> & Extra, measured: Measured | undefined): Promise<Result>;
}

const declarationOf = ({ summary, publishes }: { summary: string; publishes?: true }) => ({
  summary,
  ...(publishes && { sideEffects: (input: object) => writing((input as { file?: string }).file) }),
});

const withoutRevision =
  (effect: "read" | "write") =>
  <Fields extends Shape, Result extends object, Measured = never>(
    operation: WorkOperation<Fields, object, Result, Measured>,
  ) =>
    defineOperation({
      ...declarationOf(operation),
      effect,
      input: () => z.strictObject({ task: heldTaskId(), ...operation.fields(), as_of: asOfField() }),
      async handler(context, input, measured: Measured | undefined): Promise<Position & Result> {
        const workContext = await openWork(context, input as Opening, false);
        return { ...positionOf(workContext), ...(await operation.handler(workContext, input as never, measured)) };
      },
    });

export const defineWorkRead = withoutRevision("read");

/** Declares a step of a fresh review. It is a write to the ledger, but makes no revision of the work. */
export const defineWorkStep = withoutRevision("write");

/** Unless it `rebases`, a write must name the newest revision, which shows that its writer has seen all before it. */
export function defineWorkWrite<Fields extends Shape, Result extends Position, Measured = never>(
  operation: WorkOperation<Fields, { revision: number }, Result, Measured> & { rebases?: true },
) {
  return defineWrite({
    ...declarationOf(operation),
    fields: () => ({
      task: heldTaskId(),
      revision: described(revisionNumber(), "The revision that you last read"),
      ...operation.fields(),
      as_of: asOfField(),
    }),
    async handler(context, given, measured: Measured | undefined): Promise<Result> {
      const input = given as Opening & { revision: number };
      const workContext = await openWork(context, input, true);
      requireRevision(workContext, input.revision);
      if (!operation.rebases) requireNewest(workContext, input.revision);
      return operation.handler(workContext, input as never, measured);
    },
  });
}

export function requireNewest({ task, revision }: Draft, read: number): void {
  if (read === revision) return;
  throw new VouchError(
    "conflict",
    `The work of ${task.ref} is at revision ${revision}, not ${read}.`,
    `Read what changed, then try again: vouch work ${task.ref}`,
  );
}

export async function save(workContext: WorkContext, change: Change): Promise<WorkContext> {
  return workContextOf(workContext.context, await commit(workContext.context, workContext, change), workContext.asOf);
}

/** A task's work is owned by its creator and whoever claims it. */
async function isCreatorOrHolder({ context, task }: WorkContext): Promise<boolean> {
  return task.creator === actorKey(context.caller) || (await ownClaim(context, task)) !== undefined;
}

export async function requireOwner(workContext: WorkContext, act: string): Promise<void> {
  if (await isCreatorOrHolder(workContext)) return;
  const { task, revision } = workContext;
  const hint = `Anyone who can read it may cite, declare checks, write in its journal and propose: vouch work ${task.ref} propose ${revision} '{…}'`;
  throw new VouchError("not_allowed", `Only the creator or a holder of ${task.ref} may ${act}.`, hint);
}

export const contribution = ({ context, revision }: WorkContext, id: string): Contribution => ({
  id,
  author: actorKey(context.caller),
  revision: revision + 1,
});

/** Lets the caller change a declaration if they made it or own the work. A change to another's is recorded. */
export async function overrule(workContext: WorkContext, work: Work, { id, author }: Contribution): Promise<Work> {
  const by = actorKey(workContext.context.caller);
  if (author === by) return work;
  if (!(await isCreatorOrHolder(workContext))) {
    const hint = `Declare your own beside it, or ask: vouch note "…" --task ${workContext.task.ref}`;
    throw new VouchError(
      "not_allowed",
      `Only ${actorName(author)}, or the creator or a holder of ${workContext.task.ref}, may change ${id}.`,
      hint,
    );
  }
  return { ...work, overruled: [...work.overruled, { id, author, by, revision: workContext.revision + 1 }] };
}
