import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDOUT } from "../../../system/process/stdio.ts";
import { escapedCopy, jsonLine } from "../../../util/text/escape.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { interruptible } from "../../command-spec/controls.ts";
import { painterFor } from "../../output/colours.ts";
import { itemLines } from "./render.ts";

/** Prints each wake as it comes, and stops when the reader of the output has gone. */
export async function listenControls({ env, stdio, json }: CommandContext): Promise<CallControls> {
  const interruption = interruptible(stdio);
  const screen = { paint: painterFor(STDOUT, env, stdio), full: false };
  return {
    signal: interruption.signal,
    onProgress(progress) {
      if (progress.type !== "woken") return;
      const { items, cursor } = progress;
      const text = json ? jsonLine({ items, cursor }) : `${itemLines(escapedCopy(items), screen).join("\n")}\n`;
      if (!stdio.print(STDOUT, text)) interruption.abort();
    },
  };
}
