import type { Notice } from "../../core/errors/notices.ts";
import type { FileCache } from "../documents/file-cache.ts";
import type { Note } from "../documents/reviewed-note.ts";
import { isGraver } from "../model-answers/model-answers.ts";
import { Freshness } from "../results/freshness.ts";
import type { Judgment } from "./gate-jobs.ts";

/** Sees to it that a warning or failure is not lost with an answer that could not be used: a milder result goes stale, and the user is told. */
export function recordObjections(fileCache: FileCache, note: Note, { reviews, objections }: Judgment): Notice[] {
  const freshness = new Freshness(fileCache);
  return [...objections].map(([criterion, objection]) => {
    const review = reviews.find((one) => one.criterion === criterion);
    const { state, result } = freshness.of({ note, criterion });
    const isOverruled =
      !review &&
      state === "fresh" &&
      result !== undefined &&
      isGraver(objection.outcome, result.basis.outcome) &&
      !result.isLaterThan(objection.at);
    if (isOverruled) freshness.results.dispute(result, objection);
    const sequel = review
      ? ` Asked again, the model said ${review.outcome.toUpperCase()}.`
      : isOverruled
        ? ` The earlier ${result.basis.outcome} is now stale.`
        : "";
    const said = `${criterion.id} on ${note.path}: an answer that could not be used said ${objection.outcome.toUpperCase()}.`;
    return { code: "UNUSED_OBJECTION", message: `${said}${sequel} It is in ${objection.answer}.` };
  });
}
