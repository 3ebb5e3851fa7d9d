import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { OutputClosed } from "../../../core/errors/errors.ts";
import { STDERR, STDOUT } from "../../../system/process/stdio.ts";
import { escapeControls } from "../../../util/text/escape.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { interruptible } from "../../command-spec/controls.ts";
import { painterFor } from "../../output/colours.ts";

/** Shows a count of rows on a terminal. It catches interrupts, so that none leaves a partial file or ledger. */
export async function transferControls({ env, stdio }: CommandContext): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal };
  return {
    signal,
    onProgress: (await import("../../output/progress-line.ts")).transferLine(painterFor(STDERR, env, stdio)),
  };
}

/** Prints an export as it comes. With `--json` it does not, since the one JSON object must be the whole output. */
export async function exportControls(context: CommandContext): Promise<CallControls> {
  const { stdio, json } = context;
  const controls = await transferControls(context);
  if (json) return controls;
  const isShown = stdio.isTerminal(STDOUT);
  return {
    ...controls,
    write(text) {
      controls.onProgress?.({ type: "transferred" });
      if (!stdio.print(STDOUT, isShown ? text.split(/\r?\n/).map(escapeControls).join("\n") : text))
        throw new OutputClosed();
    },
  };
}
