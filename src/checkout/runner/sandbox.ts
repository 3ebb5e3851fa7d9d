import { loadRunners } from "../../ecosystems/index.ts";
import type { Tally } from "../../ecosystems/interface/tally.ts";
import type { Environment } from "../git.ts";

/** What Codex sets for a command that it runs in its sandbox without a network. */
export const OFFLINE_SANDBOX = { CODEX_SANDBOX_NETWORK_DISABLED: "1" };

/**
 * On Linux that sandbox keeps some runners from hearing their child processes, so they report each file as one test.
 * That no test is named then says nothing of whether it ran, and a run on the starting content would name none either.
 */
export async function namesOnlyFiles(tally: Tally, env: Environment): Promise<boolean> {
  if (
    process.platform !== "linux" ||
    env.CODEX_SANDBOX_NETWORK_DISABLED !== OFFLINE_SANDBOX.CODEX_SANDBOX_NETWORK_DISABLED
  )
    return false;
  const fileAsTest = (await loadRunners()).find(({ name }) => name === tally.counts()?.formats.join())?.fileAsTest;
  return fileAsTest !== undefined && tally.named("passed").every((name) => fileAsTest.test(name));
}
