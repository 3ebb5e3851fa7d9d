import { setImmediate } from "node:timers/promises";
import { VouchError } from "../../core/errors/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Reports the progress of a transfer, and throws if it has been interrupted. */
export type Advance = (rows: number) => Promise<void>;

export async function withProgress<T>(
  { signal, onProgress }: Workspace,
  total: number | undefined,
  transfer: (advance: Advance) => Promise<T>,
): Promise<T> {
  let rows = 0;
  try {
    return await transfer(async (more) => {
      rows += more;
      onProgress?.({ type: "transferring", stage: "writing", unit: "rows", done: rows, total });
      // SQLite calls are synchronous, so only this yield lets a signal in.
      await setImmediate();
      if (signal?.aborted) throw new VouchError("interrupted", "It was interrupted before its end.", "Run it again.");
    });
  } finally {
    onProgress?.({ type: "transferred" });
  }
}
