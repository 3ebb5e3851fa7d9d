import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { ReaderGone } from "../../../core/errors/errors.ts";
import { STDERR, STDOUT } from "../../../system/process/stdio.ts";
import { escapeControls } from "../../../util/text/escape.ts";
import type { Surroundings } from "../../command-spec/command-spec.ts";
import { interruptible } from "../../command-spec/controls.ts";
import { painterFor } from "../../output/colours.ts";

/** Counts rows on a terminal. An interruption leaves neither a part of a file nor a part of a ledger. */
export async function transferControls({ env, stdio }: Surroundings): Promise<CallControls> {
  const { signal } = interruptible(stdio);
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return { signal };
  return {
    signal,
    onProgress: (await import("../../output/progress-line.ts")).transferLine(painterFor(STDERR, env, stdio)),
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
      if (!stdio.print(STDOUT, isShown ? text.split(/\r?\n/).map(escapeControls).join("\n") : text))
        throw new ReaderGone();
    },
  };
}
