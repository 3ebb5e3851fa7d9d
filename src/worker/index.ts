// The worker takes ready tasks, gives each to a headless harness, and hands off the result.

import * as z from "zod/mini";
import { defineOperation } from "../checkout/workspace/workspace.ts";
import { parseDuration } from "../core/input/duration.ts";
import { line, listOf, name, optional, positive, spaceField } from "../core/input/input-fields.ts";
import { LIMITS } from "../core/input/limits.ts";
import { HARNESS_CHOICES, HOOKED_HARNESSES } from "../harnesses/index.ts";

const workerInput = () =>
  z.strictObject({
    harness: optional(z.enum(HOOKED_HARNESSES), `${HARNESS_CHOICES} (default: the first that is installed)`),
    model: optional(name(), "The harness's model"),
    jobs: optional(
      positive(LIMITS.workerJobs),
      "Work on this many tasks at once, each in a worktree and on a branch of its own",
    ),
    land: optional(
      z.boolean(),
      "Land each verified task on the integration branch, and give one that clashes to an agent again",
    ),
    retries: optional(
      z.int().check(z.minimum(0), z.maximum(LIMITS.workerRetries)),
      "How often to try a task again (default 2)",
    ),
    max_tasks: optional(positive(LIMITS.pageItems), "Stop after this many tasks"),
    timeout: optional(
      name().check(
        z.refine(
          (text) => (parseDuration(text) ?? Number.NaN) <= LIMITS.timeoutMs,
          "must be a duration such as 30m, up to 24h",
        ),
      ),
      "How long one attempt may take (default 1h)",
    ),
    labels: optional(listOf(name()), "Only tasks with all of these labels"),
    space: spaceField(),
    writable: optional(listOf(line()), "A path outside the worktree that the agent and the checks may write to"),
    no_sandbox: optional(z.boolean(), "Run the agent and the checks with all your rights"),
    args: optional(listOf(line()), "More arguments for the harness"),
  });

export type WorkerRequest = z.output<ReturnType<typeof workerInput>>;

export const workerOperations = {
  run_worker: defineOperation({
    summary: "Have a headless harness do the ready tasks, run their checks, hand them off, and land them if asked",
    effect: "write",
    sideEffects: () => ({ writes: [], starts: "programs" }),
    needsShell: true,
    input: workerInput,
    handler: async (workspace, input) => (await import("./worker.ts")).work(workspace, input),
  }),
};
