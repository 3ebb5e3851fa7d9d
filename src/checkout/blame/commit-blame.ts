// Finds the tasks behind one commit: by its trailers, by its lines, or by the landing that merged it.

import { LIMITS } from "../../core/input/limits.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { GitCall } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { isAncestor } from "../base/integration.ts";
import { isShallow } from "../check/revisions.ts";
import { type LoggedCommit, loggedCommits, TRAILERS, type Trailers } from "../task-commits/trailers.ts";
import { editsOfCommit } from "./edits.ts";
import type { HandoffMatcher, Match, Matches } from "./handoff-matcher.ts";

/** A task as a commit's message names it. */
export interface Named {
  id: string;
  /** The tree of its handoff, by which a ledger knows whether the task is its own. */
  tree?: string | undefined;
  /** The commit with the trailers, which may be a later one of the same landing. */
  commit: string;
  subject: string;
  trailers: Trailers;
}

export interface Behind extends Matches {
  named: Named[];
  /** Set for the oldest commit of a shallow clone, which seems to add every file. */
  isCut?: boolean;
}

export function namedIn({ commit, subject, trailers }: LoggedCommit): Named[] {
  const ids = trailers.task.filter((id) => /^T-\d{1,9}$/.test(id));
  const trees = trailers.handoff.filter((tree) => /^[0-9a-f]{40,64}$/.test(tree));
  // A squash has the trailers of several landings, in the same order.
  const named = ids.map((id, index) => ({ id, tree: trees.length === ids.length ? trees[index] : undefined }));
  return named.map((one) => ({ ...one, commit, subject, trailers }));
}

const TIPS = ["--branches", "--remotes", "HEAD"];

const NOTHING: Matches = { matches: [], isWhole: false };

export class CommitBlame {
  readonly #call: GitCall;
  readonly #ledger: { client: LedgerClient; matcher: HandoffMatcher } | null;
  #landingMerges: Promise<LoggedCommit[]> | undefined;

  constructor(call: GitCall, ledger: { client: LedgerClient; matcher: HandoffMatcher } | null) {
    this.#call = call;
    this.#ledger = ledger;
  }

  /** `byLines` is false where the caller knows that no handoff has the commit's lines. */
  async behind(commit: string, byLines = true): Promise<Behind> {
    const [logged] = await loggedCommits(["--no-walk", commit, "--"], this.#call);
    if (!logged) return { ...NOTHING, named: [] };
    const matcher = byLines ? this.#ledger?.matcher : undefined;
    const isCut = logged.parents.length === 0 && (await isShallow(this.#call));
    const found =
      matcher && !isCut ? await matcher.match(await editsOfCommit(commit, matcher.objects), commit) : NOTHING;
    const own = namedIn(logged);
    if (own.length > 0 && logged.trailers.tree.includes(logged.tree)) {
      const matches = found.matches.filter(({ task, code }) =>
        own.some(({ id, tree }) => id === task || tree === code.tree),
      );
      return { named: own, matches, isWhole: true, isCut };
    }
    const [first, ...merged] = logged.parents;
    const range = [`--max-count=${LIMITS.blamedCommits}`, `--grep=^${TRAILERS.task}:`, ...merged, `^${first}`, "--"];
    const completed = own.length === 1 ? await this.#completionOf(logged) : undefined;
    const named = [
      ...(completed ? namedIn(completed) : own),
      ...(merged.length > 0 ? (await loggedCommits(range, this.#call)).flatMap(namedIn) : []),
    ];
    if (named.length + found.matches.length > 0) return { ...found, named, isCut };
    return { ...found, named: await this.#landingOf(commit), isCut };
  }

  /** A landing gives a task's earlier commits only its name. The proof is on the last of the commits that follow with that name. */
  async #completionOf(earlier: LoggedCommit): Promise<LoggedCommit | undefined> {
    const { task, verdict } = earlier.trailers;
    if (task.length !== 1 || verdict.length > 0) return undefined;
    const later = ["--reverse", "--topo-order", "--ancestry-path", `--grep=^${TRAILERS.task}: ${task[0]}$`];
    const reached = new Set([earlier.commit]);
    for (const next of await loggedCommits([...later, ...TIPS, `^${earlier.commit}`, "--"], this.#call)) {
      if (next.trailers.task.length !== 1 || !next.parents.some((parent) => reached.has(parent))) continue;
      if (next.trailers.verdict.length > 0) return next;
      reached.add(next.commit);
    }
    return undefined;
  }

  /** A landing by merge leaves the holder's commits as they were, and has its trailers on the merge. */
  async #landingOf(commit: string): Promise<Named[]> {
    const merges = ["--merges", "--topo-order", `--grep=^${TRAILERS.task}:`, ...TIPS];
    this.#landingMerges ??= loggedCommits(["--max-count=1", ...merges, "--"], this.#call);
    if ((await this.#landingMerges).length === 0) return [];
    const [merge] = await loggedCommits(["--reverse", "--ancestry-path", ...merges, `^${commit}`, "--"], this.#call);
    const wasThere = merge && (await isAncestor(commit, `${merge.commit}^`, this.#call));
    return merge && !wasThere ? namedIn(merge) : [];
  }

  /** The tasks behind a commit that the ledger shows to the caller. */
  async visibleTasks(commit: string): Promise<{ tasks: string[]; matches: Match[]; isWhole: boolean }> {
    const { named, matches, isWhole } = await this.behind(commit);
    const tasks = named.slice(0, LIMITS.listLength).map(({ id, tree }) => ({ id, tree }));
    const known =
      tasks.length > 0 && this.#ledger ? (await this.#ledger.client.call("blamed_tasks", { tasks })).items : [];
    const ids = known.flatMap(({ task }) => task?.id ?? []);
    return { tasks: unique([...ids, ...matches.map(({ task }) => task)]), matches, isWhole };
  }
}
