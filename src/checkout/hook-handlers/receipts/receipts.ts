// Turns the shell commands that an agent runs by itself into receipts. This file has what the steps share.

import { realpathSync } from "node:fs";
import { VouchError } from "../../../core/errors/errors.ts";
import type { ProofPlan } from "../../../ledger/proof/proof-plan.ts";
import { unlessDiskFails } from "../../../system/files/files.ts";
import { worktreeAt } from "../../repository/repository.ts";
import type { HookContext } from "../hook-context.ts";
import type { ClassifiedCall } from "../tool-call.ts";

/** These refusals only mean that the caller has nothing to prove here. */
const NOTHING_HELD = ["no_task", "held_by_another", "not_holder", "wrong_status"];

/** Returns what the caller has to prove in this worktree, "several" if that is ambiguous, or null if nothing. */
export async function planFor(context: HookContext, { shell }: ClassifiedCall): Promise<ProofPlan | "several" | null> {
  const plan = await heldPlan(context);
  if (plan !== null || !shell?.checks.length) return plan;
  const { bindBeforeCheck } = await import("../../own-change/open-work.ts");
  return (await bindBeforeCheck(context)) === null ? null : heldPlan(context);
}

async function heldPlan({ ledger, checkout }: HookContext): Promise<ProofPlan | "several" | null> {
  try {
    const plan = await ledger.call("proof_plan", { to_run: true });
    const isHere = !plan.is_contract || plan.place?.worktree === checkout.root;
    return isHere && checkout.repository && plan.checks.length > 0 ? plan : null;
  } catch (error) {
    if (error instanceof VouchError && error.code === "ambiguous_task") return "several";
    if (error instanceof VouchError && NOTHING_HELD.includes(error.code)) return null;
    throw error;
  }
}

/** The folder that the command runs in. It is null if it does not exist or is outside this worktree. */
export function commandFolder({ checkout }: HookContext, { shell }: ClassifiedCall): string | null {
  const cwd = unlessDiskFails(() => realpathSync.native(shell?.cwd ?? ""));
  return cwd !== undefined && worktreeAt(checkout, cwd)?.root === checkout.root ? cwd : null;
}

/** Most tool calls end before they need vouch.toml or the matching, so those load on use. */
export const loadMatching = () => Promise.all([import("../../project/project.ts"), import("./match-command.ts")]);
