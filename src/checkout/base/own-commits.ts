// Tells which commits on the integration branch are the holder's. Git's reflog says where each was made.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Baseline, Integration } from "../../core/measurement/kept-content.ts";
import { type GitCall, gitLines } from "../../system/git/git.ts";
import { isObjectId } from "../content/git-files.ts";
import type { Branches } from "./integration.ts";

interface ReflogEntry {
  commit: string;
  subject: string;
}

const MAKES_COMMIT = /^(commit|cherry-pick|revert|am|(rebase|pull).*\((pick|squash|fixup|reword|edit|continue)\))/;

/** How git's own commands describe a move of a branch. Any other move says nothing of where its commits are from. */
const EXPLAINS_MOVE = /^(commit|cherry-pick|revert|am|rebase|pull|merge|fetch|push|reset|branch|clone)\b/i;

async function reflogOf(ref: string, call: GitCall): Promise<ReflogEntry[]> {
  const lines = await gitLines(["log", "--walk-reflogs", "--format=%H %gs", ref, "--"], call);
  return lines.map((line) => ({ commit: line.split(" ", 1)[0] ?? "", subject: line.slice(line.indexOf(" ") + 1) }));
}

const madeIn = (reflog: readonly ReflogEntry[]) =>
  reflog.filter(({ subject }) => MAKES_COMMIT.test(subject)).map(({ commit }) => commit);

/** The entries of HEAD's reflog that were not made on another branch. One checkout may serve several tasks in turn. */
function whileOn(branch: string, reflog: readonly ReflogEntry[]): ReflogEntry[] {
  let on = branch;
  return reflog.filter(({ subject }) => {
    on = /^checkout: moving from (\S+) to /.exec(subject)?.[1] ?? on;
    return on === branch || isObjectId(on);
  });
}

/** Picks the holder's own from the commits that have reached the integration branch since the start. */
export async function ownCommits(
  arrived: readonly string[],
  started: Pick<Baseline, "branch">,
  integration: Integration,
  { branches, call }: { branches: Branches; call: GitCall },
): Promise<Set<string>> {
  const { branch, base } = integration;
  const current = branches.checkedOut?.name ?? null;
  const logOf = async (name: string | null) => (name === null ? [] : reflogOf(`refs/heads/${name}`, call));
  const topicLog = (name: string | null) => logOf(name === branch ? null : name);
  const [here, onIntegration, onFirst, onCurrent, inJujutsu] = await Promise.all([
    reflogOf("HEAD", call),
    logOf(branch),
    topicLog(started.branch),
    topicLog(current),
    madeWithJujutsu(call),
  ]);

  // A commit made on the integration branch itself is the task's if the task was being done there at the time.
  const branchedAt = started.branch === branch ? onCurrent.at(-1)?.commit : undefined;
  const beforeBranching = new Set(branchedAt ? await gitLines(["rev-list", `${base}..${branchedAt}`], call) : []);
  const others = new Set(current === branch ? [] : madeIn(onIntegration).filter((one) => !beforeBranching.has(one)));
  const hasOneBranch = current !== null && current !== branch && started.branch === current;
  const made = new Set([
    ...madeIn(hasOneBranch ? whileOn(current, here) : here).filter((commit) => !others.has(commit)),
    ...madeIn([...onFirst, ...onCurrent]),
    ...inJujutsu,
    ...(await ofUnknownOrigin(arrived, onIntegration, integration, { branches, call })),
  ]);
  return new Set(arrived.filter((commit) => made.has(commit)));
}

/** The commits that neither came from a remote nor were put on the branch by one of git's everyday commands. */
async function ofUnknownOrigin(
  arrived: readonly string[],
  reflog: readonly ReflogEntry[],
  { branch, base }: Integration,
  { branches, call }: { branches: Branches; call: GitCall },
): Promise<string[]> {
  const known = [base, ...branches.named(branch).flatMap(({ remote, commit }) => (remote ? commit : []))];
  const between = (to: string, from?: string) =>
    gitLines(["rev-list", to, "--not", ...known, ...(from ? [from] : [])], call);
  if (reflog.length === 0) return arrived[0] ? between(arrived[0]) : [];
  const isNew = new Set(arrived);
  const commits: string[] = [];
  for (const [index, { commit, subject }] of reflog.entries()) {
    if (!EXPLAINS_MOVE.test(subject) && isNew.has(commit))
      commits.push(...(await between(commit, reflog[index + 1]?.commit)));
  }
  return commits;
}

const JUJUTSU_TIME_LIMIT = 10_000;

/** Jujutsu leaves no such reflog, so there every commit of the user's counts, also once it has been pushed. */
async function madeWithJujutsu({ cwd, env }: GitCall): Promise<string[]> {
  if (!existsSync(join(cwd, ".jj"))) return [];
  const { runProcess } = await import("../../system/process/process.ts");
  const query = ["--no-graph", "--revisions", "latest(mine(), 10000)", "--template", 'commit_id ++ "\\n"'];
  const argv = ["jj", "--ignore-working-copy", "--color=never", "log", ...query];
  const printed: Buffer[] = [];
  const sink = () => ({ write: (chunk: Buffer) => void printed.push(chunk), end() {} });
  // Where jj is not installed, its commits are still of unknown origin until they are pushed.
  await runProcess({ argv, cwd, env }, { timeoutMs: JUJUTSU_TIME_LIMIT, signal: undefined, sink }).catch(() => {});
  return Buffer.concat(printed).toString().split("\n");
}
