import * as z from "zod/mini";
import { VouchError } from "../../core/errors/errors.ts";
import { listOf, name, optional, positive, reference, spaceField, spaceName } from "../../core/input/input-fields.ts";
import { parseRef, type Ref, refType, tryRef } from "../../core/input/refs.ts";
import { TASK_STATUSES } from "../../core/task/task.ts";
import { type Context, defineOperation } from "../context/context.ts";
import { pagingFields, resumePaging } from "../context/paging.ts";
import { loadEntry, notFound } from "../entries/entries.ts";
import { type RunView, viewRun } from "../evidence/runs.ts";
import { spaceOf } from "../membership/membership.ts";
import { type SessionView, viewSessions } from "../membership/presence.ts";
import type { Feed } from "../posts/feed.ts";
import type { ReportView } from "../reports/reports.ts";
import type { Measurement } from "../requirements/index.ts";
import type { Board } from "../task-views/space-board.ts";
import { namedOrHeldTask } from "../tasks/claims.ts";
import type { ShownSource } from "./read-source.ts";
import { readTask, type TaskStory } from "./read-task.ts";

export type Shown =
  | ({ type: "task"; markdown?: string } & TaskStory)
  | ({ type: "run" } & RunView)
  | ({ type: "report" } & ReportView)
  | ({ type: "session" } & SessionView)
  | ({ type: "board" } & Board)
  | ({ type: "feed" } & Feed)
  | ShownSource;

function readInput() {
  const status = z.enum(["open", ...TASK_STATUSES]);
  return z.strictObject({
    id: optional(reference(), "Any id that search returns, run:3, report:3 or file:PATH (default: the task you hold)"),
    view: optional(
      z.enum(["feed", "board"]),
      "`feed`: a whole thread, or what is new in a space. `board`: a space's tasks",
    ),
    full: optional(z.boolean(), "Show all of it, however long"),
    here: optional(z.boolean(), "Judge this checkout rather than the holder's"),
    format: optional(z.enum(["markdown"]), "Of a task: `markdown` gives its evidence as a pull request's description"),
    lines: optional(name(), "Of a file or note: these lines, such as 10-40"),
    version: optional(positive(), "Of a note or asset: this version"),
    space: spaceField(),
    status: optional(
      z.union([status, listOf(status)], `must be open, or some of: ${TASK_STATUSES.join(", ")}`),
      "Of a board: only tasks in these statuses",
    ),
    assignee: optional(
      name(),
      "Of a board: only tasks that this name, or `me`, holds, finished or is assigned; `open` for nobody",
    ),
    ...pagingFields(),
  });
}

type ReadInput = z.output<ReturnType<typeof readInput>>;

/** The input fields that apply only to some types of thing. */
const APPLIES_TO = {
  format: ["task"],
  lines: ["note", "chronicle", "asset", "file", "msg"],
  version: ["note", "asset"],
  status: ["board"],
  assignee: ["board"],
  limit: ["board", "feed"],
  id: ["feed", "task", "note", "msg", "chronicle", "asset", "file", "session", "run", "report"],
};

export const read = defineOperation({
  summary: "Open anything by its id: a task with its story, a message with its thread, a file by lines",
  effect: "read",
  input: readInput,
  async handler(context, given, measurement: Measurement | undefined): Promise<Shown> {
    const paging = resumePaging(context, read, withSpaceNamed(given));
    const { input } = paging;
    const ref = input.id === undefined || refType(input.id) === "task" ? undefined : parseRef(input.id);
    const type = input.view ?? ref?.type ?? "task";
    for (const [field, types] of Object.entries(APPLIES_TO)) {
      if (Reflect.get(input, field) === undefined || types.includes(type)) continue;
      throw new VouchError("invalid_input", `${field} does not go with a ${type}.`, `It is for: ${types.join(", ")}.`);
    }
    if (type === "board")
      return { type, ...(await (await import("../task-views/space-board.ts")).boardOf(context, paging)) };
    if (type !== "feed") return open(context, ref, input, measurement);
    const { spaceFeedOf, threadFeedOf } = await import("../posts/feed.ts");
    if (input.id !== undefined)
      return {
        type,
        ...(await threadFeedOf(context, await loadEntry(context, input.id, ["msg", "note", "task"]), paging)),
      };
    return { type, ...(await spaceFeedOf(context, await spaceOf(context, input.space), input.full ?? false, paging)) };
  },
});

/** A space's id is its name, so `id` may name the space of a view, just as it names a thread. */
function withSpaceNamed(given: ReadInput): ReadInput {
  const { id, ...rest } = given;
  const isSpace = given.view && given.space === undefined && id && !tryRef(id) && z.safeParse(spaceName(), id).success;
  return isSpace ? { ...rest, space: id } : given;
}

/** Without `ref` the id is taken for a task's, since a task can also be named by an old id or not at all. */
async function open(
  context: Context,
  ref: Ref | undefined,
  input: ReadInput,
  measurement: Measurement | undefined,
): Promise<Shown> {
  switch (ref?.type) {
    case undefined: {
      const task = await readTask(
        context,
        await namedOrHeldTask(context, input.id),
        input.full,
        measurement,
        input.here,
      );
      if (!input.format) return { type: "task", ...task };
      return {
        type: "task",
        ...task,
        markdown: await (await import("./pull-request.ts")).describeForPullRequest(context, task),
      };
    }
    case "run":
      return { type: "run", ...(await viewRun(context, ref.id)) };
    case "report":
      return { type: "report", ...(await (await import("../reports/reports.ts")).viewReport(context, ref.id)) };
    case "session": {
      const [session] = await viewSessions(context, [ref.id]);
      if (!session) throw notFound(ref);
      return { type: "session", ...session };
    }
    default:
      return (await import("./read-source.ts")).readSource(context, ref as Ref, {
        ...input,
        space: input.space && (await spaceOf(context, input.space)),
      });
  }
}
