// `vouch hook`. The launcher starts here, so that a hook loads the command line only if it must read an agent's command.

import { isHooked } from "../../harnesses/index.ts";
import { type HookCall, runHook } from "../../hooks/hooks.ts";

const describeCommand: HookCall["describeCommand"] = async (args, cwd) =>
  (await import("../parser/describe-command.ts")).describeCommand(args, cwd);

/** Returns the hook of a harness, if it has one. */
export function hookFor(harness: string | undefined) {
  if (!isHooked(harness)) return undefined;
  return (call: Omit<HookCall, "harness" | "describeCommand">) => runHook({ ...call, harness, describeCommand });
}
