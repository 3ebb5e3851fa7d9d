import { LIMITS } from "../../core/input/limits.ts";
import { callOf } from "../data/data-api.ts";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import { MentionField } from "../readers/mention-field.tsx";
import { ReadersLine, useReaders } from "../readers/readers.tsx";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Field, Form, listIn, Submit } from "../ui/form.tsx";

export function NewPoll({ space }: { space: string }) {
  const draft = useDraft(`new poll ${space}`, { question: "", options: "" });
  const readers = useReaders({ space });
  const action = useAction();
  async function submit(): Promise<void> {
    const { question, options } = draft.values;
    await perform(callOf("poll", { action: "create", space, question, options: listIn(options, /\n/) }));
    draft.discard();
    closeDialog();
  }
  return (
    <Dialog title="New poll">
      <Form onSubmit={() => action.run(submit)}>
        <div class="field">
          <span>Question</span>
          <MentionField
            label="Question"
            placeholder=""
            isOneLine
            maxLength={LIMITS.titleLength}
            readers={readers}
            value={draft.values.question}
            onChange={(question) => draft.set({ question })}
          />
        </div>
        <Field label="Options" help="one to a line">
          <textarea required class="tall" {...draft.bind("options")} />
        </Field>
        <ReadersLine readers={readers} />
        <Submit action={action} label="Ask" draft={draft} />
      </Form>
    </Dialog>
  );
}
