import type { CallControls } from "../../../checkout/workspace/workspace.ts";
import type { CommandContext } from "../../command-spec/command-spec.ts";
import { interruptible, printWork } from "../../command-spec/controls.ts";

/** Reports progress on standard error, since a task can take an hour. */
export async function workerControls({ stdio }: CommandContext): Promise<CallControls> {
  return { signal: interruptible(stdio).signal, onProgress: printWork(stdio) };
}
