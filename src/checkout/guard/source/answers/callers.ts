import { type Code, namesWithin } from "../code.ts";
import type { KnownExample } from "../known-examples.ts";
import { memoized } from "../memoized.ts";
import type { Term } from "../terms.ts";

/** Knows through which of a file's functions a test can get to another. */
export class Callers {
  readonly #stem: string;
  readonly #of: (holder: Term) => string[];

  constructor({ functions }: Code, stem: string) {
    const uses = functions.map((one) => ({ caller: one.name, used: namesWithin(one) }));
    this.#stem = stem;
    this.#of = memoized((holder) => {
      const names = new Set([holder.name || "main"]);
      for (const name of names) for (const { caller, used } of uses) if (used.has(name)) names.add(caller);
      return [...names];
    });
  }

  /** A program is run by the name of its file. */
  #isRunBy(holder: Term, text: string): boolean {
    return this.#of(holder).includes("main") && text.includes(this.#stem);
  }

  areNamedIn(holder: Term, text: string): boolean {
    return this.#isRunBy(holder, text) || this.#of(holder).some((name) => text.includes(name));
  }

  include(holder: Term, { calls, text }: KnownExample): boolean {
    return this.#isRunBy(holder, text) || this.#of(holder).some((name) => calls.has(name));
  }
}
