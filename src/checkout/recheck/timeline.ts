// Lays out the contents that lie between a pass and the checkout, oldest first.

import { LIMITS } from "../../core/input/limits.ts";
import type { RecheckSubject } from "../../ledger/recheck/recheck.ts";
import { gitLines, tryGit } from "../../system/git/git.ts";
import { once } from "../../util/lazy/lazy.ts";
import { type Edit, patched, rawEdits } from "../base/upstream.ts";
import { editsOfHandoff, RAW_LOG } from "../blame/edits.ts";
import type { HandoffMatcher, Match } from "../blame/handoff-matcher.ts";
import type { FileTree } from "../content/content.ts";
import { SUBMODULE_MODE } from "../content/git-files.ts";
import { contentAtHandoff, withEdits } from "./own-change.ts";
import type { Point, Probes } from "./probes.ts";

/** To know a commit's version takes a pass over its files. This many files are passed over in search of a known pass. */
const FILES_SCANNED = 3_000_000;

export class Timeline {
  readonly #probes: Probes;
  readonly #matcher: HandoffMatcher;
  readonly #points = new Map<string, Point>();

  constructor(probes: Probes, matcher: HandoffMatcher) {
    this.#probes = probes;
    this.#matcher = matcher;
  }

  at(commit: string): Point {
    const content = async () => (await this.#matcher.objects.tree(commit)) ?? new Map();
    const point = this.#points.get(commit) ?? { commit, content };
    this.#points.set(commit, point);
    return point;
  }

  async parentsOf(commit: string): Promise<string[]> {
    return gitLines(["rev-parse", `${commit}^@`], this.#matcher.objects.call);
  }

  /** The first parents of `tip`, and itself. With `since`, they begin with the last one that it has too. */
  async commitsTo(tip: string, since?: string): Promise<Point[]> {
    const { call } = this.#matcher.objects;
    const range = ["--first-parent", `--max-count=${LIMITS.bisectedCommits}`, tip, ...(since ? [`^${since}`] : [])];
    const commits = await gitLines(["rev-list", ...range, "--"], call);
    const [fork] = since && commits.length > 0 ? await this.parentsOf(commits.at(-1) as string) : [];
    const points = [...commits, ...(fork ? [fork] : [])].map((commit) => this.at(commit));
    await this.#identifyToLastPass(points);
    return points.reverse();
  }

  /** Works each version out from the one after it, until one has passed. `points` are first parents, newest first. */
  async #identifyToLastPass(points: readonly Point[]): Promise<void> {
    const { objects } = this.#matcher;
    const [tip] = points;
    if (!tip?.commit) return;
    const files = new Map(await tip.content());
    const count = Math.min(points.length, Math.max(20, Math.floor(FILES_SCANNED / (files.size + 1))));
    const flags = ["-m", "--first-parent", "--format=%x00%x00%H", `--max-count=${count}`, ...RAW_LOG];
    const log = (await tryGit(["log", ...flags, tip.commit, "--"], objects.call))?.toString("latin1") ?? "";
    const records = log.split(/\0\0(?=[0-9a-f]{40,64}\0)/).slice(1);
    for (const record of records) {
      const point = this.at(record.slice(0, record.indexOf("\0")));
      point.source = this.#probes.sourceOf(files);
      if (this.#probes.hasPassed(point.source)) return;
      for (const { path, from } of rawEdits(record, objects)) from ? files.set(path, from) : files.delete(path);
    }
  }

  /** The handoffs that were made in this worktree on top of `head`, each after what it started from. */
  async uncommitted(subjects: readonly RecheckSubject[], worktree: string, head: string | null): Promise<Point[]> {
    const points: Point[] = [];
    const committed = head === null ? undefined : await this.#probes.identify(this.at(head));
    const onHead = subjects.filter(
      ({ code }) => code?.worktree === worktree && code.base === head && code.changes.length > 0,
    );
    for (const subject of onHead.sort((a, b) => a.handoff - b.handoff)) {
      const kept = await contentAtHandoff(subject, this.#matcher.store);
      if (!kept || this.#probes.sourceOf(kept.after) === committed) continue;
      const at = (content: FileTree) => ({
        commit: null,
        content: async () => content,
        source: this.#probes.sourceOf(content),
      });
      // Work that was committed in part started before `head`.
      if (subject.baseline?.base === head) points.push(at(kept.before));
      points.push({ ...at(kept.after), task: subject.task });
    }
    return points;
  }

  /** The contents that lead from `first` towards `last` when these handoffs are applied one after another. */
  async applying(matches: readonly Match[], first: Point, last: Point): Promise<Point[]> {
    const final = once(last.content);
    let content: FileTree = new Map([...(await first.content())].filter(([, { mode }]) => mode !== SUBMODULE_MODE));
    const points: Point[] = [];
    for (const { task, code } of matches) {
      const edits: Edit[] = [];
      for (const edit of await editsOfHandoff(code.changes, this.#matcher.store)) {
        const [mine, theirs] = [content.get(edit.path), (await final()).get(edit.path)];
        if (mine?.id === theirs?.id) continue;
        const applied = mine?.id === edit.from?.id ? edit.to : await patched(mine, edit);
        // Where it conflicts, the file is taken as whoever merged it left it.
        edits.push({ ...edit, to: applied === mine || applied?.id === theirs?.id ? theirs : applied });
      }
      const edited = withEdits(content, edits);
      content = edited;
      points.push({ commit: null, task, content: async () => edited, source: this.#probes.sourceOf(edited) });
    }
    return points;
  }
}
