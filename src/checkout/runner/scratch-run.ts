import { delimiter, join, relative } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { anyPattern, ECOSYSTEMS } from "../../ecosystems/index.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { cannotStart, requireRunnable } from "../../system/process/process.ts";
import { someOf } from "../../util/text/text.ts";
import { contentOnDisk, type FileTree } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { dependencyFolders, linkDependencies } from "../content/installed-dependencies.ts";
import { inScratchCopy, replaceContent } from "../content/scratch.ts";
import type { CheckJob } from "../project/check-job.ts";
import type { Repository } from "../repository/repository.ts";
import { otherWorktrees } from "../repository/worktrees.ts";
import { displayPath } from "../snapshot/byte-paths.ts";
import { type CheckoutScan, scanCheckout } from "../snapshot/checkout-scan.ts";
import { pathOf } from "../snapshot/snapshot.ts";
import type { CallControls } from "../workspace/workspace.ts";
import { type Execution, execute } from "./execute.ts";
import { plainResult } from "./run-reader.ts";

export interface ScratchRun {
  /** The user's checkout, whose vouch.toml the job comes from. */
  original: Pick<CheckoutScan, "repository" | "env" | "project">;
  copy: Repository;
  /** Whether a check with no `setup` may use the dependencies that are installed in the checkout. */
  linksDependencies: boolean;
}

const MISSING_DEPENDENCY = new RegExp(
  anyPattern(({ output }) => output?.missingDependency),
  "m",
);

/** The job as it runs in the copy. */
function movedInto({ original, copy, linksDependencies }: ScratchRun, job: CheckJob): CheckJob {
  const { root } = original.repository;
  const env = { ...job.command.env };
  if (!linksDependencies)
    env.PATH = env.PATH?.split(delimiter)
      .filter((folder) => !`${folder}/`.startsWith(`${root}/`))
      .join(delimiter);
  if (linksDependencies) {
    const checkouts = [root, ...otherWorktrees(original.repository)];
    for (const { dependencies } of ECOSYSTEMS)
      Object.assign(env, dependencies?.variablesFor?.(copy.root, env, checkouts));
  }
  return { ...job, command: { ...job.command, cwd: join(copy.root, relative(root, job.command.cwd)), env } };
}

const scanOf = ({ original, copy }: ScratchRun) => scanCheckout(copy, original.env, false, original.project);

/** Runs a command that prepares the copy for a job. Returns its run, as `unavailable`, if it fails or changes source. */
export async function setUpScratch(
  controls: CallControls,
  job: CheckJob,
  scratch: ScratchRun,
  argv: string[],
): Promise<Execution | undefined> {
  const moved = movedInto(scratch, job);
  const command = { ...moved.command, argv };
  requireRunnable(command, job.check.name);
  const scanned = await scanOf(scratch);
  const prepared = await execute(controls, { ...moved, command, readsTests: false, isSetup: true }, scanned, job);
  const kept = new Set(prepared.after.snapshot.entries);
  const altered = scanned.snapshot.entries
    .filter((entry) => !kept.has(entry))
    .map((entry) => displayPath(pathOf(entry)));
  const succeeded = prepared.result.exit_code === 0 && ["passed", "void"].includes(prepared.result.outcome);
  if (succeeded && altered.length === 0) return undefined;
  const reason = succeeded ? `its setup changed ${someOf(altered)}` : "its setup failed";
  return { ...prepared, result: plainResult("unavailable", reason) };
}

export const lacksDependency = ({ result, log }: Execution): boolean =>
  result.outcome === "failed" && MISSING_DEPENDENCY.test(log.text());

/** Runs a job in a scratch copy, after its check's `setup`. If the set-up fails, the outcome is `unavailable`. */
export async function executeInScratch(controls: CallControls, job: CheckJob, scratch: ScratchRun): Promise<Execution> {
  const { original, copy, linksDependencies } = scratch;
  const { setup, name } = job.check;
  if (linksDependencies && !setup) await linkDependencies(original.repository, copy, original.env);
  const failure = setup && (await setUpScratch(controls, job, scratch, setup));
  if (failure) return failure;

  const moved = movedInto(scratch, job);
  requireRunnable(moved.command, name);
  const execution = await execute(controls, moved, await scanOf(scratch), job);
  const isUnprepared = !setup && !linksDependencies && lacksDependency(execution);
  if (!isUnprepared || (await dependencyFolders(original.repository, original.env)).length === 0) return execution;
  const reason = `its dependencies are not installed there. Give checks.${name} a \`setup\` that does that`;
  return { ...execution, result: plainResult("unavailable", reason) };
}

/**
 * Runs a job in a scratch copy with the checkout's dependencies. The copy holds `content`, or else the checkout's
 * files.
 */
export async function executeOnCopy(
  controls: CallControls,
  job: CheckJob,
  original: CheckoutScan,
  content?: FileTree,
): Promise<Execution> {
  const { repository, env, snapshot } = original;
  const store = new ContentStore(repository, env);
  return inScratchCopy(repository, store, await store.keep(snapshot), async (copy) => {
    if (content) await replaceContent(copy, contentOnDisk(repository.root, snapshot), content);
    return executeInScratch(controls, job, { original, copy, linksDependencies: true });
  });
}

/** What the tests did in a run that is made only to be compared with. */
export async function tallyOf(run: Promise<Execution>): Promise<Tally | null> {
  // A command that only the present content can run says nothing about earlier content.
  const execution = await run.catch((error: unknown) => (cannotStart(error) ? null : Promise.reject(error)));
  if (execution?.result.outcome !== "interrupted") return execution?.tally ?? null;
  const message = "The run was interrupted while its tests were compared with the earlier ones.";
  throw new VouchError("interrupted", message, "Run it again.");
}
