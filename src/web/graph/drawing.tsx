import { useEffect, useMemo, useState } from "preact/hooks";
import type { Card } from "../../ledger/board/task-cards.ts";
import { asRefusal } from "../data/data-api.ts";
import type { Query } from "../data/use-query.ts";
import { Actor, STATUS_APPEARANCES, StatusIcon, VerdictBadge } from "../ui/badges.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import type { layOut } from "./graph-layout.ts";

interface DrawingProps {
  tasks: Card[];
  zoom: number;
  /** The task that the graph is drawn around. */
  centre: string | undefined;
}

/** The layout library is large and only this page needs it, so it is loaded here. */
export function Drawing(props: DrawingProps) {
  const [library, setLibrary] = useState<Query<{ layOut: typeof layOut }>>({ data: undefined, refusal: undefined });
  useEffect(() => {
    import("./graph-layout.ts").then(
      (data) => setLibrary({ data, refusal: undefined }),
      (error) => setLibrary({ data: undefined, refusal: asRefusal(error) }),
    );
  }, []);
  return <QueryResult query={library}>{(loaded) => <LaidOutGraph {...props} arrange={loaded.layOut} />}</QueryResult>;
}

const px = (box: object = {}) => Object.fromEntries(Object.entries(box).map(([side, length]) => [side, `${length}px`]));

function LaidOutGraph({ tasks, zoom, centre, arrange }: DrawingProps & { arrange: typeof layOut }) {
  const shape = JSON.stringify(tasks.map(({ id, after }) => ({ id, after })));
  const { width, height, boxes, edges } = useMemo(() => arrange(JSON.parse(shape)), [shape, arrange]);
  const [pointed, setPointed] = useState<string>();
  useEffect(() => {
    document
      .querySelector(`[data-task="${CSS.escape(centre ?? "")}"]`)
      ?.scrollIntoView({ block: "center", inline: "center" });
  }, [centre]);
  const unmet = new Set(tasks.flatMap(({ id, waits_on }) => waits_on.map((other) => `${other} ${id}`)));
  return (
    <div class="canvas">
      <div class="drawing" style={{ ...px({ width, height }), zoom }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {edges.map(({ from, to, path }) => (
            <path
              key={`${from} ${to}`}
              d={path}
              class={`edge ${unmet.has(`${from} ${to}`) ? "" : "met"} ${[from, to].includes(pointed ?? "") ? "lit" : ""}`}
              marker-end="url(#arrow)"
            />
          ))}
        </svg>
        <ul>
          {tasks.map((task) => (
            <li
              key={task.id}
              class="card node"
              data-item
              data-task={task.id}
              data-centre={task.id === centre}
              style={px(boxes.get(task.id))}
            >
              <div class="card-head">
                <StatusIcon {...STATUS_APPEARANCES[task.status]} />
                <span class="id">{task.id}</span>
                <span class="muted">{STATUS_APPEARANCES[task.status].word}</span>
              </div>
              <a
                class="card-title"
                href={`/tasks/${task.id}`}
                title={task.title}
                onPointerEnter={() => setPointed(task.id)}
                onPointerLeave={() => setPointed(undefined)}
                onFocus={() => setPointed(task.id)}
              >
                {task.title}
              </a>
              {task.after.length > 0 && <span class="unseen">Comes after {task.after.join(", ")}</span>}
              <div class="card-foot">
                <VerdictBadge task={task} />
                {task.owner && <Actor name={task.owner} />}
              </div>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
