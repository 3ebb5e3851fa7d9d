// The guard compares merged content with the base, which lacks the tests that the candidates add. So one candidate could
// keep another's new tests from running, as by narrowing the files that the runner looks in.

import { type Concern, plainConcern } from "../../../core/verdict/concern.ts";
import { cacheFolder, type Environment } from "../../../system/environment/environment.ts";
import { fingerprint } from "../../../util/hash/hash.ts";
import { plural, quoted, someOf, unique } from "../../../util/text/text.ts";
import { RunsByContent } from "../../change/runs-by-content.ts";
import type { Proposal } from "../../check/proposal.ts";
import { changedPaths, type FileTree } from "../../content/content.ts";
import { textAt } from "../../guard/compare/file-version.ts";
import { declaredNamesIn, declaredNamesOf } from "../../guard/declared-tests.ts";
import type { CheckJob } from "../../project/check-job.ts";
import { isTestPath } from "../../project/test-paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Candidate } from "../assembly/candidate.ts";

/** Finds the new tests that passed in a candidate's own run, and did not run once all were merged. */
export async function unrunNewTests(
  workspace: Workspace,
  { change: { repository, env, base, content } }: Proposal,
  jobs: readonly CheckJob[],
  members: readonly Candidate[],
): Promise<Concern[]> {
  const reviewed = new Set(members.flatMap(({ accepted }) => accepted.map(({ path }) => path)));
  const paths = changedPaths(base.content, content).filter((path) => isTestPath(path) && !reviewed.has(path));
  const authors = members.filter(
    ({ subject }) => subject?.code.changes.some(({ path }) => paths.includes(path)) ?? true,
  );
  const concerns: Concern[] = [];
  for (const job of paths.length > 0 ? jobs : []) {
    const run = new RunsByContent(repository, job).load(content);
    if (!run?.isFromRunner) continue;
    const ran = declaredNamesOf(run.tests.map(({ name }) => name));
    const passedAlone = declaredNamesOf(await passedIn(workspace, authors, job.check.name));
    for (const path of paths) {
      const [old, now] = await Promise.all([namesIn(base.content, path, env), namesIn(content, path, env)]);
      const stopped = [...now].filter((name) => !old.has(name) && passedAlone.has(name) && !ran.has(name)).sort();
      if (stopped.length === 0) continue;
      const message = `${plural(stopped.length, "test")} ran before the merge, and not after it: ${someOf(stopped.map(quoted))}`;
      concerns.push({ ...plainConcern("tests", fingerprint(["stopped", path, stopped]), message), path, stopped });
    }
  }
  return concerns;
}

/** How many of the candidates' own bases are looked at. */
const BASES = 3;

/** The guard knows what ran on the candidates' own bases. That spares a run on the tip, unless tests have come since that only a run can name. */
export async function alikeBases({ change }: Proposal, members: readonly Candidate[]): Promise<FileTree[]> {
  const { commit, content } = change.base;
  const isDeclared = async (path: string) => {
    const { names, computesTests } = await declaredNamesIn(content, path, cacheFolder(change.env));
    return !content.has(path) || (names.length > 0 && !computesTests);
  };
  const alike: FileTree[] = [];
  for (const base of unique(members.flatMap(({ base }) => (base === commit ? [] : base))).slice(-BASES)) {
    const files = await change.filesAt(base);
    const tests = files ? changedPaths(files, content).filter(isTestPath) : [];
    if (files && (await Promise.all(tests.map(isDeclared))).every(Boolean)) alike.push(files);
  }
  return alike;
}

/** A test in a loop or under a condition is not among those that a file declares, so any string counts as a name too. */
async function namesIn(content: FileTree, path: string, env: Environment): Promise<Set<string>> {
  const strings = ((await textAt(content, path))?.text ?? "").matchAll(/(["'`])(.{1,300}?)\1/g);
  const { names } = await declaredNamesIn(content, path, cacheFolder(env));
  return new Set([...names, ...[...strings].map(([, , text = ""]) => text)]);
}

async function passedIn({ ledger }: Workspace, members: readonly Candidate[], check: string): Promise<string[]> {
  const names: string[] = [];
  for (const { name, run } of members.flatMap(({ requirements }) => requirements)) {
    const shown = name === check && run?.passed && (await ledger.call("read", { id: run.id, full: true }));
    if (shown && shown.type === "run")
      names.push(...shown.tests.flatMap(({ name, status }) => (status === "passed" ? name : [])));
  }
  return names;
}
