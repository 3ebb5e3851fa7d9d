// Says why a candidate cannot land, and which tasks are part of that, including those that have landed before.

import { LIMITS } from "../../../core/input/limits.ts";
import type { Obstacle } from "../../../core/measurement/landing-facts.ts";
import { isCredentialFile } from "../../../core/secrets/credential-files.ts";
import type { SecretMask } from "../../../core/secrets/secrets.ts";
import { type GitCall, gitLines } from "../../../system/git/git.ts";
import { firstBad } from "../../../util/bisect/bisect.ts";
import { clip, someOf, unique } from "../../../util/text/text.ts";
import { GitObjects } from "../../content/git-files.ts";
import { loggedCommits } from "../../task-commits/trailers.ts";
import type { Conflict } from "../assembly/assembly.ts";
import { type Candidate, type Waiting, waitingOn, withNeeds } from "../assembly/candidate.ts";
import type { Failure } from "./attempt.ts";
import type { Culprit, Searching, Sorted } from "./search.ts";

export interface Explaining extends Searching {
  call: GitCall;
  branch: string;
  queue: readonly Candidate[];
  landed: readonly { task: string; commit: string }[];
  secrets: SecretMask;
}

const CONFLICTS_QUOTED = 5;

const bounded = (lines: readonly string[]) => lines.slice(0, 2 * LIMITS.concernLines).map((line) => clip(line, 300));

export function describeFailures(failures: readonly Failure[]): string {
  const names = someOf(failures.map(({ name }) => name));
  const { kind } = failures[0] as Failure;
  return kind === "failure" ? `fails ${names}` : kind === "concern" ? `needs review (${names})` : `cannot run ${names}`;
}

/** Sorts the candidates that do not land into those that are at fault, and those that only wait. */
export async function explainRest(explaining: Explaining, { passing, culprits, conflicts }: Sorted) {
  const refused: { candidate: Candidate; obstacle: Obstacle }[] = [];
  const waiting: Waiting[] = [];
  const isOut = (id: string) => !passing.some((candidate) => candidate.id === id);
  for (const candidate of explaining.queue.filter(({ id }) => isOut(id))) {
    const { id, needs, follows } = candidate;
    const culprit = culprits.find((one) => one.candidate === candidate);
    const conflict = conflicts.find((one) => one.candidate === candidate);
    const lacking = (culprit || conflict ? follows : needs.map((need) => need.id)).filter(isOut);
    if (lacking.length > 0 && !culprit?.with.length) waiting.push(waitingOn(id, lacking));
    else if (await lacksOwnFiles(explaining, candidate, culprit, conflict)) {
      const reason = `cannot land without what was uncommitted before its start. Commit ${someOf(candidate.leftOut)}, and land again`;
      waiting.push({ task: id, reason, on: [] });
    } else if (culprit?.failures[0]?.kind === "unavailable")
      waiting.push({ task: id, reason: describeFailures(culprit.failures), on: [] });
    else if (culprit) refused.push({ candidate, obstacle: await obstacleOfCulprit(explaining, culprit) });
    else if (conflict) refused.push({ candidate, obstacle: await obstacleOfConflict(explaining, conflict) });
  }
  return { refused, waiting };
}

/** Whether it may fail only for lack of the edits that were left out. Its holder could not mend that by merging the branch. */
async function lacksOwnFiles(explaining: Explaining, candidate: Candidate, culprit?: Culprit, found?: Conflict) {
  const suspects = candidate.leftOut.filter((path) => !isCredentialFile(path));
  if (!culprit) return suspects.some((path) => found?.conflict.paths.includes(path));
  return culprit.with.length === 0 && suspects.length > 0 && failsOn(explaining, culprit, candidate.base);
}

async function failsOn({ trials, queue }: Explaining, { candidate, failures }: Culprit, commit: string) {
  const trial = await trials.of(withNeeds([candidate], queue), commit);
  return trial.failures.some(({ key }) => failures.some((own) => own.key === key));
}

