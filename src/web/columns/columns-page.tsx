// The board of tasks, in a column for each status.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Column } from "../../ledger/board/columns.ts";
import type { Card } from "../../ledger/board/task-cards.ts";
import { useMayWrite } from "../data/login.ts";
import { useQuery } from "../data/use-query.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { rememberFocus } from "../ui/focus.ts";
import { Empty, QueryResult } from "../ui/load-states.tsx";
import { Page } from "../ui/ui.tsx";
import { Filters, useFilters } from "./filters.tsx";
import { Lane } from "./lane.tsx";
import { usePlace } from "./use-place.ts";

export function ColumnsPage() {
  const { current: space } = useSpaces();
  const { narrowing, isNarrowed, showsAll } = useFilters();
  const place = usePlace(JSON.stringify([space, narrowing]));
  const [dragged, setDragged] = useState<Card | null>(null);
  const mayWrite = useMayWrite(space);
  const query = useQuery("board_columns", { space, ...narrowing, sizes: place.sizes });
  useLayoutEffect(place.show, [query.data]);
  // The focus is noted during rendering, while the old cards are still in the document.
  useLayoutEffect(rememberFocus());

  function isShown({ status, total }: Column): boolean {
    // A column with a filter's matches is never hidden.
    if (status === "failed" || status === "cancelled") return showsAll || (isNarrowed && total > 0);
    return status !== "triage" || total > 0;
  }

  const nothing = isNarrowed ? (
    <Empty icon="search" title="No task matches these filters" />
  ) : (
    <Empty icon="columns" title="No tasks yet">
      File the first with New task.
    </Empty>
  );
  return (
    <Page title="Board" tools={<Filters />} isFull>
      <QueryResult query={query}>
        {({ columns }) =>
          columns.every(({ total }) => total === 0) ? (
            nothing
          ) : (
            // A card that a live update removes in mid-drag fires no `dragend`.
            <div
              class={isNarrowed ? "lanes narrowed" : "lanes"}
              data-scrolls="lanes"
              onFocusIn={place.noteFocus}
              onPointerMove={({ buttons }) => buttons === 0 && setDragged(null)}
            >
              {columns.filter(isShown).map((column) => (
                <Lane
                  key={column.status}
                  column={column}
                  dragged={dragged}
                  onDrag={mayWrite ? setDragged : undefined}
                  onMore={(size) => place.resize(column.status, size)}
                />
              ))}
            </div>
          )
        }
      </QueryResult>
    </Page>
  );
}
