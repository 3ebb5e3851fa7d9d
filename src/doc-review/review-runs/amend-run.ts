import { VouchError } from "../../core/errors/errors.ts";
import { NO_USAGE } from "../../core/model-call/spend.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { readAttempt } from "../../models/ask-harness.ts";
import { didYouMean, quoted, someOf, unique } from "../../util/text/text.ts";
import { type Launch, Launches } from "./launches.ts";
import { lockRun } from "./lock-run.ts";
import type { ReviewContext } from "./review-context.ts";
import { commandFor, runFolderNamed } from "./run-folder.ts";

// Lets an operator amend a stopped run before resuming it.

export interface Amended {
  run: string;
  launches: number[];
  /** The command that goes on. */
  next: string;
}

async function amend(
  context: ReviewContext,
  given: string,
  change: (launches: Launches) => Promise<{ changed: Launch[]; flags?: string }>,
): Promise<Reply<Amended>> {
  const { layout } = context;
  const folder = runFolderNamed(layout, given);
  const release = lockRun(folder.absolute);
  try {
    const { changed, flags = "" } = await change(new Launches(folder.absolute));
    const next = commandFor(layout, folder, flags);
    return { run: folder.path, launches: changed.map(({ id }) => id), next, notices: [] };
  } finally {
    release();
  }
}

/** Dismisses a job's problem and its spent attempts, or with `key` one answer, so that a resumed run asks again. */
export function retry(
  context: ReviewContext,
  { run, job, key }: { run: string; job: string; key?: string | undefined },
) {
  return amend(context, run, async (launches) => {
    const own = launches.all.filter((launch) => launch.job === job && launch.attempt && !launch.dismissed);
    const jobs = unique(launches.all.map((launch) => launch.job));
    if (!jobs.includes(job))
      throw new VouchError(
        "not_found",
        `That run has no job ${quoted(job)}.`,
        didYouMean(job, jobs, `Its jobs are: ${someOf(jobs)}.`),
      );
    const answered = unique(own.filter(({ taken_as }) => taken_as === "answer").map((launch) => launch.key));
    const changed = own.filter((launch) =>
      key === undefined ? !answered.includes(launch.key) && !launch.uncounted : launch.key.startsWith(key),
    );
    if (changed.length === 0) {
      const keys = answered.map((whole) => `--key ${whole.slice(0, KEY_LENGTH)}`).join(" or ");
      const hint = keys ? `To dismiss its answer, give ${keys}.` : "Resume the run.";
      throw new VouchError(
        "not_found",
        `${job} has no ${key === undefined ? "problem or spent attempt" : `answer with the key ${key}`} to dismiss.`,
        hint,
      );
    }
    for (const launch of changed)
      launches.save(launch, key === undefined && launch.results ? { uncounted: true } : { dismissed: true });
    // A dismissed answer's result is still fresh, so it takes --force to ask again.
    return { changed, flags: key === undefined ? "" : " --force" };
  });
}

/** How much of a key is shown. */
export const KEY_LENGTH = 12;

/** Takes the operator's word that a launch is over. It inspects and ends no process. */
export function acknowledge(context: ReviewContext, { run, launch: id }: { run: string; launch: number }) {
  return amend(context, run, async (launches) => {
    const open = launches.all.filter(({ attempt }) => !attempt);
    const launch = open.find((one) => one.id === id);
    if (!launch) {
      const hint = open.length > 0 ? `The open ones are: ${open.map((one) => one.id).join(", ")}.` : "Resume the run.";
      throw new VouchError("not_found", `That run has no open launch ${id}.`, hint);
    }
    // An answer that it did leave is paid for, and the resumed run takes it.
    const hasAnswer =
      launch.harness && (await readAttempt(launch.harness, launches.folderOf(id), null)).outcome === "answered";
    if (!hasAnswer) launches.save(launch, { attempt: { outcome: "interrupted", text: "", usage: NO_USAGE } });
    return { changed: [launch] };
  });
}
