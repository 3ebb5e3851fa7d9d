import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDERR } from "../../../system/process/stdio.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { interruptible } from "../../command-spec/controls.ts";
import { painterFor } from "../../output/colours.ts";

/** Shows a sweep's progress and cost on a terminal. */
export async function sweepControls({ env, stdio }: CommandContext): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal };
  return {
    signal,
    onProgress: (await import("../../output/progress-line.ts")).sweepLine(painterFor(STDERR, env, stdio)),
  };
}

/** At a terminal, each proposal is shown to the person for approval. */
export async function workflowControls(context: CommandContext): Promise<CallControls> {
  const { env, stdio, json } = context;
  const controls = await sweepControls(context);
  if (json || !stdio.isTerminal(STDERR) || !process.stdin.isTTY) return controls;
  return {
    ...controls,
    confirm: (await import("../../output/confirm.ts")).confirming(painterFor(STDERR, env, stdio), controls.signal),
  };
}
