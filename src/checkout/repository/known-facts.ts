import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../system/files/atomic-write.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { Repository } from "./repository.ts";

const KEPT_FACTS = 200_000;

/** This machine's cache of facts that are slow to establish, and that stay true since they are about hashes. */
export class KnownFacts {
  readonly #file: string;
  readonly #facts: Set<string>;
  #saved: number;

  constructor({ folder }: Repository, name: string) {
    this.#file = join(folder, "cache", name);
    this.#facts = new Set(unlessDiskFails(() => readFileSync(this.#file, "utf8"))?.split("\n"));
    this.#saved = this.#facts.size;
  }

  has(fact: string): boolean {
    return this.#facts.has(fact);
  }

  add(fact: string): void {
    this.#facts.add(fact);
  }

  save(): void {
    if (this.#facts.size === this.#saved) return;
    unlessDiskFails(() => writeAtomically(this.#file, [...this.#facts].slice(-KEPT_FACTS).join("\n")));
    this.#saved = this.#facts.size;
  }
}
