// Judges merged content once: by the guard, and then by the checks.

import { isSameConcern } from "../../../core/verdict/alteration.ts";
import { type Concern, describeConcern } from "../../../core/verdict/concern.ts";
import type { Requirement } from "../../../core/verdict/verdict.ts";
import { quoted } from "../../../util/text/text.ts";
import { openAlterations } from "../../change/change.ts";
import { projectIn } from "../../change/declared-checks.ts";
import { concernsOf, impliedJobs, jobsOf, settled } from "../../check/findings.ts";
import { judgeRuns } from "../../check/judge-runs.ts";
import type { JudgedCheck } from "../../check/judge-unrun.ts";
import { openProposal, type Proposal } from "../../check/proposal.ts";
import type { StoredRun } from "../../check/proposal-runs.ts";
import { loadProject } from "../../project/project.ts";
import { RunLog } from "../../run-log/run-log.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Candidate } from "../assembly/candidate.ts";
import { type Guarding, isSumOfAccepted } from "./combined-edits.ts";
import { alikeBases, unrunNewTests } from "./new-tests.ts";
import { type Trying, willDo } from "./reuse.ts";

/** One thing that keeps content from landing. */
export interface Failure {
  /** It is the same wherever the same test fails, or the same concern is raised. */
  key: string;
  /** `unavailable` is a check that could not be run, which says nothing about the content. */
  kind: "failure" | "concern" | "unavailable";
  check: string | null;
  /** The test, if one was named. */
  test: string | null;
  /** The test, or else the check or the concern with its reason. */
  name: string;
  run: string | null;
  lines: string[];
}

export interface Attempt {
  failures: Failure[];
  requirements: Requirement[];
  /** The runs that were taken from the ledger, by their checks. */
  reused: Map<string, StoredRun>;
  /** Whether any check was started. */
  hasRun: boolean;
}

const NO_COMMANDS = { check: "", approve: "" };

export async function attempt(workspace: Workspace, trying: Trying): Promise<Attempt> {
  const { base, head, members } = trying;
  const opened = await openProposal(workspace, { ref: head, base });
  const open = await openAlterations(opened.change);
  const sums = new Set<string>();
  const unsettled = async (found: readonly Concern[]) =>
    (await settled(opened, found)).filter((concern) => !isSettled(concern, members) && !sums.has(concern.id));
  const objections = async (found: readonly Concern[]) => (await unsettled(found)).map(objection);
  const guard = guardOf(workspace, opened);
  const inFiles: Failure[] = [];
  for (const concern of await unsettled(await concernsInFiles(workspace, opened))) {
    if (await isSumOfAccepted(concern, trying, guard)) sums.add(concern.id);
    else inFiles.push(objection(concern));
  }
  const reused = new Map<string, StoredRun>();
  if (inFiles.length > 0) return { failures: inFiles, requirements: [], reused, hasRun: false };

  const proposal = { ...(await withShippedChecks(opened)), alikeBases: await alikeBases(opened, members) };
  const jobs = jobsOf(workspace, proposal).filter(({ check }) => check.argv);
  const judged = await judgeRuns(workspace, proposal, jobs, {
    open,
    commands: NO_COMMANDS,
    skipsBaseOnFailure: true,
    accepted: sums,
    reuses: async (stored, { check }) =>
      (await willDo(stored, trying, proposal)) && reused.set(check.name, stored).has(check.name),
  });

  const requirements = judged.map(({ requirement }) => requirement);
  for (const { run } of judged)
    if (run?.reused && run.id && run.outcome !== "passed") run.excerpt = await excerptOf(workspace, run.id);
  const failures = judged.flatMap(failuresOf);
  if (failures.length === 0) {
    const found = requirements.flatMap(({ concerns }) => concerns);
    const ofMembers = [...found, ...(await unrunNewTests(workspace, proposal, jobs, members))];
    failures.push(
      ...(await objections(members.length > 0 ? ofMembers : found.filter(({ kind }) => kind === "environment"))),
    );
  }
  return { failures, requirements, reused, hasRun: reused.size < jobs.length };
}

/** What the guard finds without a run, by the checks of the base. */
export async function concernsInFiles(workspace: Workspace, proposal: Proposal): Promise<Concern[]> {
  const [jobs, open] = [jobsOf(workspace, proposal), await openAlterations(proposal.change)];
  const found: Concern[] = [];
  for (const job of [...jobs, ...impliedJobs(workspace, proposal, jobs)])
    found.push(...(await concernsOf(proposal, job, open)).concerns);
  return found;
}

function guardOf(workspace: Workspace, { change }: Proposal): Guarding {
  const known = new Map<string, Concern[]>();
  return {
    filesAt: change.filesAt,
    async concernsBetween(base, ref) {
      if (!known.has(ref)) {
        const step = await openProposal(workspace, { ref, base });
        known.set(ref, await settled(step, await concernsInFiles(workspace, step)));
      }
      return known.get(ref) as Concern[];
    },
  };
}

/**
 * Every change to the checks has been approved by now, so those that ship are run. Where none are committed, the
 * checkout's own are those that its tasks passed.
 */
async function withShippedChecks(proposal: Proposal): Promise<Proposal> {
  const { change, areDetected } = proposal;
  const shipped = await projectIn(change.content);
  const project = shipped?.checks.length ? shipped : areDetected ? loadProject(change.repository.root) : null;
  return project?.checks.length ? { ...proposal, project, areDetected: false } : proposal;
}

/** A raised caution is about one task's own change, and an inherited concern is not the landing's doing. */
function isSettled(concern: Concern, members: readonly Candidate[]): boolean {
  if (concern.approved_by !== null || concern.inherited || concern.kind === "caution") return true;
  return members.some(({ accepted }) => accepted.some((other) => isSameConcern(concern, other)));
}

function objection(concern: Concern): Failure {
  const { id, removed, added } = concern;
  const lines = [...removed.map(({ text }) => `- ${text}`), ...added.map(({ text }) => `+ ${text}`)];
  return { key: id, kind: "concern", check: null, test: null, name: describeConcern(concern), run: null, lines };
}

function failuresOf({ requirement: { name: check, state, reason }, run }: JudgedCheck): Failure[] {
  if (run?.outcome === "passed") return [];
  const lines = run?.excerpt?.split("\n") ?? [];
  const common = { kind: state === "failed" ? "failure" : "unavailable", check, run: run?.id ?? null, lines } as const;
  const tests = run?.outcome === "failed" ? (run.tests?.failures ?? []) : [];
  if (tests.length > 0) return tests.map((test) => ({ ...common, key: `${check}\0${test}`, test, name: quoted(test) }));
  return [
    { ...common, key: check, test: null, name: run?.outcome === "failed" ? check : `${check} (${reason ?? state})` },
  ];
}

async function excerptOf({ ledger }: Workspace, id: string): Promise<string> {
  const shown = await ledger.call("read", { id, full: true });
  const log = new RunLog();
  for (const line of shown.type === "run" ? shown.log.split("\n") : []) log.add(line);
  return log.excerpt();
}
