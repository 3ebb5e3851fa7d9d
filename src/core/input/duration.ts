import ms from "ms";
import { LIMITS } from "./limits.ts";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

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

/** Milliseconds for an ISO 8601 date, with or without a time. Without a zone it is UTC, wherever this runs. */
export function parseTime(text: string): number | undefined {
  const [, date, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[+-]\d\d:\d\d)?)?$/i.exec(text) ?? [];
  const value = Date.parse(`${date}T${time}${zone.toUpperCase()}`);
  // `Date.parse` takes 30 February for a day in March.
  return Number.isNaN(value) || !isoTime(Date.parse(`${date}`)).startsWith(`${date}`) ? undefined : value;
}
