import type { RunResult } from "../../core/verdict/run-evidence.ts";
import { someOf } from "../../util/text/text.ts";
import { History, startingContent } from "../base/base.ts";
import type { TaskStart } from "../change/task-change.ts";
import { contentOnDisk, type FileTree } from "../content/content.ts";
import { declaredNamesOf } from "../guard/declared-tests.ts";
import { type Overlay, overlayOf } from "../guard/overlay.ts";
import type { CheckJob } from "../project/check-job.ts";
import { RunLog } from "../run-log/run-log.ts";
import { bytePath, globsMatcher } from "../snapshot/byte-paths.ts";
import type { CheckoutScan } from "../snapshot/checkout-scan.ts";
import type { CallControls } from "../workspace/workspace.ts";
import type { Execution } from "./execute.ts";
import { plainResult } from "./run-reader.ts";
import { executeOnCopy } from "./scratch-run.ts";

/**
 * Shows that the task's tests notice its change: they fail on the content that it started from, and pass on the
 * present content in the same surroundings, so that a missing dependency cannot pose as the failure.
 */
export async function runAgainstStart(
  controls: CallControls,
  jobs: readonly CheckJob[],
  scanned: CheckoutScan,
  start: TaskStart,
): Promise<Execution> {
  const unrun = (result: RunResult): Execution => ({
    result,
    log: new RunLog(),
    tally: null,
    after: scanned,
    environmentConcerns: [],
  });
  const before = start.contract?.is_implied
    ? (await new History(scanned).presentBase(start.own_commits))?.content
    : await startingContent(scanned, start.baseline);
  if (!before) return unrun(plainResult("unavailable", "what the task started from is not on this machine"));
  const after = contentOnDisk(scanned.repository.root, scanned.snapshot);
  const isWatched = globsMatcher(jobs.flatMap(({ check }) => check.guard));
  const overlay = await overlayOf(before, after, (path) => isWatched(bytePath(path)));
  if (!overlay.hasTests) {
    const inseparable = `its only new tests are inside ${someOf(overlay.inseparable)}, which the start lacks. Add one under tests/`;
    return unrun(
      plainResult("failed", overlay.inseparable.length > 0 ? inseparable : "the task has no new or changed tests"),
    );
  }

  const began = performance.now();
  const runOn = (job: CheckJob, content: FileTree) => executeOnCopy(controls, job, scanned, content);

  let last = unrun(plainResult("unavailable"));
  for (const job of jobs) {
    const earlier = await runOn(job, overlay.content);
    const conclude = (outcome: RunResult["outcome"], reason: string, { log }: Execution = earlier): Execution => {
      const result = {
        ...plainResult(outcome, reason),
        tests: earlier.result.tests,
        duration_ms: Math.round(performance.now() - began),
      };
      return { ...earlier, result, log, after: scanned };
    };
    const { outcome, reason } = earlier.result;
    if (outcome === "passed" || outcome === "empty")
      last = conclude("failed", "the task's tests pass on the starting content too, so they do not notice its change");
    else if (!["failed", "timed-out", "killed"].includes(outcome))
      return conclude("unavailable", reason ?? `the run on the starting content was ${outcome}`);
    else {
      const untouched = await oldFailures(earlier, overlay, () => runOn(job, before));
      if (untouched) {
        last = conclude("failed", `only tests that failed at the start fail there: ${untouched}`);
        continue;
      }
      const control = await runOn(job, after);
      if (control.result.outcome === "passed")
        return conclude("passed", "its tests fail on the starting content, and pass now");
      return conclude(
        "unavailable",
        `the tests do not pass on a copy of this checkout either. Mend them, or give checks.${job.check.name} a \`setup\``,
        control,
      );
    }
  }
  return last;
}

/**
 * Returns the names of the failed tests if all of them failed before the task too. It runs the unchanged start to find
 * out.
 */
async function oldFailures(
  { result, tally }: Execution,
  { touched }: Overlay,
  runOnStart: () => Promise<Execution>,
): Promise<string | undefined> {
  const failures = tally?.named("failed") ?? [];
  const failing = declaredNamesOf(failures);
  if (touched.some((name) => failing.has(name))) return undefined;
  const bare = await runOnStart();
  const known = bare.tally?.named("failed") ?? [];
  const isNew =
    bare.result.outcome === "passed" ||
    bare.result.outcome === "empty" ||
    failures.some((name) => !known.includes(name));
  // Tests that no longer compile, or one more failure that has no name, also count as new failures.
  const differs =
    (result.tests?.failed ?? 0) > (bare.result.tests?.failed ?? 0) || (failures.length === 0 && known.length > 0);
  return isNew || differs ? undefined : someOf(failures) || "the run failed there already";
}