async function obstacleOfCulprit(explaining: Explaining, culprit: Culprit): Promise<Obstacle> {
  const { candidate, failures } = culprit;
  const { kind, run, lines } = failures[0] as Failure;
  const others =
    culprit.with.length > 0
      ? culprit.with.map(({ id }) => id)
      : await landedBefore(explaining, candidate, (commit) => failsOn(explaining, culprit, commit));
  return {
    kind: kind === "concern" ? "concern" : "failure",
    reason: describeFailures(failures),
    with: others,
    run,
    lines: bounded(lines),
  };
}

async function obstacleOfConflict(explaining: Explaining, found: Conflict): Promise<Obstacle> {
  const { assembly, tip } = explaining;
  const { candidate, conflict } = found;
  const conflictsOn = async (base: string, others: Candidate[] = []) => {
    const members = [...withNeeds([...others, candidate], found.with), candidate];
    return (await assembly.of(base, members)).conflicts.some((one) => one.candidate === candidate);
  };
  const others: string[] = [];
  if (await conflictsOn(tip)) others.push(...(await landedBefore(explaining, candidate, conflictsOn)));
  else {
    const touches = ({ subject }: Candidate) => subject?.code.changes.some(({ path }) => conflict.paths.includes(path));
    const suspects = found.with.some(touches) ? found.with.filter((one) => touches(one) !== false) : found.with;
    for (const other of suspects) if (await conflictsOn(tip, [other])) others.push(other.id);
  }
  const reason = `conflicts in ${someOf(conflict.paths) || "its folders"}`;
  return { kind: "conflict", reason, with: others, run: null, lines: bounded(await conflictLines(explaining, found)) };
}

/** The tasks of the first commit on the branch, since the candidate left it, on which the obstacle shows. */
async function landedBefore(
  { call, tip, landed }: Explaining,
  { base }: Candidate,
  showsOn: (commit: string) => Promise<boolean>,
) {
  const since = await loggedCommits(["--first-parent", "--reverse", tip, `^${base}`], call);
  const tasksOf = ({ commit, trailers }: (typeof since)[number]) =>
    unique([...landed.flatMap((one) => (one.commit === commit ? one.task : [])), ...trailers.task, ...trailers.branch]);
  if (since.every((commit) => tasksOf(commit).length === 0)) return [];
  const commits = [base, ...since.map(({ commit }) => commit)];
  const first = since[(await firstBad(-1, since.length, (index) => showsOn(commits[index] as string))) - 1];
  return first ? tasksOf(first) : [];
}

async function conflictLines({ call, branch, secrets }: Explaining, { tree, conflict, candidate }: Conflict) {
  const files = await new GitObjects(call).tree(tree);
  const lines: string[] = [];
  for (const path of conflict.paths.slice(0, CONFLICTS_QUOTED)) {
    const file = files?.get(path);
    const text =
      file && (await file.size()) <= LIMITS.comparedFileBytes ? secrets.maskFile(path, `${await file.read()}`) : "";
    let isInside = false;
    for (const [index, line] of text.split(/\r?\n/).entries()) {
      if (line.startsWith(`<<<<<<< ${conflict.ours}`)) isInside = lines.push(`${path}:${index + 1}`) > 0;
      if (isInside) lines.push(line);
      if (line.startsWith(`>>>>>>> ${conflict.theirs}`)) isInside = false;
    }
  }
  const named = (line: string) => line.replaceAll(conflict.ours, branch).replaceAll(conflict.theirs, candidate.id);
  return (lines.length > 0 ? lines : conflict.messages).map(named);
}

/** A fix was verified on a commit that was broken already, so it is among those that left the branch last. */
export async function likelyFixes(among: readonly Candidate[], tip: string, call: GitCall): Promise<Candidate[]> {
  const behind = new Map<string, number>();
  for (const base of unique(among.map(({ base }) => base)))
    behind.set(base, Number((await gitLines(["rev-list", "--count", tip, `^${base}`], call))[0]));
  const distance = ({ base }: Candidate) => behind.get(base) ?? 0;
  return among
    .toReversed()
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, 2 + Math.ceil(Math.log2(among.length)));
}
