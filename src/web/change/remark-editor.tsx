import { useLayoutEffect, useRef } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { placeOf, type Remark } from "../../core/task/remark.ts";
import { Icon } from "../ui/icon.tsx";
import { useRemarks } from "./remarks.tsx";

export interface RemarkTarget {
  task: string;
  handoff: number;
}

interface Props extends RemarkTarget {
  line: Omit<Remark, "message">;
  isEditing: boolean;
  onEdit(): void;
  onClose(): void;
}

/** The draft on one line. It is saved as it is typed, so closing it loses nothing. */
export function RemarkEditor({ task, handoff, line, isEditing, onEdit, onClose }: Props) {
  const { drafts, save } = useRemarks(task, handoff);
  const draft = drafts.find((other) => placeOf(other) === placeOf(line));
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), [isEditing]);
  const isFull = !draft && drafts.length >= LIMITS.remarks;

  function remove(): void {
    save({ ...line, message: "" });
    onClose();
  }
  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, isComposing } = event;
    if (isComposing || !(key === "Escape" || (key === "Enter" && (ctrlKey || metaKey)))) return;
    // The focus moves to a button, which the same Enter must not press.
    event.preventDefault();
    onClose();
  }

  return (
    <div class="annotation draft tone-busy">
      <Icon name="talk" />
      {isEditing ? (
        <div class="grow stack tight">
          <textarea
            ref={field}
            rows={2}
            aria-label={`Remark on ${placeOf(line)}`}
            placeholder={
              isFull ? `A rejection takes ${LIMITS.remarks} remarks. Remove one first.` : "What should change here?"
            }
            readOnly={isFull}
            maxLength={LIMITS.lineLength}
            defaultValue={draft?.message ?? ""}
            onInput={({ currentTarget }) => save({ ...line, message: currentTarget.value })}
            onKeyDown={onKeyDown}
          />
          <div class="row">
            <span class="muted grow">Sent when you reject.</span>
            <button type="button" class="button quiet" onClick={remove}>
              Remove
            </button>
            <button type="button" class="button accent" onClick={onClose}>
              Keep
            </button>
          </div>
        </div>
      ) : (
        <>
          <p class="grow verbatim">
            <strong>Your draft:</strong> {draft?.message}
          </p>
          <button type="button" class="link" aria-label={`Edit the remark on ${placeOf(line)}`} onClick={onEdit}>
            Edit
          </button>
        </>
      )}
    </div>
  );
}
