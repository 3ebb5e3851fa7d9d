import { DEFAULT_PRIORITY, describeWait, OPEN_STATUSES } from "../../core/task/task.ts";
import type { Card } from "../../ledger/board/task-cards.ts";
import { MoveMenu } from "../task/move-dialog.tsx";
import { Actor, HandoffMarks, STATE_APPEARANCES, VerdictBadge } from "../ui/badges.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { Icon } from "../ui/icon.tsx";

const LABELS_SHOWN = 4;

function remarkOn({ reason, snag }: Card): string | null {
  if (reason) return reason;
  return snag && `${snag.name}: ${STATE_APPEARANCES[snag.state].word.toLowerCase()}`;
}

interface CardProps {
  card: Card;
  /** Is undefined if the task may not be moved. */
  onDrag: ((card: Card | null) => void) | undefined;
}

export function TaskCard({ card, onDrag }: CardProps) {
  const { id, title, priority, labels, owner } = card;
  const remark = remarkOn(card);
  const awaited = OPEN_STATUSES.includes(card.status) && describeWait(card);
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
        <HandoffMarks card={card} />
      </div>
      <a class="card-title" href={`/tasks/${id}`} draggable={false}>
        {title}
      </a>
      {remark && <p class="card-remark">{remark}</p>}
      {awaited && <p class="card-remark">Waits on {awaited}</p>}
      {labels.length > 0 && (
        <p class="card-labels">
          {labels.slice(0, LABELS_SHOWN).map((label) => (
            <span key={label} class="tag">
              {label}
            </span>
          ))}
          {labels.length > LABELS_SHOWN && <span class="muted">+{labels.length - LABELS_SHOWN}</span>}
        </p>
      )}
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
