// Writes the commits of a landing. Their trees are those that were tried, whichever method is used.

import { VouchError } from "../../core/errors/errors.ts";
import type { LandingMethod } from "../../core/task/task.ts";
import { describeConcern } from "../../core/verdict/concern.ts";
import { describeTests } from "../../core/verdict/run-result.ts";
import type { Requirement } from "../../core/verdict/verdict.ts";
import { askGit, type GitCall, git } from "../../system/git/git.ts";
import { clip, joined, unique } from "../../util/text/text.ts";
import { oneLine, type Trailers, trailerLines, withoutTrailers } from "../task-commits/trailers.ts";
import type { Stage } from "./assembly/assembly.ts";
import type { Candidate } from "./assembly/candidate.ts";
import { pick, treeOf } from "./assembly/merges.ts";

export interface Writing {
  call: GitCall;
  method: LandingMethod;
  /** What the checks showed on the last stage. */
  checks: readonly Requirement[];
  /** Who has waived proof, and why. */
  waiver: string | undefined;
  mask(text: string): string;
}

interface Source {
  commit: string;
  parent: string;
  tree: string;
  author: Record<string, string>;
  message: string;
}

const TITLE_LENGTH = 200;

export async function requireIdentity(call: GitCall): Promise<void> {
  if ((await askGit(["var", "GIT_COMMITTER_IDENT"], call)) === null)
    throw new VouchError("git_failed", "git does not know whom to commit as.", "Set git's user.name and user.email.");
}

export const titleOf = ({ id, subject }: Candidate): string =>
  clip(oneLine(joined([id, subject?.title], ": ")), TITLE_LENGTH);

/** `stages` begins with the branch's tip. Returns the commit that completes each candidate. */
export async function writeCommits(candidates: readonly Candidate[], stages: readonly Stage[], writing: Writing) {
  const signs = (await askGit(["config", "--bool", "commit.gpgSign"], writing.call)) === "true";
  const writer = new CommitWriter(writing, signs, (stages.at(-1) as Stage).tree);
  const [written, heads]: [string[], string[]] = [[], []];
  for (const [index, candidate] of candidates.entries()) {
    const [before, after] = stages.slice(index) as [Stage, Stage];
    const onto = { commit: written.at(-1) ?? before.commit, tree: before.tree };
    const known = [onto.commit, ...heads, ...candidate.squashed, candidate.base].map((commit) => `^${commit}`);
    written.push(
      await writer.write(candidate, await sourcesIn([candidate.head, ...known], writing.call), onto, after.tree),
    );
    heads.push(candidate.head);
  }
  return written;
}

/** The holder's commits, oldest first. A merge has no parent here, since it cannot be replayed. */
async function sourcesIn(range: readonly string[], call: GitCall): Promise<Source[]> {
  const format = ["-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%P%n%T%n%an%n%ae%n%aI%n%B"];
  const log = await git(["log", ...format, "--reverse", "--topo-order", "--stdin"], {
    ...call,
    input: [`${range.join("\n")}\n`],
  });
  return (log.toString().match(/[^\0]+/g) ?? []).map((record) => {
    const [commit = "", parents = "", tree = "", name = "", email = "", date = "", ...message] = record.split("\n");
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    return { commit, parent: parents.includes(" ") ? "" : parents, tree, author, message: message.join("\n") };
  });
}

class CommitWriter {
  readonly #writing: Writing;
  readonly #signs: boolean;
  readonly #tested: string;

  constructor(writing: Writing, signs: boolean, tested: string) {
    this.#writing = writing;
    this.#signs = signs;
    this.#tested = tested;
  }

