// Tells by their lines which handoffs are behind some edits, however those were merged, squashed or rebased.

import { LIMITS } from "../../core/input/limits.ts";
import type { HandedOffChange } from "../../ledger/blame/find-handoffs.ts";
import type { LedgerClient } from "../../ledger/ledger.ts";
import type { Environment } from "../../system/environment/environment.ts";
import { gitLines, tryGit } from "../../system/git/git.ts";
import { isAncestor } from "../base/integration.ts";
import { type Edit, rawEdits } from "../base/upstream.ts";
import { ContentStore } from "../content/content-store.ts";
import { GitObjects } from "../content/git-files.ts";
import type { Repository } from "../repository/repository.ts";
import {
  allMarksOf,
  editsOfHandoff,
  isDistinctive,
  isRemoval,
  linesIn,
  type Mark,
  markOf,
  marksOf,
  pathOfMark,
  RAW_LOG,
  wholeFileMark,
} from "./edits.ts";

export interface Match extends HandedOffChange {
  /** What the handoff and the edits have in common. */
  marks: Set<Mark>;
}

export interface Matches {
  /** Oldest first. */
  matches: Match[];
  /** Whether the edits have nothing but what these handoffs have. */
  isWhole: boolean;
}

/** A rebase and a cherry-pick keep these. */
const IDENTITY = "--format=%at %ae %s";

/** A handoff whose lines a later one has rewritten leaves none in a squash of both. The versions of its files show that it is there. */
function builtOn(matches: readonly Match[], candidates: readonly HandedOffChange[], edits: readonly Edit[]): Match[] {
  const found = new Map<number, HandedOffChange>();
  for (const { path, from } of edits)
    for (const match of matches) {
      const chain: HandedOffChange[] = [];
      const changeIn = ({ code }: HandedOffChange) => code.changes.find((change) => change.path === path);
      const beginsTheEdit = (one: HandedOffChange) =>
        [changeIn(one)?.before, changeIn(one)?.in_git?.before].includes(from?.id ?? null);
      let link: HandedOffChange | undefined = changeIn(match) && match;
      while (link && !beginsTheEdit(link)) {
        const later: HandedOffChange = link;
        link = candidates.find(
          (one) => one.handoff < later.handoff && changeIn(one)?.after === changeIn(later)?.before,
        );
        if (link) chain.push(link);
      }
      if (link) for (const one of chain) found.set(one.handoff, one);
    }
  const isNew = (one: HandedOffChange) => !matches.some(({ handoff }) => handoff === one.handoff);
  return [...found.values()].filter(isNew).map((one) => ({ ...one, marks: new Set() }));
}

export class HandoffMatcher {
  readonly objects: GitObjects;
  readonly store: ContentStore;
  readonly #ledger: LedgerClient;
  readonly #byPaths = new Map<string, HandedOffChange[]>();
  readonly #marks = new Map<number, Map<string, Mark[]>>();

  constructor(ledger: LedgerClient, repository: Repository, env: Environment) {
    this.#ledger = ledger;
    this.objects = new GitObjects({ cwd: repository.root, env });
    this.store = new ContentStore(repository, env);
  }

  /** The handoffs that may have changed one of these files or folders. */
  async touching(paths: readonly string[]): Promise<HandedOffChange[]> {
    const found = new Map<number, HandedOffChange>();
    for (let start = 0; start < paths.length; start += LIMITS.listLength) {
      const part = paths.slice(start, start + LIMITS.listLength);
      const key = part.join("\0");
      const items = this.#byPaths.get(key) ?? (await this.#ledger.call("find_handoffs", { paths: part })).items;
      this.#byPaths.set(key, items);
      for (const item of items) found.set(item.handoff, item);
    }
    return [...found.values()].sort((a, b) => b.handoff - a.handoff);
  }

