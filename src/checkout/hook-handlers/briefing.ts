import { VouchError } from "../../core/errors/errors.ts";
import { measureTask } from "../facts/measure-task.ts";
import { worktreeAt } from "../repository/repository.ts";
import type { HookContext } from "./hook-context.ts";
import type { Briefing } from "./reaction.ts";
import type { SessionNews } from "./report-session.ts";

/** Gathers what an agent with no memory needs in order to carry on. */
export async function briefingFor(
  context: HookContext,
  { read_only, confinements, ...news }: SessionNews,
): Promise<Briefing> {
  const { ledger } = context;
  const {
    refs: [ref, ...other_tasks],
    worktree,
  } = await ledger.call("own_work", {});
  const waiting = await ledger.call("first_waiting", { limit: 3 });
  // A session is told of its space's budget only once.
  const notices = [
    ...news.notices,
    ...waiting.notices.filter(({ code }) => code === "SPACE_BRAIN_LOW" || code === "SPACE_BRAIN_BASIC"),
  ];
  const common = { type: "briefing", other_tasks, read_only, confinements, waiting, notices } as const;
  if (ref === undefined) {
    const ready = await ledger.call("ready_tasks", { limit: 1 });
    return { ...common, status: null, ready: ready.total, notices: [...notices, ...(await heldHere(context))] };
  }
  const place = (worktree && worktreeAt(context.checkout, worktree)) || context.checkout;
  const { measured } = await measureTask({ ...context, checkout: place }, ref, { orContract: true });
  return { ...common, status: await ledger.call("task_status", { task: ref }, { measured }), ready: 0 };
}

/** Returns a notice if another session holds a task in this worktree, or if the caller has lost its claim. */
async function heldHere({ ledger }: HookContext): Promise<Briefing["notices"]> {
  try {
    await ledger.call("proof_plan", {});
    return [];
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return error.code === "no_task" ? [] : [{ message: error.message }];
  }
}
