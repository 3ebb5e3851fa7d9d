import { type ComponentChildren, cloneElement, type VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { observable, useObservable } from "../data/observable.ts";
import { rememberFocus } from "./focus.ts";
import { Icon } from "./icon.tsx";

// The open dialog lives outside the page, so it survives a live update that moves or removes its opener.
const current = observable<VNode | null>(null);

let opened = 0;

/** A new key keeps the dialog from inheriting the state of the previous one. */
export const openDialog = (dialog: VNode): void => current.set(cloneElement(dialog, { key: ++opened }));

export const closeDialog = (): void => current.set(null);

export function DialogOutlet() {
  useLayoutEffect(() => closeDialog, []);
  return useObservable(current);
}

export function Dialog({ title, children }: { title: string; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    const restoreFocus = rememberFocus();
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>(".dialog-body :is(input, textarea, button)")?.focus();
    // Closing the dialog, rather than only removing it, returns the focus to its opener.
    return () => {
      dialog?.close();
      restoreFocus();
    };
  }, []);
  return (
    <dialog ref={element} aria-labelledby={heading} onCancel={closeDialog}>
      <div class="dialog-head">
        <h2 id={heading}>{title}</h2>
        <button type="button" class="button quiet square" aria-label="Close" onClick={closeDialog}>
          <Icon name="close" />
        </button>
      </div>
      <div class="dialog-body stack">{children}</div>
    </dialog>
  );
}
