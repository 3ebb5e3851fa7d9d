import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { placeOf, type Remark } from "../../core/task/remark.ts";
import { MentionField } from "../readers/mention-field.tsx";
import { useReaders } from "../readers/readers.tsx";
import { Icon } from "../ui/icon.tsx";
import { useRemarks } from "./remarks.tsx";

export interface RemarkTarget {
  task: string;
  handoff: number;
}

interface FieldProps extends RemarkTarget {
  line: Omit<Remark, "message">;
  onClose(): void;
}

const messageOn = (line: FieldProps["line"], drafts: readonly Remark[]) =>
  drafts.find((other) => placeOf(other) === placeOf(line))?.message;

function RemarkField({ task, handoff, line, onClose }: FieldProps) {
  const { drafts, save } = useRemarks(task, handoff);
  const saved = messageOn(line, drafts);
  // A draft is not kept while it has only blanks, which the field must still show.
  const [text, setText] = useState(saved ?? "");
  const readers = useReaders({ id: task });
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => element.current?.querySelector("textarea")?.focus(), []);
  const isFull = saved === undefined && drafts.length >= LIMITS.remarks;

  function write(message: string): void {
    setText(message);
    save({ ...line, message });
  }
  function remove(): void {
    write("");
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
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the field within
    <div ref={element} class="grow stack tight" onKeyDown={onKeyDown}>
      <MentionField
        label={`Remark on ${placeOf(line)}`}
        placeholder={
          isFull ? `A rejection takes ${LIMITS.remarks} remarks. Remove one first.` : "What should change here?"
        }
        isRequired={false}
        isReadOnly={isFull}
        maxLength={LIMITS.lineLength}
        readers={readers}
        value={text}
        onChange={write}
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
  );
}

/** The draft on one line. It is saved as it is typed, so closing it loses nothing. */
export function RemarkEditor({ isEditing, onEdit, ...field }: FieldProps & { isEditing: boolean; onEdit(): void }) {
  const { task, handoff, line } = field;
  const { drafts } = useRemarks(task, handoff);
  return (
    <div class="annotation draft tone-busy">
      <Icon name="talk" />
      {isEditing ? (
        <RemarkField {...field} />
      ) : (
        <>
          <p class="grow verbatim">
            <strong>Your draft:</strong> {messageOn(line, drafts)}
          </p>
          <button type="button" class="link" aria-label={`Edit the remark on ${placeOf(line)}`} onClick={onEdit}>
            Edit
          </button>
        </>
      )}
    </div>
  );
}
