import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { addressAtEnd } from "../../core/task/addresses.ts";
import type { Readers } from "../../ledger/board/readers.ts";
import { slipsIn } from "./readers.tsx";

interface MentionFieldProps {
  label: string;
  value: string;
  isReadOnly?: boolean;
  isRequired?: boolean;
  /** Empty where the label stands above the field. */
  placeholder?: string;
  maxLength?: number;
  /** Set where Enter sends the form, and the text has no line break. */
  isOneLine?: boolean;
  readers: Readers | undefined;
  onChange(value: string): void;
}

const OFFERED = 6;

/** The names that begin as typed, and then those with a later word that does. */
function namesLike(typed: string, names: readonly string[]): string[] {
  const start = typed.toLowerCase();
  const first = names.filter((name) => name.toLowerCase().startsWith(start));
  const later = names.filter((name) => !first.includes(name) && name.toLowerCase().includes(` ${start}`));
  const offers = [...first, ...later].slice(0, OFFERED);
  return offers.length === 1 && offers[0] === typed ? [] : offers;
}

/** A text area that offers names after an `@`, and warns of one that reaches nobody. */
export function MentionField(props: MentionFieldProps) {
  const { label, value, isReadOnly, isRequired = true, placeholder = label, readers, onChange } = props;
  const { maxLength, isOneLine } = props;
  const [field, list] = [useRef<HTMLTextAreaElement>(null), useId()];
  const [caret, setCaret] = useState<number>();
  const [chosen, choose] = useState(0);
  const caretAfterPick = useRef<number | undefined>(undefined);
  const typed = caret === undefined || isReadOnly ? undefined : addressAtEnd(value.slice(0, caret));
  const offers = typed === undefined ? [] : namesLike(typed, readers?.names ?? []);
  const active = chosen % Math.max(1, offers.length);
  const slips = readers && offers.length === 0 ? slipsIn(value, readers) : [];

  useLayoutEffect(() => {
    const place = caretAfterPick.current;
    caretAfterPick.current = undefined;
    if (place === undefined) return;
    field.current?.focus();
    field.current?.setSelectionRange(place, place);
  });

  function pick(name: string | undefined): void {
    if (name === undefined || typed === undefined || caret === undefined) return;
    const before = `${value.slice(0, caret - typed.length)}${name} `;
    caretAfterPick.current = before.length;
    setCaret(undefined);
    onChange(before + value.slice(caret).replace(/^ /, ""));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, shiftKey, isComposing } = event;
    if (ctrlKey || metaKey || isComposing) return;
    if (offers.length === 0 || shiftKey) {
      if (key !== "Enter" || !isOneLine) return;
      event.preventDefault();
      field.current?.form?.requestSubmit();
      return;
    }
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) setCaret(undefined);
    if (key === "ArrowDown") choose(active + 1);
    else if (key === "ArrowUp") choose(active + offers.length - 1);
    else if (key === "Enter" || key === "Tab") pick(offers[active]);
    else if (key === "Escape") setCaret(undefined);
    else return;
    // Escape must not also close the dialog that the field is in.
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <>
      <textarea
        ref={field}
        required={isRequired}
        aria-label={label}
        placeholder={placeholder}
        readOnly={isReadOnly}
        maxLength={maxLength}
        value={value}
        aria-autocomplete="list"
        aria-controls={offers.length > 0 ? list : undefined}
        aria-activedescendant={offers.length > 0 ? `${list}-${active}` : undefined}
        onKeyDown={onKeyDown}
        onClick={() => setCaret(undefined)}
        onInput={({ currentTarget }) => {
          setCaret(currentTarget.selectionStart);
          choose(0);
          onChange(isOneLine ? currentTarget.value.replaceAll("\n", " ") : currentTarget.value);
        }}
      />
      {offers.length > 0 && (
        <div id={list} class="offers" role="listbox" aria-label="Names">
          {offers.map((name, place) => (
            <button
              type="button"
              role="option"
              key={name}
              id={`${list}-${place}`}
              tabIndex={-1}
              aria-selected={place === active}
              // The field keeps the focus, so that a phone's keyboard stays open.
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => pick(name)}
            >
              <bdi>{name}</bdi>
            </button>
          ))}
        </div>
      )}
      <div class="slips tone-warn" aria-live="polite">
        {slips.map((slip) => (
          <p key={slip}>{slip}</p>
        ))}
      </div>
    </>
  );
}
