// The reasons for which a handoff is in the review queue.

/** Each with its plain word, the worst first. */
export const QUEUE_WORDS = {
  DISAGREEMENT: "runner disagrees",
  REGRESSED: "regressed",
  FAILING: "failing",
  OUTDATED: "out of date",
  UNVERIFIED: "unverified",
  WAIVED: "waived",
  REVIEW: "needs review",
  LANDING_REFUSED: "could not land",
  CAUTIONS: "has cautions",
} as const;

export type QueueCode = keyof typeof QUEUE_WORDS;

export const QUEUE_CODES = Object.keys(QUEUE_WORDS) as [QueueCode, ...QueueCode[]];
