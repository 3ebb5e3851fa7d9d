import type { Tally } from "../../ecosystems/interface/tally.ts";
import type { Environment } from "../git.ts";

/** What Codex sets for a command that it runs in its sandbox without a network. */
export const OFFLINE_SANDBOX = { CODEX_SANDBOX_NETWORK_DISABLED: "1" };

/**
 * On Linux that sandbox keeps `node --test` from hearing its child processes, so it reports each file as one test.
 * That no test is named then says nothing of whether it ran, and a run on the starting content would name none either.
 */
export function namesOnlyFiles(tally: Tally, env: Environment): boolean {
  return (
    process.platform === "linux" &&
    env.CODEX_SANDBOX_NETWORK_DISABLED === OFFLINE_SANDBOX.CODEX_SANDBOX_NETWORK_DISABLED &&
    tally.counts()?.formats.join() === "node:test" &&
    tally.named("passed").every((name) => /\.[cm]?[jt]s$/.test(name))
  );
}
