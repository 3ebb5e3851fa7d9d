import ms from "ms";
import { LIMITS } from "./limits.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;

/** Milliseconds in "90s", "10m" or "4h". A bare number has no unit, and is not guessed at. */
export function parseDuration(text: string): number | undefined {
  if (!/^\d[\d.]{0,15} ?[a-z]{1,12}$/i.test(text)) return undefined;
  const value: number | undefined = ms(text as ms.StringValue);
  return value !== undefined && value >= 1 && value <= LIMITS.durationMs ? Math.round(value) : undefined;
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 90 * SECOND ? `${(milliseconds / SECOND).toFixed(1)}s` : ms(milliseconds);
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
