import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import type { Rerun } from "../../core/measurement/task-facts.ts";
import { isCredentialFile } from "../../core/secrets/credential-files.ts";
import type { Declaration } from "../../core/verdict/declaration.ts";
import { describeResult } from "../../core/verdict/run-result.ts";
import type { Rechecked, RecheckSubject } from "../../ledger/recheck/recheck.ts";
import { cannotStart, requireRunnable } from "../../system/process/process.ts";
import { someOf } from "../../util/text/text.ts";
import { policyOf } from "../cautions/cautions.ts";
import type { Change } from "../change/change.ts";
import { contentBefore } from "../change/change.ts";
import { KnownTests } from "../change/known-tests.ts";
import { changeOfTask } from "../change/task-change.ts";
import { presenceOf } from "../content/change-presence.ts";
import type { FileTree } from "../content/content.ts";
import { ContentStore } from "../content/content-store.ts";
import { isGone } from "../content/kept-file.ts";
import { inScratchCopy } from "../content/scratch.ts";
import { withCoverage } from "../coverage/coverage.ts";
import { type CheckJob, declaredJob } from "../project/check-job.ts";
import { type CautionPolicy, checkNamed } from "../project/project.ts";
import { isTestPath } from "../project/test-paths.ts";
import { PROJECT_FILE, requireRepository } from "../repository/repository.ts";
import { type CheckRun, describeRun, evidenceOf } from "../runner/check-run.ts";
import { type Execution, execute } from "../runner/execute.ts";
import { commandConcerns, guardRun } from "../runner/run-concerns.ts";
import { executeInScratch, executeOnCopy } from "../runner/scratch-run.ts";
import { machineName } from "../sessions/machine.ts";
import { type CheckoutScan, inputsOf, scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface RecheckReport {
  total: number;
  complete: true;
  /** The tasks that do not hold come first. */
  items: Rechecked[];
  more: null;
  runs: CheckRun[];
  notices: Notice[];
}

/** One run of a check, or why there could be none. */
type Attempt =
  { job: CheckJob; execution: Execution; id: string; declaration: Declaration | null } | { problem: string };

const BATCH = 200;

const decidesByCoverage = ({ minCoverage, raise }: CautionPolicy) => minCoverage > 0 || raise.includes("untested");

/** Reruns the checks of done tasks, each distinct check once, and tells the ledger what that showed for each task. */
export async function recheck(
  workspace: Workspace,
  input: { task?: string | undefined; clean?: boolean | undefined },
): Promise<RecheckReport> {
  const { ledger, env } = workspace;
  const repository = requireRepository(workspace.checkout);
  if (input.clean && input.task === undefined)
    throw new VouchError(
      "invalid_input",
      "--clean reruns one task, at the content of its handoff.",
      "Name it: vouch recheck ID --clean",
    );
  const { subjects, notices } = await ledger.call("recheck_plan", input);
  const reruns = new Reruns(workspace, await scanCheckout(repository, env, true));

  const items: Rechecked[] = [];
  const findings = [];
  for (const subject of subjects) {
    if (workspace.signal?.aborted) break;
    findings.push({
      task: subject.task,
      handoff: subject.handoff,
      ...(await (input.clean ? reruns.atHandoff(subject) : reruns.inCheckout(subject))),
    });
  }
  for (let start = 0; start < findings.length; start += BATCH) {
    const measured = { clean: input.clean === true, findings: findings.slice(start, start + BATCH) };
    items.push(...(await ledger.call("record_recheck", {}, { measured })).items);
  }
  const rank = ({ outcome }: Rechecked) =>
    ["regressed", "unavailable", "not in this checkout", "holds"].indexOf(outcome);
  return {
    total: items.length,
    complete: true,
    items: items.sort((a, b) => rank(a) - rank(b)),
    more: null,
    runs: reruns.runs,
    notices: [...notices, ...(await workspace.ledger.call("pending_notices", {})).notices],
  };
}

interface Found {
  absent: string | null;
  reruns: Rerun[];
}

class Reruns {
  readonly runs: CheckRun[] = [];
  readonly #workspace: Workspace;
  readonly #scanned: CheckoutScan;
  readonly #attempts = new Map<string, Attempt>();

  constructor(workspace: Workspace, scanned: CheckoutScan) {
    this.#workspace = workspace;
    this.#scanned = scanned;
  }

  async inCheckout(subject: RecheckSubject): Promise<Found> {
    const { repository, env } = this.#scanned;
    const { state, missing } = subject.code
      ? await presenceOf(repository, subject.code, env)
      : { state: "present", missing: [] };
    const absent = `missing: ${someOf(missing)}`;
    if (state === "absent") return { absent, reruns: [] };

    const change = await this.#changeToCover(subject);
    // Coverage is of one task's change, so it takes runs of their own. They are worth it only where it decides the verdict.
    const covered = change && decidesByCoverage(await policyOf(change)) ? change : null;
    const attempts = covered ? new Map<string, Attempt>() : this.#attempts;
    const perform = async (job: CheckJob) =>
      this.#executeHere(covered ? await withCoverage(job, contentBefore(covered), covered.content) : job);
    const reruns: Rerun[] = [];
    for (const check of subject.checks) {
      const attempt = attempts.get(check.name) ?? (await this.#attempt(check.name, perform));
      attempts.set(check.name, attempt);
      reruns.push(await this.#rerun(subject, check, attempt));
    }
    // A change that was undone along with its tests fails no check, but it must not count as holding.
    const hasFailed = reruns.some((rerun) => "result" in rerun && rerun.result.outcome !== "passed");
    const isUndone = missing.length === subject.code?.changes.length || missing.some(isTestPath);
    return state === "undone" && isUndone && !hasFailed ? { absent, reruns: [] } : { absent: null, reruns };
  }

  /** The task's change, if its coverage is unknown and a pass could yet raise its verdict. */
  async #changeToCover(subject: RecheckSubject): Promise<Change | null> {
    const isOpen = subject.lacks_coverage && subject.checks.some(({ held }) => !held);
    return isOpen ? changeOfTask(subject, this.#workspace.ledger, this.#scanned) : null;
  }

  async #executeHere(job: CheckJob): Promise<Execution> {
    requireRunnable(job.command, job.check.name);
    const { repository, env, project } = this.#scanned;
    const original = await scanCheckout(repository, env, true, project);
    // A recheck must not change the checkout, so a formatter gets a copy to work on.
    return job.check.rewrites ? executeOnCopy(this.#workspace, job, original) : execute(this.#workspace, job, original);
  }

  async atHandoff(subject: RecheckSubject): Promise<Found> {
    const original = this.#scanned;
    const store = new ContentStore(original.repository, original.env);
    const commit = await keptCommit(store, subject, machineName(original.env));
    const change = await this.#changeToCover(subject);
    const kept = change && (await store.content(commit));
    const covering = async (job: CheckJob) => (change && kept ? withCoverage(job, contentBefore(change), kept) : job);
    const reruns = await inScratchCopy(original.repository, store, { commit }, async (copy, inexact) => {
      await requireBytes(subject.task, inexact, await store.content(commit));
      const found: Rerun[] = [];
      for (const check of subject.checks) {
        const attempt = await this.#attempt(check.name, async (job) =>
          executeInScratch(this.#workspace, await covering(job), { original, copy, linksDependencies: false }),
        );
        // A run on other bytes than the handoff's may confirm its verdict, but never move it.
        const confirms = "problem" in attempt || (check.held && attempt.execution.result.outcome === "passed");
        const problem = `the secrets in ${someOf(inexact)} were not kept, and the checkout no longer has them`;
        found.push(await this.#rerun(subject, check, confirms || inexact.length === 0 ? attempt : { problem }));
      }
      return found;
    });
    return { absent: null, reruns };
  }

  async #attempt(name: string, perform: (job: CheckJob) => Promise<Execution>): Promise<Attempt> {
    const { repository, project } = this.#scanned;
    const [job] = declaredJob(this.#workspace, repository.root, checkNamed(project, name));
    if (!job) return { problem: `${PROJECT_FILE} gives it no command` };
    try {
      const execution = await perform(job);
      const { inputs, declaration } = inputsOf(execution.after, job.check);
      const { id } = await this.#workspace.ledger.call(
        "record_rerun",
        { check: name },
        { measured: { command: job.shown, inputs, ...evidenceOf(execution) } },
      );
      this.runs.push(describeRun(job.check, job.shown, id, execution));
      return { job, execution, id, declaration };
    } catch (error) {
      // A check that cannot start says nothing about any task.
      if (cannotStart(error)) return { problem: `${error.message} ${error.hint}` };
      throw error;
    }
  }

  async #rerun(
    subject: RecheckSubject,
    { name, held }: RecheckSubject["checks"][number],
    attempt: Attempt,
  ): Promise<Rerun> {
    if ("problem" in attempt) return { check: name, ...attempt };
    const { job, execution, id, declaration } = attempt;
    const { result } = execution;
    const passed = result.outcome === "passed";
    // A pass that would raise the verdict goes through the guard, as the task's own runs do.
    const context = () => ({
      ledger: this.#workspace.ledger,
      controls: this.#workspace,
      original: this.#scanned,
      plan: subject,
      knownTests: new KnownTests(this.#scanned.repository, subject, job),
    });
    const guarded = passed && !held ? await guardRun(job, execution, context()) : undefined;
    const concerns = passed ? [...(await commandConcerns(job, execution)), ...(guarded?.concerns ?? [])] : [];
    return {
      check: name,
      run: id,
      command: job.shown,
      declaration,
      result: { ...result, ...guarded, reason: describeResult(result), concerns },
    };
  }
}

const inCheckout = (task: string) => `Recheck it in a checkout that has its change: vouch recheck ${task}`;

/** A check may do without credentials, but without any other file it is not run on the handoff's content. */
async function requireBytes(task: string, inexact: readonly string[], kept: FileTree | null): Promise<void> {
  const gone: string[] = [];
  for (const path of inexact) if (!isCredentialFile(path) && (await isGone(kept?.get(path)))) gone.push(path);
  if (gone.length === 0) return;
  const message = `The content of ${task} lacks ${someOf(gone)}: erased, lost, or in history that this clone has not fetched.`;
  throw new VouchError("not_found", message, inCheckout(task));
}

async function keptCommit(store: ContentStore, { task, code }: RecheckSubject, machine: string): Promise<string> {
  const hint = inCheckout(task);
  if (code?.omitted.length)
    throw new VouchError("not_found", `The content of ${task} was kept without ${someOf(code.omitted)}.`, hint);
  if (code && (await store.content(code.commit))) return code.commit;
  if (code?.machine === machine) {
    const message = `The content of ${task} was kept in ${code.worktree}, and this clone's store lacks it.`;
    throw new VouchError("not_found", message, "Recheck it there, or recover it from a backup: vouch tidy");
  }
  throw new VouchError(
    "not_found",
    code
      ? `The content of ${task} was kept on ${code.machine}, not here.`
      : `${task} was handed off with no checkout at hand.`,
    hint,
  );
}
