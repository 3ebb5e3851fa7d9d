import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Concern, EXIT_STATUS_ONLY, plainConcern } from "../../core/concern.ts";
import { fingerprint } from "../../core/hash.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Baseline } from "../../core/measurement.ts";
import { unique } from "../../core/text.ts";
import { startingContent } from "../content/baseline.ts";
import { contentOnDisk } from "../content/content.ts";
import { unlessDiskFails, writeAtomically } from "../files.ts";
import { findLoweredBar } from "../guard/guard.ts";
import type { Repository } from "../locate.ts";
import type { Look } from "../measure.ts";
import { doubtAboutCommand } from "../project/recognise.ts";
import type { Tally } from "../test-reports/tally.ts";
import type { Job } from "./jobs.ts";
import { secretMask } from "./secrets.ts";

/** What is doubtful about a passing run itself, whichever task it is for. */
export function doubtsAboutRun({ check, command, shown }: Job, tally: Tally | null): Concern[] {
  const doubt = (kind: string, message: string) => plainConcern(fingerprint([kind, check.name, shown]), message);
  const chosen = check.argv === null && doubtAboutCommand(command.argv);
  if (chosen) return [doubt("command", `the holder chose \`${shown}\`, which ${chosen}`)];
  // A command that merely turned out to be a test runner may go by its exit status.
  const unread = check.kind === "tests" && tally?.doubt();
  return unread
    ? [doubt("unread", `${EXIT_STATUS_ONLY}: ${unread}. Declare a \`report\` file, or kind = "command"`)]
    : [];
}

export interface TaskStart {
  task: string;
  baseline: Baseline | null;
}

/** How the checkout has lowered the bar for this job since the task started. `history` is the user's own checkout. */
export async function loweredBar(
  job: Job,
  seen: Look,
  tally: Tally | null,
  start: TaskStart,
  history: Repository = seen.repository,
): Promise<Concern[]> {
  const before = await startingContent({ repository: history, env: seen.env }, start.baseline);
  if (!before) {
    const message = "what the task started from is not on this machine, so its tests cannot be compared";
    return job.runsTests ? [plainConcern(fingerprint(["no baseline", seen.snapshot.version]), message)] : [];
  }
  const concerns = await findLoweredBar({
    before,
    after: contentOnDisk(seen.repository.root, seen.snapshot),
    argv: job.command.argv,
    runsTests: job.runsTests,
    globs: job.check.guard,
    run: tally?.counts() && !tally.doubt() ? { tally, ranEarlier: testsThatRan(history, start, job) } : undefined,
  });
  const { mask } = secretMask(job.command.env);
  const masked = (lines: Concern["added"]) => lines.map(({ number, text }) => ({ number, text: mask(text) }));
  return concerns.map((concern) => ({ ...concern, removed: masked(concern.removed), added: masked(concern.added) }));
}

function rollFile({ folder }: Repository, { task, baseline }: TaskStart, { check, shown }: Job): string {
  return join(folder, "rolls", fingerprint([task, baseline?.commit, check.name, shown]).slice(0, 32));
}

function testsThatRan(repository: Repository, start: TaskStart, job: Job): string[] {
  return unlessDiskFails(() => readFileSync(rollFile(repository, start, job), "utf8").split("\n")) ?? [];
}

/** Notes which tests ran, passing or not, so that a later run of the task is missed if it leaves one out. */
export function rememberRoll(repository: Repository, start: TaskStart, job: Job, tally: Tally): void {
  const names = unique([
    ...testsThatRan(repository, start, job),
    ...tally.named("failed"),
    ...tally.named("passed"),
  ]).slice(0, LIMITS.testNames);
  if (names.length > 0) unlessDiskFails(() => writeAtomically(rollFile(repository, start, job), names.join("\n")));
}
