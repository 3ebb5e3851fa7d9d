import { VouchError } from "../core/errors/errors.ts";
import { SECOND } from "../core/input/duration.ts";

/** How many seconds' worth of requests may come at once. */
const BURST = 10;

/** A token bucket for each key. Servers do not share buckets, so n servers allow n times the rate. */
export class RateLimit {
  readonly #buckets = new Map<string, { left: number; at: number }>();
  readonly #perSecond: number;
  readonly #clock: () => number;
  #sweptAt: number;

  constructor(perSecond: number, clock: () => number) {
    this.#perSecond = perSecond;
    this.#clock = clock;
    this.#sweptAt = clock();
  }

  /** Whether the key has been used lately. */
  knows(key: string): boolean {
    return this.#buckets.has(key);
  }

  forget(key: string): void {
    this.#buckets.delete(key);
  }

  take(key: string): void {
    const [now, full] = [this.#clock(), BURST * this.#perSecond];
    this.#sweep(now);
    const { left: was = full, at = now } = this.#buckets.get(key) ?? {};
    const left = Math.min(full, was + (Math.max(0, now - at) / SECOND) * this.#perSecond);
    this.#buckets.set(key, { left: left < 1 ? left : left - 1, at: now });
    if (left < 1)
      throw new VouchError("rate_limited", `That is more than ${this.#perSecond} requests a second.`, "Slow down.");
  }

  giveBack(key: string): void {
    const bucket = this.#buckets.get(key);
    if (bucket) bucket.left++;
  }

  /** Drops the buckets that have long been full, since a missing bucket counts as full. */
  #sweep(now: number): void {
    const idle = 60 * BURST * SECOND;
    if (now - this.#sweptAt < idle) return;
    this.#sweptAt = now;
    for (const [key, { at }] of this.#buckets) if (now - at >= idle) this.#buckets.delete(key);
  }
}
