import type { CallControls } from "../../checkout/workspace/workspace.ts";
import { STDERR, type Stdio } from "../../system/process/stdio.ts";
import { escapeControls } from "../../util/text/escape.ts";
import { clip } from "../../util/text/text.ts";
import { painterFor } from "../output/colours.ts";
import type { CommandContext } from "./command-spec.ts";

export function interruptible(stdio: Stdio): AbortController {
  const interruption = new AbortController();
  stdio.onInterrupt(() => interruption.abort());
  return interruption;
}

/** Reports on standard error what a long job has done so far. */
export const printWork =
  (stdio: Stdio): CallControls["onProgress"] =>
  (progress) => {
    if (progress.type === "worked") stdio.print(STDERR, `${escapeControls(clip(progress.message, 300))}\n`);
  };

/** A check runs in its own process group, so the terminal's signals reach it only through Vouch. */
export async function runControls({ env, stdio }: CommandContext): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal, onProgress: printWork(stdio) };
  const { progressLine } = await import("../output/progress-line.ts");
  return { signal, onProgress: progressLine(painterFor(STDERR, env, stdio)) };
}

/** The way to put a question to the person, if they are at a terminal. */
export async function asking({ stdio, json }: CommandContext, signal?: AbortSignal): Promise<CallControls["ask"]> {
  if (json || !stdio.isTerminal(STDERR) || !process.stdin.isTTY) return undefined;
  const { isAnsweredYes } = await import("../output/confirm.ts");
  return (question) =>
    isAnsweredYes(
      question
        .split("\n")
        .map((line) => escapeControls(line))
        .join("\n"),
      signal,
    );
}

/** Catches interrupts, so that an interrupted model call is still metered and those who wait for it go on at once. */
export async function modelControls({ stdio }: CommandContext): Promise<CallControls> {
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
