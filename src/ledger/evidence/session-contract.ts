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
  /** Set where nobody asked for it: an agent with no task has changed files. It has no start, and is judged against the base. */
  is_implied?: true;
  /** The commits that the agent made for that change, which are no part of its base. */
  own_commits?: string[];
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
  is_implied: boolean;
}

export const isContractRef = (ref: string | undefined): boolean => /^contract:\d+$/.test(ref ?? "");

function toContract({ terms, ...row }: Row<"session_contracts">): Contract {
  return { ...row, ...(JSON.parse(terms) as Terms), ref: `contract:${row.id}` };
}

export function viewContract({
  ref,
  operation,
  folder,
  checks,
  targets,
  bound_at,
  is_implied,
}: Contract): ContractView {
  return { id: ref, operation, folder, checks, targets, bound_at: isoTime(bound_at), is_implied: is_implied ?? false };
}

export async function loadContract({ db }: Context, id: number | null): Promise<Contract | null> {
  if (id === null) return null;
  return toContract(
    await db.selectFrom("session_contracts").selectAll().where("id", "=", id).executeTakeFirstOrThrow(),
  );
}

/** The caller's contract without a task. As with a claim, a subagent in its parent's worktree is the same holder. */
export async function ownContract({ db, caller, session }: Context): Promise<Contract | undefined> {
  const rows = await db
    .selectFrom("session_contracts")
    .selectAll()
    .where("session_id", "=", session.id)
    .where("ended_at", "is", null)
    .orderBy("id", "desc")
    .execute();
  const open = rows.map(toContract);
  return (
    open.find(({ worktree }) => worktree === caller.worktree) ??
    open.find(({ subagent, is_implied }) => subagent === caller.subagent && !is_implied)
  );
}

/** The contract that the caller has asked for. One that is only implied does not count as work that they hold. */
export async function chosenContract(context: Context): Promise<Contract | undefined> {
  const own = await ownContract(context);
  return own?.is_implied ? undefined : own;
}

export async function endOwnContract(context: Context): Promise<void> {
  const own = await ownContract(context);
  if (own)
    await context.db.updateTable("session_contracts").set({ ended_at: context.now }).where("id", "=", own.id).execute();
}
