// Merges candidates one after another, in commits that serve only as trials.

import type { GitCall } from "../../../system/git/git.ts";
import { unique } from "../../../util/text/text.ts";
import { mergeBase } from "../../base/integration.ts";
import type { Repository } from "../../repository/repository.ts";
import type { Candidate } from "./candidate.ts";
import type { Clone } from "./clone.ts";
import { type Merged, merge, pick, scratchCommit, treeOf, withFiles } from "./merges.ts";

export interface Stage {
  commit: string;
  tree: string;
}

/** `with` are the candidates that had been merged before it. */
export interface Conflict extends Merged {
  conflict: NonNullable<Merged["conflict"]>;
  candidate: Candidate;
  with: Candidate[];
}

export class Assembly {
  readonly #repository: Repository;
  readonly #call: GitCall;
  readonly #steps = new Map<string, Promise<Stage | Merged>>();
  readonly #trees = new Map<string, Promise<string>>();

  constructor({ repository, call }: Clone) {
    this.#repository = repository;
    this.#call = call;
  }

  /** The stages from `base` on, one for each candidate that merges. Those that do not are passed over, with their dependents. */
  async of(base: string, candidates: readonly Candidate[]) {
    if (!this.#trees.has(base)) this.#trees.set(base, treeOf(base, this.#call));
    const stages: Stage[] = [{ commit: base, tree: await (this.#trees.get(base) as Promise<string>) }];
    const [merged, conflicts, passedOver]: [Candidate[], Conflict[], Candidate[]] = [[], [], []];
    for (const candidate of candidates) {
      const step = candidate.needs.some((one) => passedOver.includes(one))
        ? undefined
        : await this.#step(stages.at(-1) as Stage, candidate);
      if (step && "commit" in step) {
        stages.push(step);
        merged.push(candidate);
        continue;
      }
      passedOver.push(candidate);
      if (step?.conflict) conflicts.push({ ...step, conflict: step.conflict, candidate, with: [...merged] });
    }
    return { stages, last: stages.at(-1) as Stage, merged, conflicts };
  }

  #step(stage: Stage, candidate: Candidate): Promise<Stage | Merged> {
    const key = `${stage.commit} ${candidate.id}`;
    if (!this.#steps.has(key)) this.#steps.set(key, this.#merge(stage, candidate));
    return this.#steps.get(key) as Promise<Stage | Merged>;
  }

  /** A stage has the candidate's head as a parent, so that work which builds on it merges from there. */
  async #merge(stage: Stage, candidate: Candidate): Promise<Stage | Merged> {
    const { head, squashed, uncommitted, isBackport } = candidate;
    const call = this.#call;
    const ours =
      squashed.length > 0 ? await scratchCommit(stage.tree, [stage.commit, ...squashed], call) : stage.commit;
    let merged = await this.#mergeCommits({ commit: ours, tree: stage.tree }, candidate);
    if (uncommitted && !merged.conflict) merged = await pick(uncommitted, merged.tree, call);
    if (merged.conflict) return merged;
    return {
      tree: merged.tree,
      commit: await scratchCommit(merged.tree, unique(isBackport ? [ours] : [ours, head]), call),
    };
  }

  async #mergeCommits(ours: Stage, { head, base, commits, baseVersions, isBackport }: Candidate): Promise<Merged> {
    const call = this.#call;
    if (baseVersions.size === 0 && !isBackport)
      return commits.length > 0 ? merge(ours.commit, head, call) : { tree: ours.tree, conflict: null };
    const shared = (!isBackport && (await mergeBase(head, [ours], call))) || base;
    const from = await withFiles(this.#repository, shared, baseVersions, call);
    return pick({ from, to: await treeOf(head, call) }, ours.tree, call);
  }
}
