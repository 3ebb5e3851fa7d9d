import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
import { onTestFinished, vi } from "vitest";

/** Until the test ends, a pause of half a minute or more returns at once. Gives the list of those that were asked for. */
export function skipLongPauses() {
  const [pauses, sleep] = [[], timers.setTimeout];
  function install(setTimeout) {
    timers.setTimeout = setTimeout;
    syncBuiltinESMExports();
  }
  install((ms, ...rest) => {
    if (ms >= 30_000) pauses.push(ms);
    return sleep(ms >= 30_000 ? 0 : ms, ...rest);
  });
  onTestFinished(() => install(sleep));
  return pauses;
}

/** Runs `act` on a clock that jumps to each timeout, and returns how far that clock has moved when `act` ends. */
export async function onFakeClock(act) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  try {
    const began = performance.now();
    let hasEnded = false;
    const acting = act().finally(() => (hasEnded = true));
    acting.catch(() => {});
    while (!hasEnded) {
      await timers.setImmediate();
      vi.advanceTimersToNextTimer();
    }
    await acting;
    return performance.now() - began;
  } finally {
    vi.useRealTimers();
  }
}
