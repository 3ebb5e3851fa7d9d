import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EventSummary } from "../../ledger/events/event-feed.ts";
import { asRefusal, type Input, type OperationName, type Output, type Refusal, readOperation } from "./data-api.ts";
import { changes } from "./live.ts";
import { RETRY_MS } from "./login.ts";

export interface Query<Data> {
  /** The last answer. It stays while a newer one is loading or the server is unreachable. */
  data: Data | undefined;
  refusal: Refusal | undefined;
}

export type ChangeFilter = (change: EventSummary) => boolean;

/** The filter for a query that no event changes. */
export const FIXED: ChangeFilter = () => false;

/** However busy the ledger is, a query waits this long between two reads. */
const MIN_INTERVAL_MS = 400;

/** Reads now, again after each change that `touches` accepts, and repeatedly while the server is unreachable. */
export function useQuery<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  touches: ChangeFilter = () => true,
): Query<Output<Name>> {
  const [query, setQuery] = useState<Query<Output<Name>>>({ data: undefined, refusal: undefined });
  const latestTouches = useRef(touches);
  latestTouches.current = touches;

  useLayoutEffect(() => {
    let [isWanted, isRunning, isDue] = [true, false, false];

    /** Returns how long to wait before the next read. */
    async function readOnce(): Promise<number> {
      try {
        const data = await readOperation(name, input);
        if (isWanted) setQuery({ data, refusal: undefined });
        return MIN_INTERVAL_MS;
      } catch (error) {
        const refusal = asRefusal(error);
        if (isWanted) setQuery(({ data }) => ({ data: refusal.isTransient ? data : undefined, refusal }));
        isDue ||= refusal.isTransient;
        return RETRY_MS;
      }
    }

    async function refresh(): Promise<void> {
      isDue = true;
      if (isRunning) return;
      isRunning = true;
      while (isDue && isWanted) {
        isDue = false;
        const delay = await readOnce();
        await new Promise((resolve) => setTimeout(resolve, delay));
      }
      isRunning = false;
    }

    void refresh();
    const stop = changes.listen((change) => {
      const touches = latestTouches.current;
      if (change === "anything" ? touches !== FIXED : touches(change)) void refresh();
    });
    return () => {
      isWanted = false;
      stop();
    };
  }, [name, JSON.stringify(input)]);

  return query;
}

type Shown = Output<"read">;

export type ShownAs<Type extends Shown["type"]> = Shown extends infer Each
  ? Each extends { type: infer Its }
    ? Type extends Its
      ? Each
      : never
    : never
  : never;

/** Queries `read`, for an id whose type the caller knows. */
export function useShown<Type extends Shown["type"]>(
  input: Input<"read">,
  touches?: ChangeFilter,
): Query<ShownAs<Type>> {
  return useQuery("read", input, touches) as Query<ShownAs<Type>>;
}
