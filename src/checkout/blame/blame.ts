import type { Notice } from "../../core/errors/notices.ts";
import { LIMITS } from "../../core/input/limits.ts";
import { VERDICTS, type Verdict } from "../../core/verdict/verdict.ts";
import type { BlamedTask } from "../../ledger/blame/blamed-tasks.ts";
import { type GitCall, headCommit } from "../../system/git/git.ts";
import { unique } from "../../util/text/text.ts";
import { History } from "../base/base.ts";
import { type Repository, requireRepository } from "../repository/repository.ts";
import { scanCheckout } from "../snapshot/checkout-scan.ts";
import type { Trailers } from "../task-commits/trailers.ts";
import { hasLedger, type Workspace } from "../workspace/workspace.ts";
import { type Behind, CommitBlame, type Named } from "./commit-blame.ts";
import { editsBetween, isDistinctive, markOf } from "./edits.ts";
import { type Origin, originsOfLines, originsOfPath } from "./file-history.ts";
import { HandoffMatcher, type Match } from "./handoff-matcher.ts";
import { targetOf } from "./target.ts";

export interface Blamed extends Omit<BlamedTask, "status" | "verdict"> {
  /** Both are null where only a commit's message speaks of the task, and does not say. */
  status: BlamedTask["status"] | null;
  verdict: Verdict | null;
  /** `trailers` means that no ledger at hand has the task, so that all of this is a commit's unsigned word. */
  source: "ledger" | "trailers";
  /** The commits that lead to it, newest first. */
  commits: string[];
  /** Whether some of what leads to it is not committed. */
  uncommitted: boolean;
  /** The proof in the message of the commit that landed it, if there is one. */
  trailers: Trailers | null;
  /** The commit that has that proof. It completes the task, so it may be later than any of `commits`. */
  proof_commit: string | null;
}

export interface BlameReport {
  total: number;
  complete: boolean;
  /** For a path, the latest change comes first. */
  items: Blamed[];
  more: null;
  /** The commits that were looked at and have no task behind them, as far as the caller may see. */
  other_commits: string[];
  notices: Notice[];
}

/** One way from the target to a task. */
type Lead = { commit: string | null } & ({ named: Named } | { match: Match });

const SHALLOW: Notice = {
  code: "SHALLOW_CLONE",
  message: "This clone is shallow, and lacks the history of some of it.",
  next: "git fetch --unshallow",
};

export async function blame(workspace: Workspace, input: { target: string }): Promise<BlameReport> {
  const { cwd, env, ledger } = workspace;
  const repository = requireRepository(workspace.checkout);
  const call = { cwd: repository.root, env };
  const target = await targetOf(input.target, cwd, call);
  const matcher = hasLedger(workspace) ? new HandoffMatcher(ledger, repository, env) : null;
  const commits = new CommitBlame(call, matcher && { client: ledger, matcher });

  const leads: Lead[] = [];
  const notices: Notice[] = [];
  let origins: Origin[];
  if ("commit" in target) origins = [{ commit: target.commit, path: "", texts: null }];
  else if (target.lines) origins = await originsOfLines(target.path, target.lines, call);
  else origins = [{ commit: null, path: target.path, texts: null }, ...(await originsOfPath(target.path, call))];
  const beyond = new Set(unique(origins.flatMap(({ commit }) => commit ?? [])).slice(LIMITS.blamedCommits));
  origins = origins.filter(({ commit }) => commit === null || !beyond.has(commit));
  for (const origin of origins) {
    const { commit, path } = origin;
    const mayMatch = matcher !== null && (path === "" || (await matcher.touching([path])).length > 0);
    const behind = commit
      ? await commits.behind(commit, mayMatch)
      : mayMatch && (await behindUncommitted(repository, matcher, call));
    if (!behind) continue;
    if (behind.isCut && "path" in target) notices.push(SHALLOW);
    else leads.push(...leadsOf(behind, origin));
  }

  const items = await tasksOf(leads, matcher && workspace);
  const looked = unique(origins.flatMap(({ commit }) => commit ?? []));
  return {
    total: items.length,
    complete: beyond.size === 0,
    items,
    more: null,
    other_commits: looked.filter((commit) => !items.some((item) => item.commits.includes(commit))),
    notices,
  };
}

