import { freshArtifactReview } from "./judging/artifact-review.ts";
import { admitModelCall, recordModelCall } from "./judging/metering.ts";
import { reviewJudges } from "./judging/opinions.ts";
import { freshProseReview } from "./judging/prose-review.ts";
import { reviewSpend } from "./judging/spending.ts";
import { endTurn, renewTurn, watchTurn } from "./judging/turns.ts";
import { getRecap } from "./recap/plain.ts";
import { beginRecap, finishRecap } from "./recap/writing.ts";

// They are listed with work's operations, so the smaller bundles leave them out too.

export const judgingOperations = { review_judges: reviewJudges, review_spend: reviewSpend, get_recap: getRecap };

/** For the checkout code that asks a model. */
export const askerOperations = {
  admit_model_call: admitModelCall,
  record_model_call: recordModelCall,
  renew_turn: renewTurn,
  end_turn: endTurn,
  watch_turn: watchTurn,
  begin_artifact_review: freshArtifactReview.begin,
  finish_artifact_review: freshArtifactReview.finish,
  begin_prose_review: freshProseReview.begin,
  finish_prose_review: freshProseReview.finish,
  begin_recap: beginRecap,
  finish_recap: finishRecap,
};
