import * as z from "zod/mini";
import { filled } from "../input/input-fields.ts";
import { LIMITS } from "../input/limits.ts";
import { CHANGE_REVIEW } from "./change-review.ts";

// A task requires a review as GATE:PATH: a gate, bundle or lens, and a note or folder from the top of the repository.
// The one other form is `change`.

const FORM = /^(?!critique:)([\w][\w./-]*):(?!\/|(?:.*\/)?\.\.(?:\/|$))([^\n\\]+)$/;

export const requiredReview = () =>
  filled(LIMITS.pathLength).check(
    z.regex(
      new RegExp(`^${CHANGE_REVIEW}$|${FORM.source}`),
      "must be GATE:PATH, such as clarity/point-first:docs/plan.md, with a path inside the repository, or the word change. A critique has no verdict",
    ),
  );

export function partsOfReview(review: string): { gate: string; path: string } {
  const [, gate = "", path = ""] = FORM.exec(review) ?? [];
  return { gate, path };
}

/** Counts a project's stored review results. `warn` and `fail` count only fresh ones. */
export type ReviewCounts = Record<"fresh" | "stale" | "missing" | "orphaned" | "warn" | "fail", number>;
