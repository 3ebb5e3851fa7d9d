// Judges each check of a proposal by a run, or by an earlier pass on the same content.

import { VouchError } from "../../core/errors/errors.ts";
import type { OpenAlteration } from "../../core/verdict/alteration.ts";
import { type Concern, uniqueConcerns } from "../../core/verdict/concern.ts";
import { checkAfterRun, noticesOfResult, requirementIn } from "../../core/verdict/requirement-states.ts";
import type { RunResult } from "../../core/verdict/run-evidence.ts";
import { withSharedCoverage } from "../../core/verdict/shared-coverage.ts";
import { cannotStart } from "../../system/process/process.ts";
import { plural, someOf } from "../../util/text/text.ts";
import { runCautions } from "../cautions/cautions.ts";
import { contentBefore } from "../change/change.ts";
import { KnownTests } from "../change/known-tests.ts";
import { RunsByContent } from "../change/runs-by-content.ts";
import { changedPaths } from "../content/content.ts";
import { withCoverage } from "../coverage/coverage.ts";
import { shownForMutants } from "../mutation/mutation.ts";
import type { CheckJob } from "../project/check-job.ts";
import { describeRun, evidenceOf } from "../runner/check-run.ts";
import type { Execution } from "../runner/execute.ts";
import { commandConcerns, isWholeRun } from "../runner/run-concerns.ts";
import { plainResult } from "../runner/run-reader.ts";
import { tallyOf } from "../runner/scratch-run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Commands } from "./check.ts";
import { concernsOf, mutationJob } from "./findings.ts";
import { type JudgedCheck, judgeUnrun } from "./judge-unrun.ts";
import type { Proposal } from "./proposal.ts";
import {
  atHead,
  concernsOfRun,
  provesProposal,
  type RunPlace,
  runAtBase,
  type StoredRun,
  storedRun,
} from "./proposal-runs.ts";

/** The id that a requirement gives a run where there is no ledger. */
const UNRECORDED = "unrecorded";

interface Judging {
  open: readonly OpenAlteration[];
  commands: Commands;
  force?: boolean | undefined;
  mutate?: boolean | undefined;
  budget?: string | undefined;
  /** Whether an earlier run on the same content will do. By default, only a pass against the same base does. */
  reuses?(stored: StoredRun, job: CheckJob): Promise<boolean>;
  /** Leaves out the run that tells whether a failure is there without the change too. */
  skipsBaseOnFailure?: boolean;
  /** The ids of concerns that need no approval of their own, so that the ledger must not hold them against later work. */
  accepted?: ReadonlySet<string>;
}

export async function judgeRuns(
  workspace: Workspace,
  proposal: Proposal,
  jobs: readonly CheckJob[],
  judging: Judging,
): Promise<JudgedCheck[]> {
  if (jobs.length === 0) return [];
  const alone = await atHead(workspace, proposal, async (place) => {
    const all: JudgedCheck[] = [];
    for (const job of jobs)
      if (!workspace.signal?.aborted) all.push(await judgeCheck(workspace, proposal, place, job, judging));
    const arePassing = all.every(({ run }) => run?.outcome === "passed");
    return judging.mutate && arePassing ? [...all, await judgeMutants(workspace, proposal, place, jobs, judging)] : all;
  });
  const shared = withSharedCoverage(alone.map(({ requirement }) => requirement));
  const judged = alone.map((one, index) => ({ ...one, requirement: shared[index] ?? one.requirement }));
  const { ledger, base } = proposal.change;
  const checks = judged.map(({ requirement: { name, concerns } }) => ({
    check: name,
    concerns: concerns.filter(({ id }) => !judging.accepted?.has(id)),
  }));
  if (checks.some(({ concerns }) => concerns.length > 0))
    await unlessReadOnly(ledger?.call("record_alterations", {}, { measured: { base: base.commit, checks } }));
  return judged;
}

async function judgeCheck(
  workspace: Workspace,
  proposal: Proposal,
  place: RunPlace,
  job: CheckJob,
  { open, commands, force, reuses, skipsBaseOnFailure }: Judging,
): Promise<JudgedCheck> {
  const { check } = job;
  const unrun = async () => (await judgeUnrun(proposal, [job], open, commands))[0] as JudgedCheck;
  if (!check.argv) return unrun();
  try {
    const stored = force ? undefined : await storedRun(proposal, place, job);
    // The environment is not in the snapshot, so one that needed review may have been mended since.
    const isDoubted = stored?.result.concerns.some(({ kind }) => kind === "environment");
    if (stored && !isDoubted && (reuses ? await reuses(stored, job) : provesProposal(stored, proposal))) {
      const { concerns } = await concernsOf(proposal, job, open);
      const { requirement, run } = conclude(
        job,
        commands,
        stored.id,
        stored,
        uniqueConcerns([...concerns, ...concernsOfRun(stored.result)]),
      );
      return { requirement, run: { ...run, reused: true } };
    }

    const execution = await place.execute(
      await withCoverage(job, contentBefore(proposal.change), proposal.change.content),
    );
    const result = await guarded(workspace, proposal, job, execution, open);
    const judged = await record(proposal, place, job, commands, { ...execution, result });
    const isCompared = judged.requirement.state === "failed" && !skipsBaseOnFailure;
    const atBase = isCompared ? await failureAtBase(workspace, proposal, job, execution) : undefined;
    if (atBase) judged.requirement.notices.push({ code: "FAILS_AT_BASE", message: atBase.message });
    if (atBase?.isAll) judged.requirement.fails_at_base = true;
    return judged;
  } catch (error) {
    if (!cannotStart(error)) throw error;
    const unavailable = requirementIn(
      "unavailable",
      { kind: "check", name: check.name },
      `${error.message} ${error.hint}`,
    );
    return { requirement: { ...unavailable, concerns: (await unrun()).requirement.concerns } };
  }
}

