import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDERR } from "../../../system/process/stdio.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { painterFor } from "../../output/colours.ts";

/** An import installs no signal handler: an interrupt ends the process, which rolls the transaction back. */
export async function importControls({ env, stdio }: CommandContext): Promise<CallControls> {
  // By default V8 lets the garbage of a long import grow to several times the memory that is in use.
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=40");
  if (!stdio.isTerminal(STDERR) || env.TERM === "dumb") return {};
  return { onProgress: (await import("../../output/progress-line.ts")).transferLine(painterFor(STDERR, env, stdio)) };
}
