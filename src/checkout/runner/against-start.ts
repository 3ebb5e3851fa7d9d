import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { RunResult } from "../../core/measurement.ts";
import { someOf } from "../../core/text.ts";
import { startingContent } from "../content/baseline.ts";
import { type Content, changedPaths, contentOnDisk } from "../content/content.ts";
import { inScratchCopy } from "../content/scratch.ts";
import { ContentStore } from "../content/store.ts";
import { unlessDiskFails } from "../files.ts";
import { type Overlay, overlayOf } from "../guard/overlay.ts";
import { isNamed } from "../guard/roll-call.ts";
import type { Look } from "../measure.ts";
import { bytePath, globsMatcher } from "../snapshot/paths.ts";
import { FILE_MODES } from "../snapshot/snapshot.ts";
import type { CallControls } from "../workspace.ts";
import { executeElsewhere } from "./elsewhere.ts";
import { type Execution, plainResult } from "./execute.ts";
import type { Job } from "./jobs.ts";
import { RunLog } from "./log.ts";
import type { TaskStart } from "./scrutiny.ts";

/**
 * Shows that the task's tests notice its change: they fail on the content that it started from, and pass on the
 * present content in the same surroundings, so that a missing dependency cannot pose as the failure.
 */
export async function runAgainstStart(
  controls: CallControls,
  jobs: readonly Job[],
  seen: Look,
  start: TaskStart,
): Promise<Execution> {
  const unrun = (result: RunResult): Execution => ({ result, log: new RunLog(), tally: null, after: seen });
  const before = await startingContent(seen, start.baseline);
  if (!before) return unrun(plainResult("unavailable", "what the task started from is not on this machine"));
  const after = contentOnDisk(seen.repository.root, seen.snapshot);
  const isWatched = globsMatcher(jobs.flatMap(({ check }) => check.guard));
  const overlay = await overlayOf(before, after, (path) => isWatched(bytePath(path)));
  if (!overlay.hasTests) return unrun(plainResult("failed", "the task has no new or changed tests"));

  const began = performance.now();
  const store = new ContentStore(seen.repository, seen.env);
  const { commit } = await store.keep(seen.snapshot);
  const runOn = (job: Job, files: Overlay["files"]) =>
    inScratchCopy(seen.repository, store, commit, (copy) => {
      lay(copy.root, files);
      return executeElsewhere(controls, job, { original: seen, copy, borrows: true });
    });
  const atStart = await reverting(before, after);

  let last = unrun(plainResult("unavailable"));
  for (const job of jobs) {
    const earlier = await runOn(job, new Map([...atStart, ...overlay.files]));
    const conclude = (outcome: RunResult["outcome"], reason: string, { log }: Execution = earlier): Execution => {
      const result = {
        ...plainResult(outcome, reason),
        tests: earlier.result.tests,
        duration_ms: Math.round(performance.now() - began),
      };
      return { result, log, tally: earlier.tally, after: seen };
    };
    const { outcome, reason } = earlier.result;
    if (outcome === "passed" || outcome === "empty")
      last = conclude("failed", "the task's tests pass on the starting content too, so they do not notice its change");
    else if (!["failed", "timed-out", "killed"].includes(outcome))
      return conclude("unavailable", reason ?? `the run on the starting content was ${outcome}`);
    else {
      const untouched = await oldFailures(earlier, overlay, () => runOn(job, atStart));
      if (untouched) {
        last = conclude("failed", `only tests that failed at the start fail there: ${untouched}`);
        continue;
      }
      const control = await runOn(job, new Map());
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

/** The failures' names, if none of them is the task's doing. Only a run on the bare start can tell, so that is made if need be. */
async function oldFailures(
  { result, tally }: Execution,
  { touched }: Overlay,
  runOnStart: () => Promise<Execution>,
): Promise<string | undefined> {
  const failures = tally?.named("failed") ?? [];
  if (failures.some((reported) => touched.some((name) => isNamed(reported, name)))) return undefined;
  const bare = await runOnStart();
  const known = bare.tally?.named("failed") ?? [];
  const isNew =
    bare.result.outcome === "passed" ||
    bare.result.outcome === "empty" ||
    failures.some((name) => !known.includes(name));
  // Tests that no longer compile, or one more failure under no name, are news too.
  const differs =
    (result.tests?.failed ?? 0) > (bare.result.tests?.failed ?? 0) || (failures.length === 0 && known.length > 0);
  return isNew || differs ? undefined : someOf(failures) || "the run failed there already";
}

/** The files that turn the present content back into the start's. */
async function reverting(before: Content, after: Content): Promise<Overlay["files"]> {
  const files: Overlay["files"] = new Map();
  for (const path of changedPaths(before, after)) {
    const file = before.get(path);
    files.set(path, file ? { bytes: await file.read(), mode: file.mode } : null);
  }
  return files;
}

function lay(root: string, files: Overlay["files"]): void {
  // All removals first, since a file may take a folder's place. One whose folder is now a file or link goes with that.
  for (const path of [...files.keys()].sort())
    unlessDiskFails(() => rmSync(join(root, path), { force: true, recursive: true }));
  for (const [path, file] of files) {
    if (!file) continue;
    const target = join(root, path);
    mkdirSync(dirname(target), { recursive: true });
    if (file.mode === FILE_MODES.link) symlinkSync(file.bytes, target);
    else writeFileSync(target, file.bytes, { mode: file.mode === FILE_MODES.executable ? 0o755 : 0o644 });
  }
}
