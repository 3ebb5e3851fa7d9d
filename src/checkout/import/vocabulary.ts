import type { TaskStatus } from "../../core/task/task.ts";
import { wordsOf } from "../../util/text/words.ts";

// What trackers call their statuses and priorities.

const STATUSES: Record<TaskStatus, string> = {
  triage: "triage, draft, drafts, icebox, idea, ideas, proposed, pinned, someday, someday maybe",
  todo: `todo, todos, open, new, pending, backlog, ready, reopened, planned, unstarted, not started, not done, incomplete,
    selected for development, ready for development, ready for dev, ready to start, next, next up, up next, today, this week,
    product backlog, sprint backlog, things to do, inbox, offen, zu erledigen, nicht begonnen, à faire, pas commencé,
    por hacer, pendiente, sin empezar, a fazer, pendente, da fare, te doen, к выполнению, 未着手, 未开始, 待办, 시작 전`,
  doing: `doing, in progress, started, active, wip, hooked, in development, ongoing, working on it, in arbeit, in bearbeitung,
    en cours, en curso, en progreso, em andamento, in corso, в работе, 進行中, 进行中, 진행 중`,
  blocked: `blocked, deferred, on hold, hold, waiting, paused, postponed, parked, snoozed, shelved, suspended, stuck, later,
    on ice, parking lot, blockiert, zurückgestellt, bloqué, en attente, bloqueado, en espera, отложено, 保留, 보류`,
  review: "review, in review, code review, needs review, ready for review, under review",
  done: `done, closed, completed, complete, finished, resolved, fixed, shipped, released, deployed, delivered, merged,
    erledigt, fertig, abgeschlossen, geschlossen, terminé, fait, hecho, terminado, completado, finalizado, concluído, feito,
    fatto, completato, voltooid, готово, выполнено, 完了, 完成, 已完成, 완료`,
  failed: "failed",
  cancelled: `cancelled, canceled, wont do, wont fix, will not do, not doing, not planned, duplicate, rejected, declined, dropped,
    obsolete, removed, abandoned, archived, archive, deleted, discarded, withdrawn, invalid, superseded, cannot reproduce,
    abgebrochen, archiviert, annulé, archivé, cancelado, archivado, arquivado, annullato, отменено, 中止, 已取消, 취소`,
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
    entries.flatMap(([meaning, words]) => words.split(/,\s+/).map((word) => [wordKey(word), meaning])),
  );
  return (word) => meanings.get(wordKey(word));
}

const statusWord = lookup(Object.entries(STATUSES) as [TaskStatus, string][]);

/** What boards add to the name of a list, as in "3. Done 🎉", "Done - Sprint 12" and "Done (March 2024)". */
const DECORATION =
  /^(\p{Extended_Pictographic}|[qvw]?\d+|sprint|week|tasks|items|cards|january|february|march|april|may|june|july|august|september|october|november|december)$/u;

export function statusNamed(text: string): TaskStatus | undefined {
  const plainWords = () => wordsOf(text).filter((word) => !DECORATION.test(word));
  // Without their numbers, "50% done" and "1/3 done" would be done.
  return statusWord(text) ?? (/%|^\d+ ?\/ ?\d/.test(text) ? undefined : statusWord(plainWords().join(" ")));
}

/** Whether a name such as "Waiting on client" has a word that keeps work from being started. */
export function hintsAtStop(text: string): boolean {
  return wordsOf(text).some((word) => !["todo", "doing", undefined].includes(statusWord(word)));
}

const priorityWord = lookup([...PRIORITIES.entries()]);

/**
 * Also reads a number as a sheet formats it ("1.0"), and "P1 - High". A negative or fractional number is no priority.
 */
export function priorityNamed(text: string): number | undefined {
  const [, word = text] = /^(p?\d)(?:[.,]0+$|\s*[-–:(]\s*\p{L})/iu.exec(text) ?? [];
  return /^-|\d[.,]\d/.test(word) ? undefined : priorityWord(word);
}
