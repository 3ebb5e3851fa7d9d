import { isoTime } from "../../core/input/duration.ts";
import type { Baseline } from "../../core/measurement/kept-content.ts";
import type { ContractOperation } from "../../core/task/contract.ts";
import type { Row } from "../../store/store.ts";
import type { Context } from "../context/context.ts";
import type { PinnedCheck } from "../tasks/tasks.ts";

export interface Terms {
  folder: string;
  checks: string[];
  targets: string[];
  /** These two mean the same as on a task. A contract on a task uses the task's instead. */
  pins: PinnedCheck[];
  baseline: Baseline | null;
}

export interface Contract extends Omit<Row<"session_contracts">, "terms">, Terms {
  ref: string;
}

export interface ContractView {
  id: string;
  operation: ContractOperation;
  folder: string;
  checks: string[];
  targets: string[];
  bound_at: string;
}

export const isContractRef = (ref: string | undefined): boolean => /^contract:\d+$/.test(ref ?? "");

function toContract({ terms, ...row }: Row<"session_contracts">): Contract {
  return { ...row, ...(JSON.parse(terms) as Terms), ref: `contract:${row.id}` };
}

export function viewContract({ ref, operation, folder, checks, targets, bound_at }: Contract): ContractView {
  return { id: ref, operation, folder, checks, targets, bound_at: isoTime(bound_at) };
}

export async function loadContract({ db }: Context, id: number | null): Promise<Contract | null> {
  if (id === null) return null;
  return toContract(
    await db.selectFrom("session_contracts").selectAll().where("id", "=", id).executeTakeFirstOrThrow(),
  );
}

/** The caller's contract without a task. As with a claim, a subagent in its parent's worktree is the same holder. */
export async function ownContract({ db, caller, session }: Context): Promise<Contract | undefined> {
  const open = await db
    .selectFrom("session_contracts")
    .selectAll()
    .where("session_id", "=", session.id)
    .where("ended_at", "is", null)
    .orderBy("id", "desc")
    .execute();
  const own =
    open.find(({ worktree }) => worktree === caller.worktree) ??
    open.find(({ subagent }) => subagent === caller.subagent);
  return own && toContract(own);
}

export async function endOwnContract(context: Context): Promise<void> {
  const own = await ownContract(context);
  if (own)
    await context.db.updateTable("session_contracts").set({ ended_at: context.now }).where("id", "=", own.id).execute();
}
