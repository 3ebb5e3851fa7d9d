import type { ReviewCounts } from "../../../core/verdict/required-review.ts";

export const counted = (counts: Record<string, number>) =>
  Object.entries(counts)
    .flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []))
    .join(", ");

export function countsLine({ warn, fail, fresh, ...others }: ReviewCounts): string {
  const outcomes = counted({ fail, warn });
  return (
    [fresh > 0 && `${fresh} fresh${outcomes && ` (${outcomes})`}`, counted(others)].filter(Boolean).join(", ") ||
    "no results"
  );
}
