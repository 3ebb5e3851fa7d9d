import { loadRunners } from "../../ecosystems/index.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import { FULL_HARNESSES } from "../../harnesses/index.ts";
import type { Environment } from "../../system/environment/environment.ts";

function isInOfflineSandbox(env: Environment): boolean {
  return FULL_HARNESSES.flatMap(({ offlineSandbox }) => offlineSandbox ?? []).some(({ variables }) =>
    Object.entries(variables).every(([name, value]) => env[name] === value),
  );
}

/**
 * On Linux an offline sandbox keeps some runners from reading their child processes, so they report each file as one
 * test. A missing test name then says nothing about whether it ran, and a run on the starting content would name none
 * either.
 */
export async function namesOnlyFiles(tally: Tally, env: Environment): Promise<boolean> {
  if (process.platform !== "linux" || !isInOfflineSandbox(env)) return false;
  const fileAsTest = (await loadRunners()).find(({ name }) => name === tally.counts()?.formats.join())?.fileAsTest;
  return fileAsTest !== undefined && tally.named("passed").every((name) => fileAsTest.test(name));
}
