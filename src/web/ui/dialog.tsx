import { type ComponentChildren, cloneElement, type VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { store, useStore } from "../data/observable.ts";
import { holdFocus } from "./focus.ts";
import { Icon } from "./icon.tsx";

// The one open dialog lives outside the page, so a live update that moves or removes its opener leaves it be.
const current = store<VNode | null>(null);

let opened = 0;

/** Its key keeps it from taking over the state of the one before. */
export const openDialog = (dialog: VNode): void => current.set(cloneElement(dialog, { key: ++opened }));

export const closeDialog = (): void => current.set(null);

export function DialogOutlet() {
  useLayoutEffect(() => closeDialog, []);
  return useStore(current);
}

export function Dialog({ title, children }: { title: string; children: ComponentChildren }) {
  const element = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    const restoreFocus = holdFocus();
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>(".dialog-body :is(input, textarea, button)")?.focus();
    // To close it, and not only remove it, gives the focus back to its opener.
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
