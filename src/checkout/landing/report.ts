import type { Notice } from "../../core/errors/notices.ts";
import type { Obstacle } from "../../core/measurement/landing-facts.ts";
import { describeObstacle } from "../../core/task/obstacle.ts";
import type { Waiting } from "./assembly/candidate.ts";
import type { LandRequest } from "./index.ts";
import type { PullRequest } from "./pull-request.ts";
import type { Round } from "./round.ts";
import { describeFailures } from "./trials/obstacles.ts";

export interface Refusal extends Obstacle {
  /** A task or a branch. */
  task: string;
  /** Whom a task goes back to. */
  holder: string | null;
}

export interface LandReport {
  branch: string;
  dry_run: boolean;
  /** The tasks and branches that have landed now, or that would in a dry run. */
  landed: string[];
  refused: Refusal[];
  waiting: Waiting[];
  /** The tasks that the branch had already, without the ledger's knowing or although they were named. */
  found: { task: string; commit: string; reverted: boolean }[];
  /** Where the branch is now, if it has moved. */
  commit: string | null;
  /** How often the checks were run. */
  runs: number;
  /** The tests that failed and then passed on the same content. */
  flaky: string[];
  /** Set if the branch fails by itself, and nothing mends it. */
  broken: Pick<Obstacle, "reason" | "run" | "lines"> | null;
  /** The remote that has the result, if it was pushed. */
  pushed: string | null;
  pull_request: PullRequest | null;
  notices: Notice[];
}

export function reportOf(
  { arrivals, notices, passing, refused, waiting, flaky, broken }: Round,
  branch: string,
  request: LandRequest,
): Omit<LandReport, "runs"> {
  const [first] = broken;
  return {
    branch,
    dry_run: request.dry_run ?? false,
    landed: passing.map(({ id }) => id),
    refused: refused.map(({ candidate: { id, subject }, obstacle }) => ({
      task: id,
      ...obstacle,
      reason: describeObstacle(obstacle),
      holder: subject?.holder ?? null,
    })),
    waiting,
    found: arrivals.found.map(({ task, commit, reverted }) => ({ task, commit, reverted })),
    commit: null,
    flaky: flaky.map(({ test, check }) => test ?? check ?? ""),
    broken: first ? { reason: describeFailures(broken), run: first.run, lines: first.lines } : null,
    pushed: null,
    pull_request: null,
    notices,
  };
}
