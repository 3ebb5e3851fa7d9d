import type { Arrival, LandingFacts } from "../../../core/measurement/landing-facts.ts";
import type { LandingPlan, LandingSubject } from "../../../ledger/landing/landing-plan.ts";
import { isAncestor } from "../../base/integration.ts";
import { isRevertedAt, locate } from "../../task-commits/locate.ts";
import type { Clone } from "../assembly/clone.ts";

type TaskArrival = Arrival & { task: string };

/** Which tasks a branch has already. Git has the last word, since the ledger knows nothing of a kill, a reset or a merge by hand. */
export class Arrivals {
  /** What the ledger may not know. */
  readonly news: LandingFacts["arrivals"] = [];
  readonly #clone: Clone;
  readonly #target: { branch: string; tip: string };
  readonly #recorded: LandingPlan["landed"];
  readonly #sought = new Map<string, Arrival | null>();

  constructor(clone: Clone, target: { branch: string; tip: string }, recorded: LandingPlan["landed"]) {
    this.#clone = clone;
    this.#target = target;
    this.#recorded = recorded;
  }

  /** The tasks that were looked for, and are there. */
  get found(): TaskArrival[] {
    return [...this.#sought].flatMap(([task, arrival]) => (arrival ? { ...arrival, task } : []));
  }

  get all(): TaskArrival[] {
    return [...this.#recorded.filter(({ branch }) => branch === this.#target.branch), ...this.found];
  }

  async of(subject: LandingSubject): Promise<Arrival | null> {
    const [{ repository, call }, { branch, tip }] = [this.#clone, this.#target];
    const known = this.#recorded.find((landing) => landing.task === subject.task && landing.branch === branch);
    if (known) return known;
    if (!this.#sought.has(subject.task)) {
      const place = { repository, env: call.env };
      const recorded = subject.landings.find((landing) => landing.branch === branch);
      const holds = recorded && (await isAncestor(recorded.commit, tip, call));
      const arrival = holds
        ? { ...recorded, reverted: await isRevertedAt(place, subject.code, tip) }
        : await locate(place, subject, tip);
      if (arrival || recorded) this.add(subject, arrival);
      else this.#sought.set(subject.task, null);
    }
    return this.#sought.get(subject.task) ?? null;
  }

  add({ task, handoff }: LandingSubject, arrival: Arrival | null): void {
    this.#sought.set(task, arrival);
    this.news.push({ task, handoff, arrival });
  }
}
