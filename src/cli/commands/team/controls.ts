import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import { STDERR } from "../../../system/process/stdio.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { asking } from "../../command-spec/controls.ts";
import { painterFor } from "../../output/colours.ts";

/** At a terminal, the person is asked whether to bring the clone's own ledger, and sees how far that has got. */
export async function connectControls(context: CommandContext): Promise<CallControls> {
  const { env, stdio } = context;
  const ask = await asking(context);
  if (!ask || env.TERM === "dumb") return { ask };
  const { transferLine } = await import("../../output/progress-line.ts");
  return { ask, onProgress: transferLine(painterFor(STDERR, env, stdio)) };
}