async function judgeMutants(
  workspace: Workspace,
  proposal: Proposal,
  place: RunPlace,
  jobs: readonly CheckJob[],
  { budget, commands }: Judging,
): Promise<JudgedCheck> {
  const request = { jobs: jobs.filter(({ runsTests }) => runsTests), budget, isRequired: false };
  const found =
    request.jobs.length > 0 ? await place.mutate(request) : plainResult("unavailable", "no check runs tests");
  const result = {
    ...plainResult(found.outcome),
    ...found,
    base: { commit: proposal.revisions.base, declares_check: false },
  };
  const job = { ...mutationJob(workspace, proposal), shown: shownForMutants(request) };
  return record(proposal, place, job, commands, { result });
}

type Ended = Pick<Execution, "result"> & Partial<Execution>;

async function record(
  { change }: Proposal,
  place: RunPlace,
  job: CheckJob,
  commands: Commands,
  ended: Ended,
): Promise<Required<JudgedCheck>> {
  const measured = { command: job.shown, inputs: place.inputsOf(job), ...evidenceOf(ended) };
  const recorded = await unlessReadOnly(change.ledger?.call("record_rerun", { check: job.check.name }, { measured }));
  return conclude(job, commands, recorded?.id ?? null, ended, ended.result.concerns);
}

function conclude(
  { check, shown }: CheckJob,
  commands: Commands,
  id: string | null,
  ended: Ended,
  concerns: Concern[],
): Required<JudgedCheck> {
  const { result } = ended;
  const cited = { id: id ?? UNRECORDED, command: shown, result };
  const requirement = checkAfterRun(check.name, cited, concerns, { action: "approve", text: commands.approve });
  return {
    requirement: { ...requirement, notices: noticesOfResult(check.name, result) },
    run: describeRun(check, shown, id, ended),
  };
}

/** The run's result with its concerns. One that failed has those that the files show. */
async function guarded(
  workspace: Workspace,
  proposal: Proposal,
  job: CheckJob,
  execution: Execution,
  open: readonly OpenAlteration[],
): Promise<RunResult> {
  const { result, tally } = execution;
  const { repository, base, content } = proposal.change;
  const passed = result.outcome === "passed";
  const knownTests = new KnownTests(repository, { task: base.commit, baseline: null }, job);
  const runOn = () => tallyOf(runAtBase(workspace, proposal, job, { borrows: true }));
  const alike = proposal.alikeBases;
  const run = passed && tally && !tally.whyInconclusive() ? { tally, knownTests, runOn, alike } : undefined;
  const { concerns, isEarlierRunUnknown } = await concernsOf(proposal, job, open, run);
  knownTests.saveDeclared();
  const looks = passed ? await runCautions(proposal.change, job, result) : undefined;
  // Once this is merged, it is the base of the next change.
  if (tally && isWholeRun(execution)) new RunsByContent(repository, job).save(content, tally);
  return {
    ...result,
    concerns: [...(passed ? await commandConcerns(job, execution) : []), ...concerns, ...(looks?.concerns ?? [])],
    cautions: looks?.cautions,
    coverage: looks?.coverage,
    base: { commit: base.commit, declares_check: false },
    ...(isEarlierRunUnknown && { start_unknown: true }),
  };
}

/** Says how much of a failure is there without the change too, if any is. */
async function failureAtBase(
  workspace: Workspace,
  proposal: Proposal,
  job: CheckJob,
  execution: Execution,
): Promise<{ message: string; isAll: boolean } | undefined> {
  const { base, content } = proposal.change;
  const atBase =
    changedPaths(base.content, content).length === 0
      ? execution
      : await runAtBase(workspace, proposal, job).catch((error: unknown) =>
          cannotStart(error) ? undefined : Promise.reject(error),
        );
  if (atBase?.result.outcome !== execution.result.outcome) return undefined;
  const place = `at the base (${proposal.revisions.baseName.replace(/^([0-9a-f]{7})[0-9a-f]{33,}$/, "$1")})`;
  const [now = [], before = []] = [execution, atBase].map(({ tally }) => tally?.named("failed") ?? []);
  if (now.length === 0)
    return before.length === 0 ? { message: `${job.check.name} also fails ${place}.`, isAll: true } : undefined;
  const fresh = now.filter((name) => !before.includes(name));
  const old = now.filter((name) => before.includes(name));
  if (old.length === 0) return undefined;
  const rest = fresh.length > 0 ? `New in this change: ${someOf(fresh)}.` : "No failure is new.";
  const message = `${plural(old.length, "test")} also ${old.length === 1 ? "fails" : "fail"} ${place}: ${someOf(old)}. ${rest}`;
  return { message, isAll: fresh.length === 0 };
}

/** Whoever may only read the ledger still gets an answer. */
async function unlessReadOnly<T>(write: Promise<T> | undefined): Promise<T | undefined> {
  return write?.catch((error: unknown) =>
    error instanceof VouchError && ["not_allowed", "read_only"].includes(error.code)
      ? undefined
      : Promise.reject(error),
  );
}
