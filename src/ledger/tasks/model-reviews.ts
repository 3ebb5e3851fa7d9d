// How a model's review of a change is stored, and whether it is still about the task as that is now.

import type { ChangeReport, HandoffReview } from "../../core/verdict/change-review.ts";
import type { Row } from "../../store/store.ts";
import { fingerprint } from "../../util/hash/hash.ts";
import type { Task } from "./tasks.ts";

type StoredReview = Pick<Row<"opinions">, "model" | "report">;

/** Criteria are left out, since they cannot be edited once a task is handed off. */
export const wordsOf = ({ title, description }: Pick<Task, "title" | "description">) =>
  fingerprint([title, description]);

export const storedReport = (task: Task, report: ChangeReport): string =>
  JSON.stringify({ ...report, words: wordsOf(task) });

export function handoffReviewOf(task: Task, { model, report }: StoredReview): HandoffReview {
  const { words, ...found } = JSON.parse(report ?? "{}");
  return { model, ...found, outdated: words !== wordsOf(task) };
}
