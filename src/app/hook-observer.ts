import { realpathSync } from "node:fs";
import { type Observation, observe } from "../checkout/hook-handlers/hook-handlers.ts";
import type { Reaction } from "../checkout/hook-handlers/reaction.ts";
import { type Checkout, findCheckout, isSetUp, makeOwnFolder } from "../checkout/repository/repository.ts";
import type { DescribedCall } from "../core/operation/side-effects.ts";
import { unlessDiskFails } from "../system/files/files.ts";
import { openWorkspaces, type VouchOptions } from "./workspaces.ts";

export interface Observer {
  /** `folders` are where the project may be, the likeliest first. The result is null if none is in a project. */
  observe(
    observation: Pick<Observation, "identity" | "event" | "cwd" | "followsShell"> & { folders: string[] },
  ): Promise<Reaction | null>;
  /** Reaches the ledger as a hook would, and leaves no trace. */
  probe(cwd: string, harness: string): Promise<void>;
  close(): Promise<void>;
}

/** Says what `vouch` with these arguments would do in this folder. Only the command line can read them. */
export type DescribeCommand = (args: string[], cwd: string) => Promise<DescribedCall>;

/** Opens Vouch for a harness's hooks. */
export function openObserver(options: VouchOptions, describeCommand: DescribeCommand): Observer {
  const { env = process.env } = options;
  const workspaces = openWorkspaces(options, { isHurried: true });

  function projectIn(folders: readonly string[]): Checkout | undefined {
    for (const folder of folders) {
      const checkout = unlessDiskFails(() => findCheckout(realpathSync.native(folder)));
      if (checkout && (env.VOUCH_URL || isSetUp(checkout))) return checkout;
    }
    return undefined;
  }

  return {
    async observe({ folders, ...observation }) {
      const here = projectIn([...folders, options.cwd ?? "."]);
      if (here) makeOwnFolder(here);
      return here
        ? observe({
            ...observation,
            here,
            env,
            describe: async (call, cwd) =>
              "args" in call
                ? describeCommand(call.args, cwd)
                : (await import("./describe-call.ts")).describeOperation(call.operation, call.input),
            enter: (cwd, reported) => workspaces.enter({ cwd, reported }),
          })
        : null;
    },
    async probe(cwd, harness) {
      const { ledger } = await workspaces.enter({ cwd, reported: { harness, session: null, subagent: null } });
      await ledger.call("session_rules", {}, { rehearse: true });
    },
    close: workspaces.close,
  };
}
