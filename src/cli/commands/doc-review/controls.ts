import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDERR } from "../../../system/process/stdio.ts";
import type { Surroundings } from "../../command-spec/command-spec.ts";
import { interruptible } from "../../command-spec/controls.ts";
import { painterFor } from "../../output/colours.ts";

/** Shows on a terminal how far a sweep is, and what it has cost. */
export async function sweepControls({ env, stdio }: Surroundings): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal };
  return {
    signal,
    onProgress: (await import("../../output/progress-line.ts")).sweepLine(painterFor(STDERR, env, stdio)),
  };
}

/** A person at a terminal is shown each proposal, and asked. */
export async function workflowControls(surroundings: Surroundings): Promise<CallControls> {
  const { env, stdio, json } = surroundings;
  const controls = await sweepControls(surroundings);
  if (json || !stdio.isTerminal(STDERR) || !process.stdin.isTTY) return controls;
  return {
    ...controls,
    confirm: (await import("../../output/confirm.ts")).confirming(painterFor(STDERR, env, stdio), controls.signal),
  };
}
