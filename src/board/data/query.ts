import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { EventSign } from "../../ledger/event-feed.ts";
import { asRefusal, type Input, type OperationName, type Output, type Refusal, read } from "./api.ts";
import { changes } from "./live.ts";

export interface Query<Data> {
  /** The last answer, which stays while a newer one is on its way or the server is out of reach. */
  data: Data | undefined;
  refusal: Refusal | undefined;
}

export type Touches = (change: EventSign) => boolean;

/** For what no event changes. It is read again only if it failed. */
export const FIXED: Touches = () => false;

/** However busy the ledger is, a query rests this long between two reads. */
const REST_MS = 400;

/** Reads now, and again after each change that `touches` it. */
export function useQuery<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  touches: Touches = () => true,
): Query<Output<Name>> {
  const [query, setQuery] = useState<Query<Output<Name>>>({ data: undefined, refusal: undefined });
  const latestTouches = useRef(touches);
  latestTouches.current = touches;

  useLayoutEffect(() => {
    let [isWanted, isRunning, isDue, hasFailed] = [true, false, false, false];

    async function readOnce(): Promise<void> {
      try {
        const data = await read(name, input);
        hasFailed = false;
        if (isWanted) setQuery({ data, refusal: undefined });
      } catch (error) {
        const refusal = asRefusal(error);
        hasFailed = true;
        if (isWanted) setQuery(({ data }) => ({ data: refusal.isPassing ? data : undefined, refusal }));
      }
    }

    async function refresh(): Promise<void> {
      isDue = true;
      if (isRunning) return;
      isRunning = true;
      while (isDue && isWanted) {
        isDue = false;
        await readOnce();
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      }
      isRunning = false;
    }

    void refresh();
    const stop = changes.listen((change) => {
      const touches = latestTouches.current;
      if (hasFailed || (change === "anything" ? touches !== FIXED : touches(change))) void refresh();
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
