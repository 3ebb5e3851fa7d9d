// Reviews of task work and of changes by a model, and what they cost.

export const publicOperations = {
  review_judges: async () => (await import("./opinions.ts")).reviewJudges,
  review_spend: async () => (await import("./spending.ts")).reviewSpend,
};

export const internalOperations = {
  admit_model_call: async () => (await import("./metering.ts")).admitModelCall,
  renew_model_call: async () => (await import("./metering.ts")).renewModelCall,
  record_model_call: async () => (await import("./metering.ts")).recordModelCall,
  renew_turn: async () => (await import("./model-call-leases.ts")).renewLease,
  end_turn: async () => (await import("./model-call-leases.ts")).endLease,
  watch_turn: async () => (await import("./model-call-leases.ts")).watchLease,
  begin_artifact_review: async () => (await import("./artifact-review.ts")).freshArtifactReview.begin,
  finish_artifact_review: async () => (await import("./artifact-review.ts")).freshArtifactReview.finish,
  begin_prose_review: async () => (await import("./prose-review.ts")).freshProseReview.begin,
  finish_prose_review: async () => (await import("./prose-review.ts")).freshProseReview.finish,
  begin_change_review: async () => (await import("./change-review.ts")).beginChangeReview,
  finish_change_review: async () => (await import("./change-review.ts")).finishChangeReview,
};
