import type { CallControls } from "../../../checkout/workspace.ts";
import { clip } from "../../../core/text.ts";
import { STDERR } from "../../../system/stdio.ts";
import { harmless } from "../../../util/text/escape.ts";
import type { Surroundings } from "../../command-spec/command-spec.ts";
import { interruptible } from "../../command-spec/controls.ts";

/** Says on standard error what it is at, since a task can take an hour. */
export async function workerControls({ stdio }: Surroundings): Promise<CallControls> {
  return {
    signal: interruptible(stdio).signal,
    onProgress(progress) {
      if (progress.type === "worked") stdio.print(STDERR, `${harmless(clip(progress.message, 300))}\n`);
    },
  };
}
