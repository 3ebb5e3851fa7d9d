import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EventSign } from "../../ledger/events/event-feed.ts";
import { asRefusal, type Input, type OperationName, type Output, type Refusal, read } from "./data-api.ts";
import { changes, RETRY_MS } from "./live.ts";

export interface Query<Data> {
  /** The last answer, which stays while a newer one is on its way or the server is out of reach. */
  data: Data | undefined;
  refusal: Refusal | undefined;
}

export type Touches = (change: EventSign) => boolean;

/** For what no event changes. */
export const FIXED: Touches = () => false;

/** However busy the ledger is, a query rests this long between two reads. */
const REST_MS = 400;

/** Reads now, again after each change that `touches` it, and on and on while the server is out of reach. */
export function useQuery<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  touches: Touches = () => true,
): Query<Output<Name>> {
  const [query, setQuery] = useState<Query<Output<Name>>>({ data: undefined, refusal: undefined });
  const latestTouches = useRef(touches);
  latestTouches.current = touches;

  useLayoutEffect(() => {
    let [isWanted, isRunning, isDue] = [true, false, false];

    /** Returns how long to rest. */
    async function readOnce(): Promise<number> {
      try {
        const data = await read(name, input);
        if (isWanted) setQuery({ data, refusal: undefined });
        return REST_MS;
      } catch (error) {
        const refusal = asRefusal(error);
        if (isWanted) setQuery(({ data }) => ({ data: refusal.isPassing ? data : undefined, refusal }));
        isDue ||= refusal.isPassing;
        return RETRY_MS;
      }
    }

    async function refresh(): Promise<void> {
      isDue = true;
      if (isRunning) return;
      isRunning = true;
      while (isDue && isWanted) {
        isDue = false;
        const rest = await readOnce();
        await new Promise((resolve) => setTimeout(resolve, rest));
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

/** `read`, for an id whose type the caller knows. */
export function useShown<Type extends Shown["type"]>(input: Input<"read">, touches?: Touches): Query<ShownAs<Type>> {
  return useQuery("read", input, touches) as Query<ShownAs<Type>>;
}
