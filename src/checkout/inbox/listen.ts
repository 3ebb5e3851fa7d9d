import { VouchError } from "../../core/errors/errors.ts";
import type { Notice } from "../../core/errors/notices.ts";
import { MINUTE, parseDuration, SECOND } from "../../core/input/duration.ts";
import type { Item } from "../../ledger/notifications/items.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ListenResult {
  /** What woke the caller. It is empty if the items were streamed to `onProgress`. */
  items: Item[];
  /** How many wakes there were. */
  total: number;
  /** Pass it to the next `listen` to get exactly what came after. */
  cursor: string;
  ended: "woken" | "timeout" | "interrupted";
  notices: Notice[];
}

interface ListenInput {
  space?: string | undefined;
  once?: boolean | undefined;
  timeout?: string | undefined;
  cursor?: string | undefined;
}

const POLL_INTERVAL = SECOND / 4;

/** How long a ledger that has answered may be down, as for a restart, before the listener gives up. */
const OUTAGE_LIMIT = MINUTE;

export async function listen(
  { ledger, signal, onProgress }: Pick<Workspace, "ledger" | "signal" | "onProgress">,
  input: ListenInput,
): Promise<ListenResult> {
  const { space, timeout = "" } = input;
  const deadline =
    performance.now() +
    (/^[\d.]+$/.test(timeout) ? Number(timeout) * SECOND : (parseDuration(timeout) ?? Number.POSITIVE_INFINITY));
  // If there is no `onProgress` to stream to, the first wake ends the call.
  const stream = input.once ? undefined : onProgress;
  let position = input.cursor === undefined ? undefined : Number(input.cursor);
  let [total, lastAnswer] = [0, Number.NEGATIVE_INFINITY];

  async function end(ended: ListenResult["ended"], items: Item[] = []): Promise<ListenResult> {
    // A failure here must not lose the items, and the listening state expires by itself.
    const { notices } = await ledger.call("stop_listening", {}).catch(() => ({ notices: [] }));
    return { items, total, cursor: String(position ?? 0), ended, notices };
  }

  for (;;) {
    const wakes = await ledger.call("poll_wakes", { space, after: position }).catch((error: unknown) => {
      const isTransient =
        error instanceof VouchError && (error.code === "ledger_unreachable" || error.code === "ledger_busy");
      if (!isTransient || performance.now() - lastAnswer > OUTAGE_LIMIT) throw error;
    });
    if (wakes) [position, lastAnswer] = [wakes.position, performance.now()];
    const items = wakes?.items ?? [];
    total += items.length;
    if (items.length > 0 && !stream) return end("woken", items);
    if (items.length > 0) stream?.({ type: "woken", items, cursor: String(position) });
    if (signal?.aborted) return end("interrupted");
    const left = deadline - performance.now();
    if (items.length > 0) continue;
    if (left <= 0) return end("timeout");
    await new Promise((resume) => setTimeout(resume, Math.min(POLL_INTERVAL, left)));
  }
}
