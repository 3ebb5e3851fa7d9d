import type { CallControls } from "../../checkout/workspace/workspace.ts";
import { STDERR, type Stdio } from "../../system/process/stdio.ts";
import { escapeControls } from "../../util/text/escape.ts";
import { painterFor } from "../output/colours.ts";
import type { Surroundings } from "./command-spec.ts";

export function interruptible(stdio: Stdio): AbortController {
  const interruption = new AbortController();
  stdio.onInterrupt(() => interruption.abort());
  return interruption;
}

/** A check has a process group of its own, so the terminal's signals reach it only through us. */
export async function runControls({ env, stdio }: Surroundings): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal };
  const { progressLine } = await import("../output/progress-line.ts");
  return { signal, onProgress: progressLine(painterFor(STDERR, env, stdio)) };
}

/** An interrupted call is still metered, and those who wait for it go on at once. */
export async function modelControls({ stdio }: Surroundings): Promise<CallControls> {
  return {
    signal: interruptible(stdio).signal,
    onProgress(progress) {
      if (!stdio.isTerminal(STDERR)) return;
      if (progress.type === "asking") stdio.print(STDERR, `Asking ${escapeControls(progress.profile)}…\n`);
      if (progress.type === "sharing_call")
        stdio.print(STDERR, "The same is being asked already. Waiting for that call…\n");
    },
  };
}
