import { someOf } from "../../util/text/text.ts";

/** Says what keeps a task from landing. It completes a sentence that begins with the task. */
export function describeObstacle(obstacle: { kind: string; reason: string; with: readonly string[] }): string {
  const { kind, reason, with: others } = obstacle;
  if (others.length === 0) return reason;
  return `${reason} ${kind === "conflict" ? "with" : "together with"} ${someOf(others)}`;
}
