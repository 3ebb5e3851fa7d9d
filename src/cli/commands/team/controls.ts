import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDERR } from "../../../system/process/stdio.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { painterFor } from "../../output/colours.ts";

/** At a terminal, the person is asked whether to bring the clone's own ledger, and sees how far that has got. */
export async function connectControls({ env, stdio, json }: CommandContext): Promise<CallControls> {
  if (json || !stdio.isTerminal(STDERR) || !process.stdin.isTTY) return {};
  const [{ isAnsweredYes }, { transferLine }] = await Promise.all([
    import("../../output/confirm.ts"),
    import("../../output/progress-line.ts"),
  ]);
  const onProgress = env.TERM === "dumb" ? undefined : transferLine(painterFor(STDERR, env, stdio));
  return { ask: isAnsweredYes, onProgress };
}
