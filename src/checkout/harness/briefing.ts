import { VouchError } from "../../core/errors.ts";
import { measureTask } from "../facts/proof.ts";
import { worktreeAt } from "../locate.ts";
import type { News } from "./attend.ts";
import type { Briefing } from "./event.ts";
import type { Scene } from "./observe.ts";

/** What an agent with no memory needs to go on. */
export async function brief(scene: Scene, { read_only, confinements, ...news }: News): Promise<Briefing> {
  const { ledger } = scene;
  const {
    refs: [ref, ...other_tasks],
    worktree,
  } = await ledger.call("own_work", {});
  const waiting = await ledger.call("catch_up", { limit: 3 });
  // A session is told of its space's budget only once.
  const notices = [...news.notices, ...waiting.notices.filter(({ code }) => code.startsWith("SPACE_BRAIN_"))];
  const common = { type: "briefing", other_tasks, read_only, confinements, waiting, notices } as const;
  if (ref === undefined) {
    const ready = await ledger.call("ready_tasks", { limit: 1 });
    return { ...common, status: null, ready: ready.total, notices: [...notices, ...(await heldHere(scene))] };
  }
  const place = (worktree && worktreeAt(scene.checkout, worktree)) || scene.checkout;
  const { measured } = await measureTask({ ...scene, checkout: place }, ref, { orContract: true });
  return { ...common, status: await ledger.call("task_status", { task: ref }, { measured }), ready: 0 };
}

/** That another session holds a task in this very worktree, or that the caller has lost one, is worth knowing. */
async function heldHere({ ledger }: Scene): Promise<Briefing["notices"]> {
  try {
    await ledger.call("proof_plan", {});
    return [];
  } catch (error) {
    if (!(error instanceof VouchError)) throw error;
    return error.code === "no_task" ? [] : [{ code: error.code, message: error.message }];
  }
}
