import * as z from "zod/mini";
import { isoTime } from "../../core/input/duration.ts";
import { listOf, name } from "../../core/input/input-fields.ts";
import { tryRef } from "../../core/input/refs.ts";
import { actorName } from "../../core/operation/caller.ts";
import type { Requirement, Verdict } from "../../core/verdict/verdict.ts";
import { visibleTasks } from "../access/visibility.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { judge } from "../proof/judge.ts";
import { withoutBrief } from "../proof/status.ts";
import { type TaskView, viewTask } from "../task-views/task-view.ts";
import { handoffBody } from "../tasks/handoff-record.ts";
import { type Task, withClaims } from "../tasks/tasks.ts";

export interface Rejection {
  by: string;
  at: string;
  reason: string | null;
}

export interface BlamedTask extends Pick<TaskView, "id" | "title" | "status" | "regressed" | "landings"> {
  verdict: Verdict;
  requirements: Requirement[];
  /** Oldest first. */
  handoffs: {
    by: string;
    at: string;
    what: string;
    verdict: Verdict;
    tree: string | null;
    rejection: Rejection | null;
  }[];
}

const treeId = () => z.string().check(z.regex(/^[0-9a-f]{40,64}$/, "must be a git object id"));

export const blamedTasks = defineOperation({
  summary: "Show the tasks that commits name, each with its proof and handoffs",
  effect: "read",
  input: () => z.strictObject({ tasks: listOf(z.strictObject({ id: name(), tree: z.optional(treeId()) })) }),
  async handler(context, input) {
    const items: { task: BlamedTask | null; is_foreign: boolean }[] = [];
    for (const { id, tree } of input.tasks) {
      const ref = tryRef(id);
      const named = ref?.type === "task" ? (ref.id ?? 0) : 0;
      const owners = tree === undefined ? [named] : await ownersOf(context, tree, named);
      const rows = owners.length > 0 ? await visibleTasks(context).selectAll().where("id", "in", owners).execute() : [];
      const [task] = await withClaims(context, rows);
      items.push({ task: task ? await viewBlamed(context, task) : null, is_foreign: owners.length === 0 });
    }
    return { items };
  },
});

/**
 * Another ledger's T-1 is not this one's, and a task that was brought to a team has a new id, so the handoff's tree
 * decides. It bypasses visibility, so that a restricted task is not taken for another ledger's and shown from its
 * trailers. Only somebody who has the tree's id learns anything by that.
 */
async function ownersOf({ db }: Context, tree: string, named: number): Promise<number[]> {
  const withTree = db.selectFrom("handoffs").select("task_id").where("body", "like", `%"tree":"${tree}"%`);
  const own = await withTree.where("task_id", "=", named).execute();
  return (own.length > 0 ? own : await withTree.orderBy("id").limit(1).execute()).map(({ task_id }) => task_id);
}

async function viewBlamed(context: Context, task: Task): Promise<BlamedTask> {
  const { db } = context;
  const [{ id, title, status, regressed, landings, brief_withheld }, judgement, rows, rejections] = await Promise.all([
    viewTask(context, task),
    judge(context, task, undefined),
    db.selectFrom("handoffs").selectAll().where("task_id", "=", task.id).orderBy("id").execute(),
    db.selectFrom("reviews").selectAll().where("task_id", "=", task.id).where("decision", "=", "rejected").execute(),
  ]);
  const { verdict, requirements } = brief_withheld ? withoutBrief(judgement) : judgement;
  const handoffs = (brief_withheld ? [] : rows).map((row) => {
    const { what, verdict, code } = handoffBody(row);
    const review = rejections.find(({ handoff_id }) => handoff_id === row.id);
    const rejection = review ? { by: actorName(review.actor), at: isoTime(review.at), reason: review.note } : null;
    return { by: actorName(row.actor), at: isoTime(row.at), what, verdict, tree: code?.tree ?? null, rejection };
  });
  return { id, title, status, regressed, landings, verdict, requirements, handoffs };
}