  async write(candidate: Candidate, sources: readonly Source[], onto: Stage, tree: string): Promise<string> {
    // A merge would tell git that the branch has all the commits that a backport was made on.
    const method = candidate.isBackport && this.#writing.method === "merge" ? "rebase" : this.#writing.method;
    const [title, proof] = [titleOf(candidate), this.#proof(candidate, tree)];
    if (method === "merge" && sources.length > 0)
      return this.#commit(tree, [onto.commit, await this.#withUncommitted(candidate)], `Merge ${title}`, proof);
    const replayable = sources.filter(({ parent }) => parent !== "");
    const replayed = method === "rebase" && (await this.#replay(candidate, replayable, onto, tree));
    if (replayed) return replayed;
    const subjects = replayable.map(({ message }) => `* ${message.split("\n", 1)[0]}`);
    const body = subjects.length > 1 || subjects[0] !== `* ${title}` ? subjects.join("\n") : "";
    const { GIT_AUTHOR_DATE: _, ...author } = replayable.at(-1)?.author ?? {};
    return this.#commit(tree, [onto.commit], joined([title, body], "\n\n"), proof, author);
  }

  /** Edits that rest on another task's uncommitted ones do not apply to the holder's commits, and go into the merge. */
  async #withUncommitted(candidate: Candidate): Promise<string> {
    const { head, uncommitted } = candidate;
    const { call } = this.#writing;
    const picked = uncommitted && (await pick(uncommitted, await treeOf(head, call), call));
    return picked && !picked.conflict ? this.#commit(picked.tree, [head], titleOf(candidate), nameOf(candidate)) : head;
  }

  /** Returns undefined unless the commits apply one by one, and give the tree that was tried. */
  async #replay(candidate: Candidate, sources: readonly Source[], onto: Stage, tree: string) {
    const { call } = this.#writing;
    const steps: Pick<Source, "tree" | "author" | "message">[] = [];
    const patches = await Promise.all(
      sources.map(async (one) => ({ ...one, from: await treeOf(one.parent, call), to: one.tree })),
    );
    const { uncommitted } = candidate;
    for (const patch of [
      ...patches,
      ...(uncommitted ? [{ ...uncommitted, author: {}, message: titleOf(candidate) }] : []),
    ]) {
      const before = steps.at(-1)?.tree ?? onto.tree;
      const picked = await pick(patch, before, call);
      if (picked.conflict) return undefined;
      if (picked.tree !== before) steps.push({ ...patch, tree: picked.tree });
    }
    if (steps.at(-1)?.tree !== tree) return undefined;
    let { commit } = onto;
    for (const step of steps) {
      const trailers = step === steps.at(-1) ? this.#proof(candidate, tree) : nameOf(candidate);
      commit = await this.#commit(step.tree, [commit], withoutTrailers(step.message), trailers, step.author);
    }
    return commit;
  }

  /** What people wrote about a restricted task stays out of the history. */
  #proof(candidate: Candidate, tree: string): Partial<Trailers> {
    const { subject, verdict, isWaived, accepted } = candidate;
    const { checks, waiver = "" } = this.#writing;
    const isPublic = subject?.title !== null;
    const approvals = accepted.flatMap((concern) =>
      concern.approved_by === null ? [] : `${clip(describeConcern(concern), TITLE_LENGTH)} (${concern.approved_by})`,
    );
    return {
      ...nameOf(candidate),
      handoff: subject ? [subject.code.tree] : [],
      verdict: [verdict],
      waiver: isWaived ? [isPublic ? waiver : "yes"] : [],
      approvals: isPublic ? unique(approvals) : [],
      checks: checks.map(
        ({ name, run }) => `${name}: ${run?.tests ? describeTests(run.tests) : "passed"} (${run?.command})`,
      ),
      tree: [tree],
      tested: [this.#tested],
    };
  }

  async #commit(
    tree: string,
    parents: string[],
    text: string,
    trailers: Partial<Trailers>,
    author = {},
  ): Promise<string> {
    const { call, mask } = this.#writing;
    // Trailers that the holder wrote, such as a sign-off, must stay in the last paragraph.
    const gap = /\n\n(?:[\w-]+: .+(?:\n|$))+$/.test(text) ? "\n" : "\n\n";
    const message = `${mask(text)}${gap}${trailerLines(trailers).map(mask).join("\n")}\n`;
    const args = ["commit-tree", this.#signs ? "-S" : "--no-gpg-sign", ...parents.flatMap((one) => ["-p", one]), tree];
    const env = { ...call.env, ...author };
    return (await git(["-c", "i18n.commitEncoding=UTF-8", ...args], { ...call, env, input: [message] }))
      .toString()
      .trimEnd();
  }
}

const nameOf = ({ id, subject }: Candidate): Partial<Trailers> => (subject ? { task: [id] } : { branch: [id] });