async function behindUncommitted(repository: Repository, matcher: HandoffMatcher, call: GitCall): Promise<Behind> {
  const history = new History(await scanCheckout(repository, call.env, false));
  const head = await headCommit(call);
  const committed = (head && (await history.at(head))?.content) || new Map();
  return { ...(await matcher.match(editsBetween(committed, history.disk), null)), named: [] };
}

/** A commit may hold the work of several tasks, and edits by hand. This keeps the tasks that made the file or the lines. */
function leadsOf({ matches, named, isWhole }: Behind, { commit, path, texts }: Origin): Lead[] {
  const isInside = (other: string) => path === "" || other === path || other.startsWith(`${path}/`);
  const inFile = matches.filter(({ code }) => code.changes.some((change) => isInside(change.path)));
  const marks = (texts ?? []).map((text) => markOf(path, "+", text));
  const writers = inFile.filter((match) => marks.some((mark) => match.marks.has(mark)));
  const isSomeoneElses = marks.some(isDistinctive) && !isWhole;
  const kept = texts && (writers.length > 0 || isSomeoneElses) ? writers : inFile;
  const isOf =
    ({ id, tree }: Named) =>
    (match: Match) =>
      tree === undefined ? match.task === id : match.code.tree === tree;
  // A trailer stands, unless the lines of its handoff are known and show that another task, or nobody, made these.
  const standing = named.filter(
    (one) => kept.some(isOf(one)) || !matches.some(isOf(one)) || (isWhole && named.length === 1),
  );
  return [...standing.map((one) => ({ commit, named: one })), ...kept.toReversed().map((match) => ({ commit, match }))];
}

async function tasksOf(leads: readonly Lead[], workspace: Workspace | null): Promise<Blamed[]> {
  const keyOf = (lead: Lead) =>
    "named" in lead ? { id: lead.named.id, tree: lead.named.tree } : { id: lead.match.task };
  const keys = unique(leads.map((lead) => JSON.stringify(keyOf(lead))));
  const known = new Map<string, { task: BlamedTask | null; is_foreign: boolean }>();
  for (let start = 0; workspace && start < keys.length; start += LIMITS.listLength) {
    const part = keys.slice(start, start + LIMITS.listLength);
    const { items } = await workspace.ledger.call("blamed_tasks", { tasks: part.map((key) => JSON.parse(key)) });
    for (const [index, item] of items.entries()) known.set(part[index] as string, item);
  }

  const tasks = new Map<string, Blamed>();
  for (const lead of leads) {
    const { task = null, is_foreign = true } = known.get(JSON.stringify(keyOf(lead))) ?? {};
    const shown = task
      ? { ...task, source: "ledger" as const }
      : is_foreign && "named" in lead && fromTrailers(lead.named);
    if (!shown) continue;
    const key = `${shown.source} ${shown.id}`;
    const blamed = tasks.get(key) ?? { ...shown, commits: [], uncommitted: false, trailers: null, proof_commit: null };
    tasks.set(key, blamed);
    if (lead.commit === null) blamed.uncommitted = true;
    else if (!blamed.commits.includes(lead.commit)) blamed.commits.push(lead.commit);
    // A squash of several landings has the proof of other tasks too.
    if (!("named" in lead) || lead.named.trailers.task.length !== 1 || blamed.proof_commit) continue;
    blamed.trailers = lead.named.trailers;
    if (blamed.trailers.verdict.length > 0) blamed.proof_commit = lead.named.commit;
  }
  return [...tasks.values()];
}

function fromTrailers({
  id,
  subject,
  trailers,
}: Named): Omit<Blamed, "commits" | "uncommitted" | "trailers" | "proof_commit"> {
  const said =
    trailers.verdict.length === trailers.task.length ? trailers.verdict[trailers.task.indexOf(id)] : undefined;
  const verdict = VERDICTS.find((known) => known === said) ?? null;
  return {
    id,
    // A landing puts the id before the title.
    title: subject.replace(new RegExp(`^(Merge )?${id}(: |$)`), ""),
    status: null,
    regressed: false,
    landings: [],
    verdict,
    requirements: [],
    handoffs: [],
    source: "trailers",
  };
}
