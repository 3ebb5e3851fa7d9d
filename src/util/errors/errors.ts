// Handles errors that do not matter.

/** For a cache, which only saves time and may be damaged in any way. */
export function ignoringErrors<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
