import * as z from "zod/mini";
import { name, optional } from "../core/fields.ts";
import { LIMITS } from "../core/limits.ts";
import type { Measurement } from "../core/measurement.ts";
import { parseRef } from "../core/refs.ts";
import { type Context, defineOperation } from "./context.ts";
import { type Judgement, judge } from "./proof/judge.ts";
import { type RunView, viewRun } from "./proof/runs.ts";
import { nextStep } from "./proof/status.ts";
import { type NoteView, viewNote } from "./talk/notes.ts";
import { namedOrHeldTask } from "./tasks/claims.ts";
import { type StoryEntry, storyOf } from "./tasks/story.ts";
import type { Task } from "./tasks/task.ts";
import { type TaskView, viewTask } from "./tasks/view.ts";

export interface TaskStory extends TaskView, Judgement {
  story: StoryEntry[];
  story_total: number;
  /** False where the story's earlier part was left out. `more` then prints all of it. */
  complete: boolean;
  more: string | null;
  next: string | null;
}

export type Shown = ({ kind: "task" } & TaskStory) | ({ kind: "note" } & NoteView) | ({ kind: "run" } & RunView);

const STORY_ENTRIES = 20;

export const read = defineOperation({
  summary: "Show a task with its whole story, a note, or a run with its log",
  effect: "read",
  input: () =>
    z.strictObject({
      id: optional(name(), "T-7, note:42 or run:3 (default: the task you hold)"),
      full: optional(z.boolean(), "Show all of it, however long"),
      here: optional(z.boolean(), "Judge this checkout rather than the holder's"),
    }),
  async handler(context, input, measurement: Measurement | undefined): Promise<Shown> {
    const ref = input.id === undefined ? undefined : parseRef(input.id);
    if (ref?.kind === "note") return { kind: "note", ...(await viewNote(context, ref.id)) };
    if (ref?.kind === "run") return { kind: "run", ...(await viewRun(context, ref.id)) };
    return {
      kind: "task",
      ...(await tell(context, await namedOrHeldTask(context, input.id), input.full, measurement)),
    };
  },
});

async function tell(
  context: Context,
  task: Task,
  full: boolean | undefined,
  measurement?: Measurement,
): Promise<TaskStory> {
  const judgement = await judge(context, task, measurement);
  const { entries, total } = await storyOf(context, task, full ? LIMITS.pageItems : STORY_ENTRIES);
  const complete = entries.length === total;
  return {
    ...(await viewTask(context, task)),
    ...judgement,
    story: entries,
    story_total: total,
    complete,
    more: complete || full ? null : `vouch show ${task.ref} --full`,
    next: await nextStep(context, task, judgement.requirements),
  };
}
