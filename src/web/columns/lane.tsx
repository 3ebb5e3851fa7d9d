import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import type { Column } from "../../ledger/board/columns.ts";
import type { Card } from "../../ledger/board/task-cards.ts";
import { beginMove } from "../task/move-dialog.tsx";
import { moveTo } from "../task/status-moves.ts";
import { STATUS_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { More } from "../ui/ui.tsx";
import { TaskCard } from "./task-card.tsx";

interface LaneProps {
  column: Column;
  dragged: Card | null;
  onDrag: ((card: Card | null) => void) | undefined;
  onMore(size: number): void;
}

export function Lane({ column: { status, total, items }, dragged, onDrag, onMore }: LaneProps) {
  const [isOver, setOver] = useState(false);
  const appearance = STATUS_APPEARANCES[status];
  const move = dragged && moveTo(dragged, status);
  return (
    <section
      class="lane"
      aria-label={appearance.word}
      data-lane
      data-drop={move ? (isOver ? "over" : "open") : undefined}
      onDragOver={(event) => {
        if (move) event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        onDrag?.(null);
        if (move) void beginMove(dragged, move);
      }}
    >
      <div class="lane-head">
        <StatusIcon {...appearance} />
        <h2>{appearance.word}</h2>
        <span class="count">{total.toLocaleString()}</span>
        {move && <span class="drop-verb">{move.verb}</span>}
      </div>
      <div class="lane-body" data-scrolls={status}>
        {items.length === 0 && <p class="lane-empty">No tasks</p>}
        <ul>
          {items.map((card) => (
            <TaskCard key={card.id} card={card} onDrag={onDrag} />
          ))}
        </ul>
        <More shown={items.length} total={total} most={LIMITS.columnCards} onMore={onMore} />
      </div>
    </section>
  );
}
