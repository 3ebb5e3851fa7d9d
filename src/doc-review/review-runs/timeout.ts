import { parseDuration } from "../../core/input/duration.ts";
import { LIMITS } from "../../core/input/limits.ts";

/** Milliseconds in a run's `--timeout`, where a bare number is seconds. */
export function parseTimeout(text: string): number | undefined {
  const timeout = parseDuration(text.replace(/^[\d.]+$/, "$&s"));
  return timeout !== undefined && timeout <= LIMITS.timeoutMs ? timeout : undefined;
}
