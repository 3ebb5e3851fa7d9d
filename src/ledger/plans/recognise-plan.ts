// Finds the plan that a file is a version of: by its path, or by its tasks if it has moved or has no path.

import { VouchError } from "../../core/errors/errors.ts";
import type { BacklogChoice } from "../../core/import/import-formats.ts";
import { taskRef } from "../../core/input/refs.ts";
import { matchPlan } from "../../core/plan/match.ts";
import type { Passage } from "../../core/plan/passage.ts";
import { digestOf, type PlanItem } from "../../core/plan/plan.ts";
import type { Restriction } from "../../store/store.ts";
import { grouped, unique } from "../../util/text/text.ts";
import type { Context } from "../context/context.ts";
import { planNumberIn, planOrigins } from "../sources/plan-passage.ts";

export interface PlannedTask extends Restriction {
  id: number;
  space: string;
  passage: Passage;
}

export interface EarlierPlan {
  number: number;
  path: string | null;
  tasks: PlannedTask[];
  /** By the position of each item that came in before. */
  matched: Map<number, PlannedTask>;
  /** How many of the tasks that it last had are still in the file, from 0 to 1. */
  kept: number;
}

/** The share of a plan's tasks that another file must have to be taken for it, and to be suspected. */
const SHARES = { same: 0.8, doubtful: 0.4 };

interface Given {
  path: string | null;
  backlog?: BacklogChoice | undefined;
  missing?: string[] | undefined;
}

/** `lookFor` lists the files of similar plans, where the answer depends on whether those are still there. */
export async function recognisePlan(
  context: Context,
  items: readonly PlanItem[],
  { path, backlog, missing }: Given,
): Promise<{ plan?: EarlierPlan | undefined; lookFor?: string[] }> {
  const plans = await plansLike(context, items, path);
  const here = plans.find((plan) => path !== null && plan.path === path);
  // Even then, a repeat of this very import adds nothing.
  if (backlog === "new")
    return { plan: plans.find((plan) => plan.path === path && plan.kept === 1 && plan.matched.size === items.length) };
  if (here || backlog === "same") return { plan: here ?? plans[0] };

  const similar = plans.filter(({ kept }) => kept >= SHARES.doubtful);
  const lookFor = path === null ? [] : unique(similar.flatMap((plan) => plan.path ?? []));
  if (lookFor.length > 0 && !missing) return { lookFor };
  const [best, next] = similar.filter((plan) => path === null || plan.path === null || missing?.includes(plan.path));
  if (!best || (best.kept >= SHARES.same && best.kept > (next?.kept ?? 0))) return { plan: best };
  throw new VouchError(
    "invalid_input",
    `This is either a later version of the plan that ${taskRef(best.tasks[0]?.id ?? 0)} came from (${best.path ?? "standard input"}), or another one that resembles it.`,
    "Add --backlog same to update those tasks, or --backlog new to bring in all of its own.",
  );
}

/** The plans that have this path or one of these titles, the closest first. */
async function plansLike(context: Context, items: readonly PlanItem[], path: string | null): Promise<EarlierPlan[]> {
  const origins = planOrigins(context).select(["id", "key", "passage", "space", "audience", "level"]);
  const rows = (await origins.where("passage", "is not", null).orderBy("id").execute()).map(({ key, ...row }) => ({
    ...row,
    number: planNumberIn(key),
    passage: JSON.parse(row.passage ?? "") as Passage,
  }));
  const titles = new Set(items.map(({ title }) => digestOf(title)));
  const atPath = rows.filter(({ passage }) => path !== null && passage.path === path);
  const alike = atPath.length > 0 ? atPath : rows.filter(({ passage }) => titles.has(passage.digests.title));
  const tasksOf = grouped(rows, ({ number }) => number);
  const plans = unique(alike.map(({ number }) => number)).map((number): EarlierPlan => {
    const tasks = tasksOf(number);
    const byPassage = new Map(tasks.map((task) => [task.passage, task]));
    const pairs = [...matchPlan([...byPassage.keys()], items)];
    const present = tasks.filter(({ passage }) => !passage.is_gone).length;
    // Only the same words count, since any two plans of one template have similar ones.
    const same = pairs.filter(
      ([at, { digests, is_gone }]) => !is_gone && digests.title === digestOf(items[at]?.title ?? ""),
    );
    return {
      number,
      path: tasks[0]?.passage.path ?? null,
      tasks,
      matched: new Map(pairs.map(([at, passage]) => [at, byPassage.get(passage) as PlannedTask])),
      kept: same.length / (present || 1),
    };
  });
  return plans.sort((a, b) => b.kept - a.kept || b.matched.size - a.matched.size || b.number - a.number);
}
