import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDERR } from "../../../system/process/stdio.ts";
import { escapeControls } from "../../../util/text/escape.ts";
import { clip } from "../../../util/text/text.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { interruptible } from "../../command-spec/controls.ts";

/** Reports progress on standard error, since a task can take an hour. */
export async function workerControls({ stdio }: CommandContext): Promise<CallControls> {
  return {
    signal: interruptible(stdio).signal,
    onProgress(progress) {
      if (progress.type === "worked") stdio.print(STDERR, `${escapeControls(clip(progress.message, 300))}\n`);
    },
  };
}
