import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ApiCall } from "../data/data-api.ts";
import { type ActionState, perform, useAction } from "../data/use-action.ts";
import { closeDialog } from "./dialog.tsx";
import { RefusalNotice } from "./load-states.tsx";

/** Ctrl or Command with Enter submits it from any field. */
export function Form({ onSubmit, children }: { onSubmit(): void; children: ComponentChildren }) {
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.requestSubmit();
      }}
    >
      {children}
    </form>
  );
}

export function Field({ label, help, children }: { label: string; help?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class="field">
      <span>
        {label} {help && <span class="help">{help}</span>}
      </span>
      {children}
    </label>
  );
}

interface SubmitProps {
  action: ActionState;
  label: string;
  draft: { discard(): void };
  isBarred?: boolean;
}

/** The end of a dialog's form: any refusal, and its buttons. Closing the dialog in another way keeps the draft. */
export function Submit({ action, label, draft, isBarred }: SubmitProps) {
  const buttons = useRef<HTMLDivElement>(null);
  // A form can be higher than a phone's screen.
  useEffect(() => {
    if (action.refusal) buttons.current?.scrollIntoView({ block: "center" });
  }, [action.refusal]);
  function discard(): void {
    draft.discard();
    closeDialog();
  }
  return (
    <>
      <RefusalNotice refusal={action.refusal} />
      <div class="row end" ref={buttons}>
        <button type="button" class="button quiet" onClick={discard}>
          Discard
        </button>
        <button
          type="submit"
          class="button primary"
          disabled={isBarred}
          aria-busy={action.isBusy}
          aria-disabled={action.isBusy}
        >
          {label}
        </button>
      </div>
    </>
  );
}

interface CallButtonProps {
  call: ApiCall;
  success?: string;
  isPrimary?: boolean;
  /** The key that presses it. */
  shortcut?: string;
  onDone?(): void;
  children: ComponentChildren;
}

/** A button for a write that needs no text. A refusal appears beside it. */
export function CallButton({ call, success, isPrimary, shortcut, onDone, children }: CallButtonProps) {
  const { run, isBusy, refusal } = useAction();
  return (
    <>
      <button
        type="button"
        class={isPrimary ? "button accent" : "button"}
        aria-busy={isBusy}
        aria-disabled={isBusy}
        data-key={shortcut}
        aria-keyshortcuts={shortcut}
        onClick={() => run(() => perform(call, success).then(onDone))}
      >
        {children}
      </button>
      <RefusalNotice refusal={refusal} />
    </>
  );
}

/** Splits typed text into a list, without blanks or repeats. */
export function listIn(text: string, separator: RegExp): string[] {
  return [...new Set(text.split(separator).map((part) => part.trim()))].filter(Boolean);
}
