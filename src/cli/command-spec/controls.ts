import type { CallControls } from "../../checkout/workspace.ts";
import { ReaderGone } from "../../core/errors.ts";
import { clip } from "../../core/text.ts";
import { itemLines } from "../commands/inbox/render.ts";
import { harmless, harmlessCopy, jsonLine, painterFor, STDERR, STDOUT, type Stdio } from "../output/colours.ts";
import type { Surroundings } from "./command-spec.ts";

function interruptible(stdio: Stdio): AbortController {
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
      if (progress.type === "asking") stdio.print(STDERR, `Asking ${harmless(progress.profile)}…\n`);
      if (progress.type === "sharing_call")
        stdio.print(STDERR, "The same is being asked already. Waiting for that call…\n");
    },
  };
}

/** Prints each wake as it comes, and stops once nobody reads them. */
export async function listenControls({ env, stdio, json }: Surroundings): Promise<CallControls> {
  const interruption = interruptible(stdio);
  const screen = { paint: painterFor(STDOUT, env, stdio), full: false };
  return {
    signal: interruption.signal,
    onProgress(progress) {
      if (progress.type !== "woken") return;
      const { items, cursor } = progress;
      const text = json ? jsonLine({ items, cursor }) : `${itemLines(harmlessCopy(items), screen).join("\n")}\n`;
      if (!stdio.print(STDOUT, text)) interruption.abort();
    },
  };
}

/** Says on standard error what it is at, since a task can take an hour. */
export async function workerControls({ stdio }: Surroundings): Promise<CallControls> {
  return {
    signal: interruptible(stdio).signal,
    onProgress(progress) {
      if (progress.type === "worked") stdio.print(STDERR, `${harmless(clip(progress.message, 300))}\n`);
    },
  };
}

/** Shows on a terminal how far a sweep is, and what it has cost. */
export async function sweepControls({ env, stdio }: Surroundings): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal };
  return { signal, onProgress: (await import("../output/progress-line.ts")).sweepLine(painterFor(STDERR, env, stdio)) };
}

/** A person at a terminal is shown each proposal, and asked. */
export async function workflowControls(surroundings: Surroundings): Promise<CallControls> {
  const { env, stdio, json } = surroundings;
  const controls = await sweepControls(surroundings);
  if (json || !stdio.isTerminal(STDERR) || !process.stdin.isTTY) return controls;
  return {
    ...controls,
    confirm: (await import("../output/confirm.ts")).confirming(painterFor(STDERR, env, stdio), controls.signal),
  };
}

/** Counts rows on a terminal. An interruption leaves neither a part of a file nor a part of a ledger. */
export async function transferControls({ env, stdio }: Surroundings): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal };
  return {
    signal,
    onProgress: (await import("../output/progress-line.ts")).transferLine(painterFor(STDERR, env, stdio)),
  };
}

/** Prints an export as it comes, unless the one object of `--json` is to be all that is printed. */
export async function exportControls(surroundings: Surroundings): Promise<CallControls> {
  const { stdio, json } = surroundings;
  const controls = await transferControls(surroundings);
  if (json) return controls;
  const isShown = stdio.isTerminal(STDOUT);
  return {
    ...controls,
    write(text) {
      controls.onProgress?.({ type: "transferred" });
      if (!stdio.print(STDOUT, isShown ? text.split(/\r?\n/).map(harmless).join("\n") : text)) throw new ReaderGone();
    },
  };
}

/** An interrupt just ends the process, which takes the transaction back. */
export async function importControls({ env, stdio }: Surroundings): Promise<CallControls> {
  // Left to itself, V8 lets the garbage of a long import grow to several times what is in use.
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=40");
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return {};
  return { onProgress: (await import("../output/progress-line.ts")).transferLine(painterFor(STDERR, env, stdio)) };
}
