import { useState } from "preact/hooks";
import type { TaskView } from "../../ledger/task-views/task-view.ts";
import { asRefusal, callOf, readOperation } from "../data/data-api.ts";
import { toast } from "../data/toast.ts";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import type { ShownAs } from "../data/use-query.ts";
import { navigate } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { Clash } from "../task-form/clash.tsx";
import {
  BLANK,
  changesTo,
  clashesOf,
  type Edits,
  type FieldName,
  fieldsOf,
  itemsOf,
  saysNone,
  textOf,
  unlessEmpty,
  withTyped,
} from "../task-form/edits.ts";
import { TaskFields } from "../task-form/task-form-fields.tsx";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Field, Form, Submit } from "../ui/form.tsx";

export function NewTask() {
  const { all, current } = useSpaces();
  const draft = useDraft("new task", { ...BLANK, space: "" });
  // A subtask goes into its parent's space.
  const isSubtask = draft.values.parent.trim() !== "";
  // A draft stays with the space that it was begun in, since other people read the next one.
  const space = all.some(({ space }) => space === draft.values.space) ? draft.values.space : current;
  const bind = (name: FieldName) => ({
    value: draft.values[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      draft.set({ [name]: currentTarget.value, space }),
  });
  const action = useAction();

  async function submit(): Promise<void> {
    const { values } = draft;
    const { id } = await perform(
      callOf("create_task", {
        space: isSubtask ? undefined : space,
        title: values.title,
        description: values.description,
        priority: Number(values.priority),
        assignee: unlessEmpty(values.assignee.trim()),
        parent: unlessEmpty(values.parent.trim()),
        labels: itemsOf("labels", values.labels),
        after: itemsOf("after", values.after),
        criteria: itemsOf("criteria", values.criteria),
        checks: saysNone(values.checks) ? [] : unlessEmpty(itemsOf("checks", values.checks)),
      }),
    );
    toast(`${id} is filed.`, []);
    draft.discard();
    closeDialog();
    // On the board the new card appears by itself, so the person stays there and can file more.
    if (location.pathname !== "/board") navigate(`/tasks/${id}`);
  }

  return (
    <Dialog title="New task">
      <Form onSubmit={() => action.run(submit)}>
        <TaskFields bind={bind} space={space} takesProjectChecks />
        {all.length > 1 && !isSubtask && (
          <Field label="In the space">
            <select value={space} onChange={({ currentTarget }) => draft.set({ space: currentTarget.value })}>
              {all.map(({ space }) => (
                <option key={space}>{space}</option>
              ))}
            </select>
          </Field>
        )}
        <Submit action={action} label="File the task" draft={draft} />
      </Form>
    </Dialog>
  );
}

/** A save is repeated this often where the task changes between its read and its write. */
const ATTEMPTS = 3;

export function EditTask({ task }: { task: TaskView }) {
  // It changes only when a save meets a clash, so that no field changes under the person's hands.
  const [opened, setOpened] = useState(() => fieldsOf(task));
  const draft = useDraft(`edit ${task.id}`, { edits: "{}" });
  const edits: Edits = JSON.parse(draft.values.edits);
  const setEdits = (next: Edits) => draft.set({ edits: JSON.stringify(next) });
  const action = useAction();

  const bind = (name: FieldName) => ({
    value: textOf(name, edits, opened),
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      setEdits(withTyped(edits, opened, name, currentTarget.value)),
  });

  async function save(attempt = 1): Promise<void> {
    const present = (await readOperation("read", { id: task.id })) as ShownAs<"task">;
    if (clashesOf(edits, fieldsOf(present)).length > 0) {
      setOpened(fieldsOf(present));
      requestAnimationFrame(() => document.querySelector<HTMLElement>(".clash")?.focus());
      return;
    }
    const changes = changesTo(present, edits);
    const call = callOf("update_task", { task: task.id, ...changes, if_updated_at: present.updated_at });
    try {
      if (Object.values(changes).some((value) => value !== undefined)) await perform(call, `${task.id} is saved.`);
    } catch (error) {
      if (asRefusal(error).code === "conflict" && attempt < ATTEMPTS) return save(attempt + 1);
      throw error;
    }
    draft.discard();
    closeDialog();
  }

  return (
    <Dialog title={`Edit ${task.id}`}>
      <Form onSubmit={() => action.run(save)}>
        <TaskFields bind={bind} space={task.space} takesProjectChecks={!task.checks_known} />
        {clashesOf(edits, opened).map((name) => (
          <Clash
            key={name}
            name={name}
            theirs={opened[name]}
            onChoose={(to = bind(name).value) => setEdits({ ...edits, [name]: { from: opened[name], to } })}
          />
        ))}
        <Submit action={action} label="Save" draft={draft} />
      </Form>
    </Dialog>
  );
}
