// The stored evidence of a task or a contract: its runs and the paths that it watches.

import { type SqlBool, sql } from "kysely";
import { VouchError } from "../../core/errors/errors.ts";
import type { Context } from "../context/context.ts";
import { heldTasks, namedOrHeldTask, requireClaim } from "../tasks/claims.ts";
import { requireStatus, type Task } from "../tasks/tasks.ts";
import { type Contract, isContractRef, loadContract, ownContract } from "./session-contract.ts";

/** What evidence is gathered for: a task, or a contract that stands in for one. */
export interface ProofTarget
  extends Pick<Task, "ref" | "checks" | "regression" | "mutation" | "reviews" | "criteria" | "terms">,
    Pick<Task, "pins" | "baseline" | "contract_id" | "started_at" | "claims"> {
  /** The task's id. Null for a contract. */
  id: number | null;
  /** A contract has none. */
  status?: Task["status"];
}

export type Subject = { proof: ProofTarget } & (
  | { task: Task; contract: Contract | null }
  | { task: null; contract: Contract }
);

function contractSubject(contract: Contract): Subject {
  const { id, ref, checks, pins, baseline, bound_at } = contract;
  const proof: ProofTarget = {
    id: null,
    ref,
    checks,
    regression: 0,
    mutation: 0,
    reviews: [],
    criteria: [],
    terms: null,
    pins,
    baseline,
    contract_id: id,
    started_at: bound_at,
    claims: [],
  };
  return { proof, task: null, contract };
}

/** What `ref` names; or else the caller's task, or failing that their contract. */
export async function subjectOf(context: Context, ref: string | undefined): Promise<Subject> {
  const isNamed = isContractRef(ref);
  if (isNamed || (ref === undefined && (await heldTasks(context)).length === 0)) {
    const own = await ownContract(context);
    if (own && (!isNamed || own.ref === ref)) return contractSubject(own);
    if (isNamed) throw new VouchError("not_found", `You are not bound by ${ref}.`, "See where you stand: vouch status");
  }
  const task = await namedOrHeldTask(context, ref);
  return { proof: task, task, contract: await loadContract(context, task.contract_id) };
}

/** The subject that the caller is about to add evidence to. */
export async function ownSubject(context: Context, ref: string | undefined): Promise<Subject> {
  const subject = await subjectOf(context, ref);
  if (subject.task) {
    requireStatus(subject.task, ["todo", "doing", "blocked"], "given a run");
    await requireClaim(context, subject.task);
  }
  return subject;
}

export const ownerColumns = ({ id, contract_id }: ProofTarget) => ({ task_id: id, contract_id });

/** Matches the target's rows of evidence. Rows from before a task's latest contract do not count. */
export function belongsTo({ id, contract_id }: ProofTarget) {
  const is = (value: number | null) => (value === null ? sql`is null` : sql`= ${value}`);
  return sql<SqlBool>`task_id ${is(id)} and contract_id ${is(contract_id)}`;
}

/** The flag that a command needs in order to name this task. It is empty unless the caller holds other tasks too. */
export async function taskFlag(context: Context, task: ProofTarget): Promise<string> {
  return (await heldTasks(context)).some(({ id }) => id !== task.id) ? ` --task ${task.ref}` : "";
}
