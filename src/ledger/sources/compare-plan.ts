import { LIMITS } from "../../core/input/limits.ts";
import { tryPath } from "../../core/input/refs.ts";
import { hasChanged, matchPlan } from "../../core/plan/match.ts";
import type { Citation, Passage } from "../../core/plan/passage.ts";
import { readPlan } from "../../core/plan/plan.ts";
import type { Context } from "../context/context.ts";
import type { Task } from "../tasks/tasks.ts";
import { resolveSource } from "./sources.ts";

/** Finds the task in the caller's copy of its plan, as an import would. */
export async function compareWithPlan(
  context: Context,
  { started_at }: Task,
  passage: Passage,
  allPassages: () => Promise<Passage[]>,
): Promise<Citation> {
  const { id, path, lines, behind, changed_at, is_gone, title, serial } = passage;
  const isUpdated = started_at !== null && changed_at !== null && changed_at >= started_at;
  const change = behind.length > 0 ? "behind" : isUpdated ? "updated" : null;
  const stored = { id, path, lines, behind, compared: false, change: is_gone ? "gone" : change } as const;

  const source = path && title && tryPath(path) ? await resolveSource(context, { type: "file", path }) : undefined;
  if (!source || source.status === "unavailable" || source.text === null || source.bytes > LIMITS.planBytes)
    return stored;
  const { items } = readPlan(source.text, path);
  if (items.length > LIMITS.planTasks) return stored;
  const matched = matchPlan(await allPassages(), items);
  const item = items.find((_, position) => matched.get(position)?.serial === serial);
  if (!item) return { ...stored, compared: true, change: "gone" };
  const isEdited = hasChanged(passage, item, (position) => matched.get(position)?.serial);
  return { ...stored, lines: item.lines, compared: true, change: isEdited ? "edited" : change };
}
