import type { ComponentChildren } from "preact";
import type { ApiCall } from "../data/data-api.ts";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import { closeDialog, Dialog } from "./dialog.tsx";
import { Form } from "./form.tsx";
import { RefusalNotice } from "./load-states.tsx";

interface ComposerProps {
  /** Identifies what it writes to, so that it has a draft of its own. */
  id: string;
  label: string;
  verb: string;
  callFor(text: string): ApiCall;
  success?: string;
  onSent?(): void;
  /** More controls to show beside its button. */
  children?: ComponentChildren;
}

/** A box to write in. Its text is cleared only once the ledger has it. */
export function Composer({ id, label, verb, callFor, success, onSent, children }: ComposerProps) {
  const draft = useDraft(`compose ${id}`, { text: "" });
  const action = useAction();
  async function send(): Promise<void> {
    await perform(callFor(draft.values.text), success);
    draft.discard();
    onSent?.();
  }
  return (
    <Form onSubmit={() => action.run(send)}>
      <div class="composer">
        <textarea required aria-label={label} placeholder={label} readOnly={action.isBusy} {...draft.bind("text")} />
        <div class="row end">
          {children}
          <button type="submit" class="button" aria-busy={action.isBusy}>
            {verb}
          </button>
        </div>
      </div>
      <RefusalNotice refusal={action.refusal} />
    </Form>
  );
}

/** A composer in a dialog, below the text that it answers. */
export function ComposeDialog({ title, children, ...composer }: ComposerProps & { title: string }) {
  return (
    <Dialog title={title}>
      {children}
      <Composer {...composer} onSent={closeDialog} />
    </Dialog>
  );
}
