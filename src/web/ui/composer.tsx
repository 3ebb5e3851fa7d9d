import type { ComponentChildren } from "preact";
import type { ApiCall } from "../data/data-api.ts";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import { MentionField } from "../readers/mention-field.tsx";
import { type Place, ReadersLine, useReaders } from "../readers/readers.tsx";
import { closeDialog, Dialog } from "./dialog.tsx";
import { Form } from "./form.tsx";
import { RefusalNotice } from "./load-states.tsx";

interface ComposerProps {
  /** Identifies what it writes to, so that it has a draft of its own. */
  id: string;
  /** Decides who reads it. Without one, `id` is taken for the task, note or message that it writes on. */
  place?: Place;
  label: string;
  verb: string;
  /** The text that it starts with. */
  initial?: string;
  /** Set where an `@name` in the text is no mention. */
  isPlain?: boolean;
  callFor(text: string): ApiCall;
  success?: string;
  onSent?(reply: object): void;
  /** More controls to show beside its button. */
  children?: ComponentChildren;
}

/** A box to write in. Its text is cleared only once the ledger has it. */
export function Composer(props: ComposerProps) {
  const { id, place = { id }, label, verb, initial = "", callFor, success, onSent, children } = props;
  const draft = useDraft(`compose ${id}`, { text: initial });
  const readers = useReaders(place);
  const action = useAction();
  async function send(): Promise<void> {
    const reply = await perform(callFor(draft.values.text), success);
    draft.discard();
    onSent?.(reply);
  }
  return (
    <Form onSubmit={() => action.run(send)}>
      <div class="composer">
        <MentionField
          label={label}
          readers={props.isPlain ? undefined : readers}
          value={draft.values.text}
          isReadOnly={action.isBusy}
          onChange={(text) => draft.set({ text })}
        />
        <div class="row end">
          <ReadersLine readers={readers} />
          {children}
          <button type="submit" class="button" aria-busy={action.isBusy} aria-disabled={action.isBusy}>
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
  function onSent(reply: object): void {
    closeDialog();
    composer.onSent?.(reply);
  }
  return (
    <Dialog title={title}>
      {children}
      <Composer {...composer} onSent={onSent} />
    </Dialog>
  );
}
