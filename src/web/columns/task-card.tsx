import { DEFAULT_PRIORITY } from "../../core/task/task.ts";
import type { Card } from "../../ledger/board/task-cards.ts";
import { someOf } from "../../util/text/text.ts";
import { MoveMenu } from "../task/move-dialog.tsx";
import { Actor, STATE_APPEARANCES, VerdictBadge } from "../ui/badges.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { Icon } from "../ui/icon.tsx";

const LABELS_SHOWN = 2;

function remarkOn({ reason, snag, waits_on, status }: Card): string | null {
  if (reason) return reason;
  if (snag) return `${snag.name}: ${STATE_APPEARANCES[snag.state].word.toLowerCase()}`;
  return waits_on.length > 0 && status !== "done" ? `Waits on ${someOf(waits_on)}` : null;
}

interface CardProps {
  card: Card;
  /** Is undefined if the task may not be moved. */
  onDrag: ((card: Card | null) => void) | undefined;
}

export function TaskCard({ card, onDrag }: CardProps) {
  const { id, title, priority, labels, owner } = card;
  const remark = remarkOn(card);
  return (
    <li
      class="card"
      data-item
      data-task={id}
      draggable={onDrag !== undefined}
      onDragStart={({ dataTransfer }) => {
        dataTransfer?.setData("text/plain", id);
        onDrag?.(card);
      }}
      onDragEnd={() => onDrag?.(null)}
    >
      <div class="card-head">
        <span class="id">{id}</span>
        {priority !== DEFAULT_PRIORITY && (
          <span class={priority < DEFAULT_PRIORITY ? "priority high" : "priority"}>P{priority}</span>
        )}
        {labels.slice(0, LABELS_SHOWN).map((label) => (
          <span key={label} class="tag">
            {label}
          </span>
        ))}
        {labels.length > LABELS_SHOWN && <span class="muted">+{labels.length - LABELS_SHOWN}</span>}
      </div>
      <a class="card-title" href={`/tasks/${id}`} draggable={false}>
        {title}
      </a>
      {remark && <p class="card-remark">{remark}</p>}
      <div class="card-foot">
        <VerdictBadge task={card} />
        {owner && <Actor name={owner} />}
      </div>
      {onDrag && (
        <button
          type="button"
          class="button quiet square card-move"
          data-key="m"
          aria-label={`Move ${id}`}
          onClick={() => openDialog(<MoveMenu task={card} />)}
        >
          <Icon name="move" />
        </button>
      )}
    </li>
  );
}
