// Searches in which each look is dear.

/**
 * Finds where good turns into bad, given one position of each kind. Neither of those is looked at, and at most
 * log2(bad - good) others are, rounded up.
 */
export async function firstBad(
  good: number,
  bad: number,
  isBad: (position: number) => Promise<boolean>,
): Promise<number> {
  if (bad - good <= 1) return bad;
  const middle = Math.ceil((good + bad) / 2);
  return (await isBad(middle)) ? firstBad(good, middle, isBad) : firstBad(middle, bad, isBad);
}
