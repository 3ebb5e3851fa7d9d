// Gathers what the ledger knows of a landed commit. Anybody can write trailers, so they only say where to look.

import { VouchError } from "../../core/errors/errors.ts";
import { isoTime } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { checkAfterRun, requirementIn, withApprovals } from "../../core/verdict/requirement-states.ts";
import { type Requirement, restsOnRuns, VERDICTS, type Verdict, verdictOf } from "../../core/verdict/verdict.ts";
import type { BlamedTask } from "../../ledger/blame/blamed-tasks.ts";
import type { GitCall } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { CommitBlame } from "../blame/commit-blame.ts";
import { editsOfCommit } from "../blame/edits.ts";
import { HandoffMatcher } from "../blame/handoff-matcher.ts";
import { checksAt } from "../check/base-checks.ts";
import { checkOutCommit } from "../content/commit-copy.ts";
import { inScratchFolder } from "../content/scratch.ts";
import { checkNamed, type Project } from "../project/project.ts";
import { type Repository, repositoryAt, requireRepository } from "../repository/repository.ts";
import { type CheckoutScan, inputsOf, scanCheckout } from "../snapshot/checkout-scan.ts";
import { currentLandings } from "../task-commits/task-commits.ts";
import type { LoggedCommit } from "../task-commits/trailers.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { landingUpTo, testedCommit } from "./landed-commit.ts";
import { requireCommit } from "./verify-commit.ts";

export interface LandedTask {
  id: string;
  title: string;
  verdict: Verdict;
  /** These two are of the handoff that landed. */
  tree: string | null;
  handed_off_at: string;
}

export interface LandingEvidence {
  commit: string;
  tree: string;
  snapshot: string;
  tasks: LandedTask[];
  /** It is no better than that of any of the tasks. */
  verdict: Verdict;
  /** What the checks showed on this very content. */
  requirements: Requirement[];
  /** What the tasks themselves had to show. */
  of_tasks: Requirement[];
  attested_at: string;
}

/** The commit with which a task landed last. */
export async function landedCommitOf(workspace: Workspace, id: string): Promise<string> {
  const task = await workspace.ledger.call("read", { id });
  const landing = task.type === "task" ? (await currentLandings(workspace, task)).at(-1) : undefined;
  if (landing) return landing.commit;
  throw new VouchError(
    "wrong_status",
    `${id} has not landed, so it has no landing to attest.`,
    `See where it stands with: vouch show ${id}`,
  );
}

/** It is of the last commit of the landing, since the checks ran on that one. */
export async function landingEvidence(workspace: Workspace, name: string): Promise<LandingEvidence> {
  const { env, ledger } = workspace;
  const repository = requireRepository(workspace.checkout);
  const call = { cwd: repository.root, env };
  const named = await requireCommit(name, call, "Name a task, or a commit that has landed: vouch attest ID");
  const last = (await testedCommit(named, call)) ?? named;
  const commits = (await landingUpTo(last, call)).reverse();
  const matcher = new HandoffMatcher(ledger, repository, env);
  const { tasks, views, isWhole } = await tasksIn(workspace, commits, matcher);
  if (tasks.length === 0)
    throw new VouchError(
      "not_proof",
      `No task of this ledger landed with ${last.commit.slice(0, 7)}.`,
      `See what is behind it with: vouch blame ${last.commit.slice(0, 7)}`,
    );

  // A landing is judged by the checks of the branch before it, and a recheck by the commit's own.
  const projects: Project[] = [];
  for (const commit of [last.commit, ...(commits[0]?.parents.slice(0, 1) ?? [])])
    projects.push((await checksAt((await matcher.objects.tree(commit)) ?? new Map(), repository.root, env)).project);
  const of_tasks = views.flatMap(({ requirements }) => requirements);
  return inCopyOf(last.commit, repository, call, projects[0] as Project, async (scanned) => {
    const { requirements, isGuarded } = await runsOn(workspace, scanned, projects, of_tasks);
    // Edits by hand that came with the tasks have met no guard, unless the run itself was guarded.
    const verdicts = [
      verdictOf(requirements),
      isWhole || isGuarded ? "verified" : "needs-review",
      ...tasks.map((task) => task.verdict),
    ];
    const verdict = VERDICTS.find((worst) => verdicts.includes(worst)) as Verdict;
    const content = { commit: last.commit, tree: last.tree, snapshot: scanned.snapshot.version };
    return { ...content, tasks, verdict, requirements, of_tasks, attested_at: isoTime(workspace.clock()) };
  });
}

