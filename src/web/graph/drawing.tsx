import { useEffect, useMemo, useState } from "preact/hooks";
import type { Card } from "../../ledger/board/task-cards.ts";
import { joined } from "../../util/text/text.ts";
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

/** What a task comes after that has no line in the picture. */
function notDrawnBefore({ after, waits_on, waits_on_hidden }: Card, drawn: Set<string>): string[] {
  const open = waits_on.filter((id) => !drawn.has(id)).length;
  const done = after.filter((id) => !drawn.has(id)).length - open;
  const counts = joined([open > 0 && `${open} unfinished`, done > 0 && `${done} finished`], ", ");
  return [waits_on_hidden ? "Waits on a task in a hidden space" : "", counts && `Not drawn: ${counts}`].filter(Boolean);
}

function LaidOutGraph({ tasks, zoom, centre, arrange }: DrawingProps & { arrange: typeof layOut }) {
  const drawn = new Set(tasks.map(({ id }) => id));
  const notes = new Map(tasks.map((task) => [task.id, notDrawnBefore(task, drawn)]));
  const shape = JSON.stringify(tasks.map(({ id, after }) => ({ id, after, notes: notes.get(id)?.length })));
  const { width, height, boxes, edges } = useMemo(() => arrange(JSON.parse(shape)), [shape, arrange]);
  const [pointed, setPointed] = useState<string>();
  // A picture may be many screens high, so it opens on the task that was asked for, or else on the most pressing.
  useEffect(() => {
    const side = centre ? "center" : "nearest";
    document.querySelector(`[data-task="${centre ?? tasks[0]?.id}"]`)?.scrollIntoView({ block: side, inline: side });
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
              {notes.get(task.id)?.map((note) => (
                <p key={note} class="card-remark">
                  {note}
                </p>
              ))}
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
