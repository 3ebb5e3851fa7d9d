import { LIMITS } from "../../core/input/limits.ts";
import { disclose } from "../access/label.ts";
import type { Context } from "../context/context.ts";
import type { Judgement } from "../proof/judge.ts";
import { judgeFor, nextStep, withoutBrief } from "../proof/status.ts";
import type { Measurement } from "../requirements/index.ts";
import { type SourceState, sourcesOf } from "../sources/task-sources.ts";
import { type TaskView, viewTask } from "../task-views/task-view.ts";
import { type Origin, originOf } from "../tasks/origin.ts";
import { type StoryEntry, storyOf } from "../tasks/story.ts";
import type { Task } from "../tasks/tasks.ts";

export interface TaskStory extends TaskView, Judgement {
  /** Null unless it was imported. */
  origin: Origin | null;
  sources: SourceState[];
  story: StoryEntry[];
  story_total: number;
  /** False where the story's earlier part was left out. `more` then prints all of it. */
  complete: boolean;
  more: string | null;
  next: string | null;
}

const STORY_ENTRIES = 20;

export async function readTask(
  context: Context,
  task: Task,
  full: boolean | undefined,
  measurement?: Measurement,
  here?: boolean,
): Promise<TaskStory> {
  const view = await viewTask(context, task);
  const judgement = await (await judgeFor(here))(context, task, measurement);
  const next = await nextStep(context, task, judgement.requirements);
  if (view.brief_withheld)
    return {
      ...view,
      ...withoutBrief(judgement),
      origin: null,
      sources: [],
      story: [],
      story_total: 0,
      complete: true,
      more: null,
      next,
    };
  const { entries, total } = await storyOf(context, task, full ? LIMITS.pageItems : STORY_ENTRIES);
  const sources = await sourcesOf(context, task);
  disclose(context, ...sources.map(({ id }) => id));
  const complete = entries.length === total;
  return {
    ...view,
    ...judgement,
    origin: await originOf(context, task.id),
    sources,
    story: entries,
    story_total: total,
    complete,
    more: complete || full ? null : `vouch show ${task.ref} --full`,
    next,
  };
}