function inCopyOf<T>(
  commit: string,
  repository: Repository,
  call: GitCall,
  project: Project,
  use: (scanned: CheckoutScan) => Promise<T>,
): Promise<T> {
  return inScratchFolder(repository, async (root) => {
    await checkOutCommit(commit, root, call, { isSparse: false });
    return use(await scanCheckout(repositoryAt(root) as Repository, call.env, false, project));
  });
}

async function tasksIn({ ledger }: Workspace, commits: readonly LoggedCommit[], matcher: HandoffMatcher) {
  const blame = new CommitBlame(matcher.objects.call, { client: ledger, matcher });
  const [tasks, views] = [new Map<string, LandedTask>(), new Map<string, BlamedTask>()];
  let isWhole = true;
  for (const { commit } of commits) {
    const { named } = await blame.behind(commit, false);
    const { matches, ...found } = await matcher.match(await editsOfCommit(commit, matcher.objects), commit);
    isWhole &&= found.isWhole;
    const sought = [
      ...matches.map(({ task, code }) => ({ id: task, tree: code.tree })),
      ...named.map(({ id, tree }) => ({ id, tree })),
    ].slice(0, LIMITS.listLength);
    const { items } = await ledger.call("blamed_tasks", { tasks: sought });
    for (const [index, { task }] of items.entries()) {
      const handoff = task?.handoffs.findLast(({ tree }) => tree === sought[index]?.tree);
      if (!task || !handoff || !(index < matches.length || task.landings.some((one) => one.commit === commit)))
        continue;
      const verdict = handoff === task.handoffs.at(-1) && !handoff.rejection ? task.verdict : "unverified";
      tasks.set(task.id, { id: task.id, title: task.title, verdict, tree: handoff.tree, handed_off_at: handoff.at });
      views.set(task.id, task);
    }
  }
  return { tasks: [...tasks.values()], views: [...views.values()], isWhole };
}

/** A check that no task requires counts only if it has run. */
async function runsOn(
  { ledger }: Workspace,
  scanned: CheckoutScan,
  projects: readonly Project[],
  ofTasks: readonly Requirement[],
) {
  const required = ofTasks.filter(restsOnRuns).map(({ name }) => name);
  const accepted = ofTasks.flatMap(({ concerns }) => concerns);
  const requirements: Requirement[] = [];
  let isGuarded = true;
  for (const name of unique(
    projects.flatMap(({ checks }) => checks.flatMap((check) => (check.argv ? check.name : []))),
  )) {
    let found: Requirement | undefined;
    for (const project of projects) {
      const { declaration, source } = inputsOf({ ...scanned, project }, checkNamed(project, name)).inputs;
      const latest = found ? null : (await ledger.call("latest_run_on", { check: name, declaration, source })).run;
      const run = latest && (await ledger.call("read", { id: latest.id }));
      if (run?.type !== "run" || !run.result) continue;
      const { id, command, result } = run;
      const measured = { concerns: result.concerns, content: source };
      // A concern that is not about lines is approved on its task.
      const concerns = (await ledger.call("settle_concerns", {}, { measured })).concerns.map((concern) => ({
        ...concern,
        approved_by: concern.approved_by ?? accepted.find((one) => one.id === concern.id)?.approved_by ?? null,
      }));
      const step = { action: "approve", text: "vouch approve" } as const;
      found = withApprovals(
        checkAfterRun(name, { id, command, result }, result.outcome === "passed" ? concerns : [], step),
        concerns,
      );
      isGuarded &&= result.base !== undefined;
    }
    if (found || required.includes(name))
      requirements.push(found ?? requirementIn("missing", { kind: "check", name }, "it has not run on this content"));
  }
  return { requirements, isGuarded };
}