  async #marksOf({ handoff, code }: HandedOffChange): Promise<Map<string, Mark[]>> {
    const known = this.#marks.get(handoff);
    if (known) return known;
    const marks = new Map<string, Mark[]>();
    for (const edit of await editsOfHandoff(code.changes.slice(0, LIMITS.blamedFiles), this.store))
      marks.set(edit.path, await marksOf(edit));
    this.#marks.set(handoff, marks);
    return marks;
  }

  /** `commit` made the edits. It is null if they are uncommitted. */
  async match(edits: readonly Edit[], commit: string | null): Promise<Matches> {
    const candidates = await this.touching(edits.map(({ path }) => path));
    if (candidates.length === 0) return { matches: [], isWhole: false };
    const made = new Map<string, { edit: Edit; marks: Mark[] }>();
    for (const edit of edits) made.set(edit.path, { edit, marks: await marksOf(edit) });
    const unexplained = new Set([...made.values()].flatMap(({ marks }) => marks.filter(isDistinctive)));
    const total = unexplained.size;
    const adds = [...unexplained].some((mark) => !isRemoval(mark));

    const scored: (Match & { shared: Mark[]; score: number })[] = [];
    for (const candidate of candidates) {
      const { marks, size } = await this.#inCommon(candidate, made);
      const shared = [...marks].filter(isDistinctive);
      // Two changes that replace the same line in different ways have only its removal in common.
      const isAlike =
        shared.some((mark) => !isRemoval(mark)) || (shared.length > 0 && (!adds || shared.length === size));
      // Most of the handoff is in the edits, as after a squash, or they are mostly a part of it, as one of its commits is.
      if (isAlike && 2 * shared.length >= Math.min(size, total))
        scored.push({ ...candidate, marks, shared, score: shared.length / (size + total - shared.length) });
    }

    const matches: Match[] = [];
    for (const { shared, score, ...match } of scored.sort((a, b) => b.score - a.score || b.handoff - a.handoff)) {
      const news = shared.filter((mark) => unexplained.has(mark));
      if (news.length === 0 || (commit && (await this.#isBeforeStart(commit, match)))) continue;
      if (score < 1 && (await this.#hadArrived(news, match, commit ? `${commit}^` : "HEAD"))) continue;
      matches.push(match);
      for (const mark of shared) unexplained.delete(mark);
    }
    matches.push(...builtOn(matches, candidates, edits));
    const maker = matches.length === 0 && commit && (await this.#makerOf(commit, edits, candidates));
    if (maker) return { matches: [{ ...maker, marks: await allMarksOf(edits) }], isWhole: true };
    return { matches: matches.sort((a, b) => a.handoff - b.handoff), isWhole: unexplained.size === 0 };
  }

  /** `size` counts the handoff's own distinctive marks. */
  async #inCommon(candidate: HandedOffChange, made: ReadonlyMap<string, { edit: Edit; marks: Mark[] }>) {
    const marks = new Set<Mark>();
    let size = 0;
    const byPath = await this.#marksOf(candidate);
    for (const { path, after, in_git } of candidate.code.changes) {
      const here = made.get(path);
      let own = byPath.get(path) ?? [];
      // The same file in the end is the same change, even where its bytes are not at hand to compare.
      const isSameFile = here && [after, in_git?.after].includes(here.edit.to?.id ?? null);
      const isUnread = own.length === 1 && own[0] === markOf(path, "=", after ?? "removed");
      if (isSameFile && (isUnread || here.marks.includes(wholeFileMark(here.edit)))) own = here.marks;
      size += new Set(own.filter(isDistinctive)).size;
      const theirs = new Set(here?.marks);
      for (const mark of own) if (theirs.has(mark)) marks.add(mark);
    }
    return { marks, size };
  }

  async #isBeforeStart(commit: string, { baseline }: HandedOffChange): Promise<boolean> {
    if (!baseline?.base) return false;
    return isAncestor(commit, baseline.base, this.objects.call);
  }

  /** Whether earlier commits had brought these lines of the handoff already, so that somebody has only put them back. */
  async #hadArrived(marks: readonly Mark[], { baseline }: HandedOffChange, parent: string): Promise<boolean> {
    const paths = [...new Set(marks.map(pathOfMark))].slice(0, LIMITS.listLength);
    const range = [parent, ...(baseline?.base ? [`^${baseline.base}`] : [])];
    const flags = ["--ignore-missing", "--root", "--format=", `--max-count=${LIMITS.blamedCommits}`, ...RAW_LOG];
    const log = await tryGit(["--literal-pathspecs", "log", ...flags, ...range, "--", ...paths], this.objects.call);
    const earlier = await allMarksOf(rawEdits(log?.toString("latin1") ?? "", this.objects));
    const additions = marks.filter((mark) => !isRemoval(mark));
    return (additions.length > 0 ? additions : marks).every((mark) => earlier.has(mark));
  }

  /** Finds the task under which a commit was made, if its holder has rewritten all of its lines before the handoff. */
  async #makerOf(commit: string, edits: readonly Edit[], candidates: readonly HandedOffChange[]) {
    const log = (...args: string[]) =>
      gitLines(["log", "--no-merges", "--no-show-signature", IDENTITY, ...args, "--"], this.objects.call);
    const [identity] = await log("--no-walk", commit);
    if (identity === undefined) return undefined;
    for (const candidate of candidates.toSorted((a, b) => a.handoff - b.handoff)) {
      const [from, to] = [candidate.baseline?.base, candidate.code.base];
      if (!from || !to || from === to || !(await log(`${from}..${to}`)).includes(identity)) continue;
      if (!(await this.#isBeforeStart(commit, candidate)) && (await this.#isNewTo(candidate, edits))) return candidate;
    }
    return undefined;
  }

  /** What others merged in during a task is in the earlier side of its change. */
  async #isNewTo({ code }: HandedOffChange, edits: readonly Edit[]): Promise<boolean> {
    const changes = code.changes.filter((change) => edits.some(({ path }) => path === change.path));
    for (const { path, from } of await editsOfHandoff(changes, this.store)) {
      const had = new Set((await linesIn(path, from))?.map((line) => markOf(path, "+", line)));
      const marks = await allMarksOf(edits.filter((edit) => edit.path === path));
      if ([...marks].some((mark) => isDistinctive(mark) && !isRemoval(mark) && !had.has(mark))) return true;
    }
    return false;
  }
}
