import { someOf } from "../../util/text/text.ts";
import type { Obstacle } from "../measurement/landing-facts.ts";

/** It completes a sentence that begins with the task. */
export function describeObstacle({ kind, reason, with: others }: Pick<Obstacle, "kind" | "reason" | "with">): string {
  if (others.length === 0) return reason;
  return `${reason} ${kind === "conflict" ? "with" : "together with"} ${someOf(others)}`;
}
