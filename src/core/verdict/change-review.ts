// What a model said of a handoff's change, when asked whether it does what was asked and what is claimed.

import { clip } from "../../util/text/text.ts";
import type { Caution } from "./caution.ts";

/** The required review that is about the task's change, and not about notes. */
export const CHANGE_REVIEW = "change";

export interface ChangeFinding {
  /** Where the quotation is from. What is absent from the diff is shown by the words that ask for it or claim it. */
  source: "diff" | "task" | "handoff";
  /** These two are null unless it quotes the diff. A removed line has the number of the line that now stands in its place. */
  path: string | null;
  line: number | null;
  quote: string;
  reason: string;
}

export interface ChangeReport {
  findings: ChangeFinding[];
  /** The changed files that the model could not be shown, since they are not text or were too big to keep. */
  unread: string[];
}

export interface ChangeReview extends ChangeReport {
  /** The model that served the call. */
  model: string;
}

export interface HandoffReview extends ChangeReview {
  /** Whether the task has been put in other words since the model read it. */
  outdated: boolean;
}

export function cautionsOfReview({ model, findings, unread }: ChangeReview): Caution[] {
  const kind = "model-finding";
  return [
    ...findings.map(({ source, path, line, quote, reason }): Caution => {
      const message = `${model} on the ${source}'s "${clip(quote, 80)}": ${reason}`;
      return { kind, path, line, message };
    }),
    ...unread.map((path): Caution => ({ kind, path, line: null, message: `${model} could not be shown this file` })),
  ];
}
