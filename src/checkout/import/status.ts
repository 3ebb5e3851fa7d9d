import { CLOSED_STATUSES, type TaskStatus } from "../../core/task/task.ts";
import type { Content } from "../../ledger/import/input.ts";
import { quoted } from "../../util/text/text.ts";
import { type DateOrder, parseDate } from "./dates.ts";
import type { ForeignTask } from "./foreign-task.ts";
import { statusNamed, wordKey } from "./vocabulary.ts";

/** The importer's choices for what the file leaves ambiguous. */
export interface Conventions {
  dateOrder: DateOrder | undefined;
  /** The meaning of each status word, keyed by `wordKey`. */
  statuses: ReadonlyMap<string, TaskStatus>;
  now: number;
}

interface Standing {
  status: Content["status"];
  /** Why it is blocked or cancelled, where its status does not say. */
  reason?: string;
  problem?: ForeignTask["problems"][number];
}

const isStartable = (status: TaskStatus | undefined) => status === "todo" || status === "doing";

/** The status that a task comes in with. It is `todo` only if nothing in its record says, or may say, otherwise. */
export function standingOf(task: ForeignTask, conventions: Conventions): Standing {
  const { status: word, ending, doubt } = task;
  const chosen = conventions.statuses.get(wordKey(word));
  const named = chosen ?? task.impliedStatus ?? (word ? statusNamed(word) : "todo");
  // A task that was given up is often ticked off too.
  const isSettled = (chosen && !isStartable(chosen)) || named === "cancelled" || named === "failed";
  const status = isSettled ? named : (ending ?? named);
  if (status && status !== "doing" && CLOSED_STATUSES.includes(status)) return { status };
  if (task.archived) return { status: "cancelled", reason: "It was archived before it was finished." };

  const hold = task.hold || deferralOf(task, conventions);
  if (hold && (status === undefined || isStartable(status)))
    return { status: "blocked", reason: hold, problem: ["not_ready", `${hold} So it is blocked.`] };
  if (status === undefined) {
    const message = `Its status ${quoted(word)} is unknown, so it waits in triage. To say what it means: --status WORD=STATUS`;
    return { status: "triage", problem: ["unknown_value", message] };
  }
  if (doubt && !chosen && isStartable(status))
    return { status: "triage", problem: ["not_ready", `${doubt}, so it waits in triage.`] };
  if (status !== "doing") return { status };
  return { status: "todo", problem: ["not_held", `It was ${quoted(word)}, and is todo until someone starts it.`] };
}

function deferralOf({ deferred }: ForeignTask, { dateOrder, now }: Conventions): string {
  const isOver = !deferred || (parseDate(deferred, dateOrder) ?? Number.POSITIVE_INFINITY) <= now;
  return isOver ? "" : `It is deferred until ${quoted(deferred)}.`;
}
