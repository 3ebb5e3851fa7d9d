// The review of a change: a model must have read the handoff, and whatever it found needs a reviewer.

import { CHANGE_REVIEW, cautionsOfReview, type HandoffReview } from "../../core/verdict/change-review.ts";
import { plainConcern } from "../../core/verdict/concern.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { someOf, unique } from "../../util/text/text.ts";
import type { ProofTarget } from "../evidence/evidence.ts";
import { requirementNamed } from "./builders.ts";

/** Every answer about the handoff counts, so that neither an edit of the task nor asking again clears a finding. */
export function judgeChangeReview(
  target: Pick<ProofTarget, "ref">,
  handoff?: { id: number; model_reviews: readonly HandoffReview[] },
): Requirement {
  const requirement = requirementNamed("review", `review ${CHANGE_REVIEW}`);
  const ask = { action: "ask", text: `vouch review change ${target.ref}` } as const;
  if (!handoff?.model_reviews.length) return requirement.is("missing", "a model has yet to review the handoff", ask);
  // Answers are only ever added, so a finding keeps its position, and an approval covers no later one.
  const concerns = handoff.model_reviews.flatMap(cautionsOfReview).map(({ path, line, message }, index) => ({
    ...plainConcern("gate", `gate:${CHANGE_REVIEW}:${handoff.id}:${index}`, message),
    path,
    line,
  }));
  const models = unique(handoff.model_reviews.filter(({ outdated }) => !outdated).map(({ model }) => model));
  if (models.length === 0)
    return { ...requirement.is("stale", "the task's words changed since the review", ask), concerns };
  if (concerns.length > 0) return requirement.raises(target, concerns);
  return requirement.is("passed", `in the opinion of ${someOf(models)}`);
}
