// Where a branch is protected, a landing becomes one branch and one pull request.

import { join } from "node:path";
import { VouchError } from "../../core/errors/errors.ts";
import { describeTests } from "../../core/verdict/run-result.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { hostedText } from "../../core/work/markdown-text.ts";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { askGit, type GitCall, git } from "../../system/git/git.ts";
import { sha256 } from "../../util/hash/hash.ts";
import { clip, joined, someOf } from "../../util/text/text.ts";
import { BRANCH_PREFIX, requireRepository } from "../repository/repository.ts";
import { oneLine } from "../task-commits/trailers.ts";
import { fetchTask } from "../workspace/fetch-task.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Candidate } from "./assembly/candidate.ts";
import { titleOf } from "./commits.ts";
import { fetchBranch, push, type Target } from "./target.ts";

export interface PullRequest {
  branch: string;
  /** The tasks and branches that are on it. */
  tasks: string[];
  title: string;
  body: string;
  /** A file that holds the body. */
  file: string;
}

/** GitHub takes 65,536 characters. */
const BODY_LENGTH = 60_000;

interface Lot {
  target: Target;
  candidates: readonly Candidate[];
  commit: string;
  tree: string;
  checks: readonly Requirement[];
  pushes: boolean;
}

/** The branch is named after its content, so that a repeat finds it, and never has to force it. */
export async function proposeLanding(workspace: Workspace, lot: Lot, call: GitCall): Promise<PullRequest> {
  const { target, candidates, tree, pushes } = lot;
  const tasks = candidates.map(({ id }) => id);
  const branch = `${BRANCH_PREFIX}land-${sha256([target.tip, tree, ...tasks].join()).slice(0, 8)}`;
  const remote = pushes ? target.remote?.name : undefined;
  const pushed = remote === undefined ? null : await fetchBranch(remote, branch, call);
  const known = await askGit(["rev-parse", "--quiet", "--verify", `refs/heads/${branch}`], call);
  const commit = known ?? pushed ?? lot.commit;
  if (known === null) await git(["update-ref", "-m", "branch: vouch land", `refs/heads/${branch}`, commit, ""], call);
  if (
    remote !== undefined &&
    pushed === null &&
    (await push({ remote, branch, commit, expected: null }, call)) === "declined"
  )
    throw new VouchError(
      "not_allowed",
      `${remote} refused both ${target.branch} and ${branch}.`,
      `The work is on the local branch ${branch}. Ask for the right to push it.`,
    );

  const [only] = candidates;
  const title = only && tasks.length === 1 ? titleOf(only) : `Land ${someOf(tasks, tasks.length, 10)}`;
  const body = await bodyOf(workspace, lot);
  const file = join(requireRepository(workspace.checkout).folder, "pull-request.md");
  writeAtomically(file, body);
  return { branch, tasks, title, body, file };
}

async function bodyOf(workspace: Workspace, { target, candidates, checks }: Lot): Promise<string> {
  const outline = await outlineOf(workspace, candidates);
  const results = checks.map(({ name, run }) => `${name}: ${run?.tests ? describeTests(run.tests) : "passed"}`);
  const blocks = [
    hostedText(
      `Tested together on ${target.branch} at ${target.tip.slice(0, 12)}. ${results.join("; ") || "There are no checks"}.`,
    ),
    outline.map(({ depth, text }) => `${"  ".repeat(depth)}- ${hostedText(text)}`).join("\n"),
  ];
  let room = BODY_LENGTH - blocks.join().length;
  for (const { id, depth, isShown } of outline) {
    const shown = isShown && (await workspace.ledger.call("read", { id, format: "markdown" }));
    const text = shown && shown.type === "task" ? demoted(shown.markdown ?? "", depth) : "";
    room -= text.length + 2;
    if (room < 0)
      return `${clip(joined(blocks, "\n\n"), BODY_LENGTH)}\n\nThe proof of the others is in their commits.\n`;
    blocks.push(text);
  }
  return `${joined(blocks, "\n\n")}\n`;
}

/** People's text is quoted or escaped, so a line that starts with # is one of Vouch's headings. */
const demoted = (markdown: string, depth: number) =>
  markdown.trimEnd().replace(/^#+/gm, (marks) => "#".repeat(Math.min(6, marks.length + depth)));

/** Each parent with its subtasks below it, also a parent that does not land now. A restricted task shows only its id. */
async function outlineOf(workspace: Workspace, candidates: readonly Candidate[]) {
  const nodes = new Map(
    candidates.map((one) => [
      one.id,
      { text: titleOf(one), parent: one.subject?.parent ?? null, isShown: Boolean(one.subject?.title) },
    ]),
  );
  for (const { parent: id } of nodes.values()) {
    if (id === null || nodes.has(id)) continue;
    const { title, group, classification, parent } = await fetchTask(workspace, id);
    const text = group === null && classification === "public" ? oneLine(`${id}: ${title}`) : id;
    nodes.set(id, { text: `${text} (not in this pull request)`, parent, isShown: false });
  }
  const below = (
    parent: string | null,
    depth: number,
  ): { id: string; depth: number; text: string; isShown: boolean }[] =>
    [...nodes].flatMap(([id, node]) =>
      node.parent === parent ? [{ id, depth, ...node }, ...below(id, depth + 1)] : [],
    );
  return below(null, 0);
}
