// The graph of tasks and their dependencies.

import { useState } from "preact/hooks";
import { useQuery } from "../data/use-query.ts";
import { setParams, useAddress } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { Icon } from "../ui/icon.tsx";
import { Empty, QueryResult } from "../ui/load-states.tsx";
import { RefLink } from "../ui/ref-links.tsx";
import { Page } from "../ui/ui.tsx";
import { Drawing } from "./drawing.tsx";

const ZOOM = { least: 0.25, most: 1.25, step: 0.25 };

/** More finished tasks than this would bury the open ones, so they are drawn only on request. */
const FEW_FINISHED = 12;

export function GraphPage() {
  const { searchParams } = useAddress();
  const around = searchParams.get("around") ?? undefined;
  const query = useQuery("dependency_graph", { space: useSpaces().current, around });
  const all = query.data?.tasks ?? [];
  const unfinished = all.filter(({ id, status }) => status !== "done" || id === query.data?.centre);
  const hasManyFinished = all.length - unfinished.length > FEW_FINISHED;
  const drawn = hasManyFinished && searchParams.get("finished") !== "all" ? unfinished : all;
  const [zoom, setZoom] = useState(1);
  const zoomButton = (label: string, icon: "plus" | "minus", to: number) => (
    <button
      type="button"
      class="button square"
      aria-label={label}
      disabled={to < ZOOM.least || to > ZOOM.most}
      onClick={() => setZoom(to)}
    >
      <Icon name={icon} />
    </button>
  );
  const tools = (
    <>
      <p class="legend muted">
        {around ? (
          <>
            What <RefLink id={around} /> waits for, and what waits for it.
          </>
        ) : (
          "Open tasks, each after what it waits for."
        )}{" "}
        A line is dashed once its wait is over.
        {query.data?.complete === false &&
          ` A graph holds ${all.length} tasks: first the blocked ones, then the ${around ? "nearest" : "most urgent"} open ones. Each task's page leads to its own graph.`}
      </p>
      {hasManyFinished && (
        <label class="row muted legend">
          <input
            type="checkbox"
            checked={drawn === all}
            onChange={() => setParams({ finished: drawn === all ? null : "all" })}
          />
          Finished tasks
        </label>
      )}
      {around && (
        <button type="button" class="button" onClick={() => setParams({ around: null })}>
          Show all
        </button>
      )}
      <div class="row push">
        {zoomButton("Zoom out", "minus", zoom - ZOOM.step)}
        {zoomButton("Zoom in", "plus", zoom + ZOOM.step)}
      </div>
    </>
  );
  return (
    <Page title="Graph" tools={tools} isFull>
      <QueryResult query={query}>
        {({ centre }) =>
          drawn.length > 0 ? (
            <Drawing tasks={drawn} zoom={zoom} centre={centre ?? undefined} />
          ) : (
            <Empty icon="graph" title="No open task comes after another">
              To link two, edit the later one and fill in Comes after.
            </Empty>
          )
        }
      </QueryResult>
    </Page>
  );
}
