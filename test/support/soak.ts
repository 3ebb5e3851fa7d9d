import fc from "fast-check";

const isSoak = process.env.MODE === "soak";

/** How much of something to do: a little as a rule, and a lot in `npm run soak`. */
export const amount = (quick, long) => (isSoak ? long : quick);

/** `SEED=7 npm run soak` tries other cases. */
export const SEED = Number(process.env.SEED ?? 1);

/** Seeded choices. */
export function dice(seed = SEED) {
  let rolls = [];
  let batch = 0;
  const below = (bound) => {
    if (rolls.length === 0) rolls = fc.sample(fc.noBias(fc.nat()), { seed: seed * 100_003 + batch++, numRuns: 1000 });
    return rolls.pop() % bound;
  };
  return { below, pick: (items) => items[below(items.length)], chance: (share) => below(1000) < share * 1000 };
}
