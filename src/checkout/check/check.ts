import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { tryRef } from "../../core/input/refs.ts";
import { type Caution, cautionsOfRuns } from "../../core/verdict/caution.ts";
import type { Concern } from "../../core/verdict/concern.ts";
import { withApprovals } from "../../core/verdict/requirement-states.ts";
import { isUnmet, type Requirement, type Verdict, verdictOf } from "../../core/verdict/verdict.ts";
import { askGit } from "../../system/git/git.ts";
import { joined, shellWord, someOf } from "../../util/text/text.ts";
import { openAlterations } from "../change/change.ts";
import type { CheckRun } from "../runner/check-run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type ChangeSize, sizeOf } from "./change-size.ts";
import { concernsOf, impliedJobs, jobsOf, reviewKeyOf, settled } from "./findings.ts";
import { judgeUnrun } from "./judge-unrun.ts";
import { openProposal, type Proposal } from "./proposal.ts";

export interface CheckRequest {
  ref?: string | undefined;
  base?: string | undefined;
  no_run?: boolean | undefined;
  force?: boolean | undefined;
  mutate?: boolean | undefined;
  budget?: string | undefined;
  format?: "text" | "markdown" | "sarif" | undefined;
}

export interface CheckReport {
  verdict: Verdict;
  /** The merge base's commit, and the branch that it was found on. */
  base: string;
  base_name: string;
  /** The commit that was judged, or that the working tree has checked out. */
  head: string;
  /** Is null for the working tree. */
  head_name: string | null;
  size: ChangeSize;
  requirements: Requirement[];
  /** Those of all requirements, approved or not. */
  concerns: Concern[];
  /** Reasons to look, which leave the verdict alone. */
  cautions: Caution[];
  runs: CheckRun[];
  /** Where a concern waits for review, this is what `approve_change` takes as `if_key`. */
  review_key: string | null;
  /** The same answer in the `format` that was asked for. It is null for text. */
  report: string | null;
  next: string | null;
  notices: Notice[];
}

export async function checkChange(workspace: Workspace, request: CheckRequest): Promise<CheckReport> {
  if (request.no_run && request.mutate)
    throw new VouchError("invalid_input", "Mutants are tried by running the tests.", "Leave out --no-run or --mutate.");
  const proposal = await openProposal(workspace, request);
  const { change, revisions } = proposal;
  const jobs = jobsOf(workspace, proposal);
  const [open, size] = await Promise.all([openAlterations(change), sizeOf(change.base.content, change.content)]);
  const commands = commandsFor(request, proposal);

  const judged = request.no_run
    ? await judgeUnrun(proposal, jobs, open, commands)
    : await (await import("./judge-runs.ts")).judgeRuns(workspace, proposal, jobs, { ...request, open, commands });
  if (workspace.signal?.aborted) throw new VouchError("interrupted", "The check was interrupted.", "Run it again.");
  const found = judged.flatMap(({ requirement }) => requirement.concerns);
  for (const job of impliedJobs(workspace, proposal, jobs))
    found.push(...(await concernsOf(proposal, job, open)).concerns);

  const runner = workspace.isServed() ? await runnerOf(workspace, proposal) : undefined;
  const witnessed = request.no_run ? undefined : await runner?.record(judged.map(({ requirement }) => requirement));
  const byLines = await settled(proposal, found);
  const concerns = (await runner?.approvals(byLines))?.concerns ?? byLines;
  const requirements = judged.map(({ requirement }) =>
    withApprovals(
      requirement,
      concerns.filter(({ id }) => requirement.concerns.some((own) => own.id === id)),
    ),
  );
  const verdict = verdictOf(requirements);
  const report: CheckReport = {
    verdict,
    base: revisions.base,
    base_name: revisions.baseName,
    head: revisions.head,
    head_name: request.ref ?? null,
    size,
    requirements,
    concerns,
    cautions: [...(await proposal.fileCautions()).cautions, ...cautionsOfRuns(requirements)],
    runs: judged.flatMap(({ run }) => run ?? []),
    review_key: reviewKeyOf(concerns),
    report: null,
    next: nextStep(proposal, requirements, verdict),
    notices: [...proposal.notices, ...noticesOf(proposal), ...(request.no_run ? [] : await packageNotices(proposal))],
  };
  if (size.files === 0) await explainNoChange(report, request, proposal);
  if (proposal.workingTree && requirements.length > 0 && !requirements.some(isUnmet))
    await (await import("../own-change/open-work.ts")).markProven(workspace, revisions.base);
  if (witnessed) report.notices.push(witnessed);
  if (request.format === undefined || request.format === "text") return report;
  return { ...report, report: await (await import("./formats/formats.ts")).formatReport(report, request.format) };
}

/** Without a change the guard compares nothing, although the caller may think that it has judged their last commits. */
async function explainNoChange(report: CheckReport, { ref, no_run }: CheckRequest, proposal: Proposal): Promise<void> {
  const { repository, env } = proposal.change;
  const parent = await askGit(["rev-parse", "--quiet", "--verify", `${report.head}^`], { cwd: repository.root, env });
  const isSaid = report.notices.some(({ code }) => code === "UNPUSHED_BASE");
  if (parent === null || report.head !== report.base || isSaid) return;
  const base = `${ref ?? "HEAD"}~1`;
  const message = `No commit was judged, since ${report.base_name} has them all: a test that they altered counts as accepted. To judge the last N, use --base ${ref ?? "HEAD"}~N.`;
  report.notices.push({ code: "NOTHING_JUDGED", message });
  report.next = joined([commandsFor({ ref, base }, proposal).check, no_run && "--no-run"], " ");
}

async function runnerOf(workspace: Workspace, proposal: Proposal) {
  const { isRunnerHere } = await import("../witness/witness.ts");
  return (await isRunnerHere(workspace))
    ? (await import("./witnessing.ts")).witnessing(workspace, proposal)
    : undefined;
}

export interface Commands {
  check: string;
  approve: string;
}

function commandsFor({ ref, base }: CheckRequest, { revisions }: Proposal): Commands {
  const command = (name: string, target: string | undefined) =>
    joined([`vouch ${name}`, target && shellWord(target), base && `--base ${shellWord(base)}`], " ");
  // `approve` would take a branch such as T-1 for a task.
  return { check: command("check", ref), approve: command("approve", ref && tryRef(ref) ? revisions.headRef : ref) };
}

function nextStep({ change }: Proposal, requirements: readonly Requirement[], verdict: Verdict): string | null {
  if (verdict !== "needs-review") return requirements.find(({ state }) => state === "missing")?.next ?? null;
  // Only a ledger can keep an approval.
  return change.ledger ? (requirements.find(({ next }) => next !== null)?.next ?? null) : null;
}

function noticesOf({ project, workingTree, revisions }: Proposal): Notice[] {
  const notices: Notice[] = [];
  if (project.checks.length === 0) {
    const message = `No check is declared or found on ${revisions.baseName}, so nothing can verify this. Declare one in vouch.toml, and commit it there.`;
    notices.push({ code: "UNDECLARED_CHECK", message });
  }
  if (workingTree?.isSparse)
    notices.push({ code: "NOT_IN_CHECKOUT", message: "The checkout is sparse, so the tests outside it were not run." });
  return notices;
}

async function packageNotices(proposal: Proposal): Promise<Notice[]> {
  const changed = proposal.workingTree ? await (await import("./dependencies.ts")).changedPackageFiles(proposal) : [];
  const message = `The change asks for other packages (${someOf(changed)}), and the checks ran with those installed here.`;
  return changed.length > 0 ? [{ code: "NOT_INSTALLED", message }] : [];
}
