import type { TaskStatus } from "../../core/task/task.ts";
import { wordsOf } from "../../util/text/words.ts";

// What trackers call their statuses and priorities.

const STATUSES: Record<TaskStatus, string> = {
  triage: "triage, draft, icebox, idea, proposed, pinned",
  todo: "todo, open, new, pending, backlog, ready, reopened, planned, unstarted, not started, selected for development",
  doing: "doing, in progress, started, active, wip, hooked, in development",
  blocked: "blocked, deferred, on hold, waiting, paused",
  review: "review, in review, code review, needs review, ready for review",
  done: "done, closed, completed, complete, finished, resolved, fixed, shipped, released",
  failed: "failed",
  cancelled: "cancelled, canceled, wont do, wont fix, not planned, duplicate, rejected, declined, dropped, obsolete",
};

const PRIORITIES = [
  "0, p0, highest, critical, urgent, blocker",
  "1, p1, high, major",
  "2, p2, medium, med, normal, none, no priority",
  "3, p3, low, minor",
  "4, p4, lowest, trivial, backlog",
];

/** "To Do", "to-do" and "TODO" are one word. */
export const wordKey = (text: string): string => wordsOf(text).join("") || text;

function lookup<Meaning>(entries: [Meaning, string][]): (word: string) => Meaning | undefined {
  const meanings = new Map(
    entries.flatMap(([meaning, words]) => words.split(", ").map((word) => [wordKey(word), meaning])),
  );
  return (word) => meanings.get(wordKey(word));
}

export const statusNamed = lookup(Object.entries(STATUSES) as [TaskStatus, string][]);

const priorityWord = lookup([...PRIORITIES.entries()]);

/**
 * Also reads a number as a sheet formats it ("1.0"), and "P1 - High". A negative or fractional number is no priority.
 */
export function priorityNamed(text: string): number | undefined {
  const [, word = text] = /^(p?\d)(?:[.,]0+$|\s*[-–:(]\s*\p{L})/iu.exec(text) ?? [];
  return /^-|\d[.,]\d/.test(word) ? undefined : priorityWord(word);
}
