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

export function GraphPage() {
  const around = useAddress().searchParams.get("around") ?? undefined;
  const query = useQuery("dependency_graph", { space: useSpaces().current, around });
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
          ` Only the ${query.data.tasks.length} ${around ? "nearest" : "most urgent"} are drawn; each task's page leads to its own graph.`}
      </p>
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
        {({ tasks }) =>
          tasks.length > 0 ? (
            <Drawing tasks={tasks} zoom={zoom} centre={around} />
          ) : (
            <Empty icon="graph" title="No open task comes after another">
              Link two by editing a task, or with <code>vouch edit T-2 --after T-1</code>.
            </Empty>
          )
        }
      </QueryResult>
    </Page>
  );
}
