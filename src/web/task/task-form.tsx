import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { DEFAULT_PRIORITY, PRIORITY_NAMES } from "../../core/task/task.ts";
import type { TaskView } from "../../ledger/task-views/task-view.ts";
import { callOf } from "../data/data-api.ts";
import { perform, useAction } from "../data/use-action.ts";
import { type FormDraft, useDraft } from "../data/use-draft.ts";
import { FIXED, useQuery } from "../data/use-query.ts";
import { navigate } from "../navigation/navigation.ts";
import { useSpaces } from "../navigation/space-switcher.tsx";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Field, Form, listIn, Submit } from "../ui/form.tsx";

const BLANK = {
  title: "",
  description: "",
  priority: String(DEFAULT_PRIORITY),
  assignee: "",
  labels: "",
  after: "",
  parent: "",
  checks: "",
  criteria: "",
};

type Fields = typeof BLANK;

const LISTS = { labels: /,/, after: /[\s,]/, checks: /[\s,]/, criteria: /\n/ };

const listOf = (fields: Fields, name: keyof typeof LISTS) => listIn(fields[name], LISTS[name]);

const unlessEmpty = <Value extends { length: number }>(value: Value) => (value.length > 0 ? value : undefined);

function TaskFields({ draft: { bind }, space, isNew }: { draft: FormDraft<Fields>; space: string; isNew?: true }) {
  const owners = useQuery("board_facets", { space }, FIXED).data?.owners ?? [];
  return (
    <>
      <Field label="Title">
        <input required maxLength={LIMITS.titleLength} {...bind("title")} />
      </Field>
      <Field label="Description" help="Markdown">
        <textarea class="tall" {...bind("description")} />
      </Field>
      <Field label="Criteria" help="one to a line, for a reviewer to settle">
        <textarea {...bind("criteria")} />
      </Field>
      <div class="field-grid">
        <Field label="Priority">
          <select {...bind("priority")}>
            {PRIORITY_NAMES.map((name, priority) => (
              <option key={name} value={String(priority)}>
                P{priority}, {name}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Assignee">
          <input list="owners" placeholder="Anyone" {...bind("assignee")} />
        </Field>
        <Field label="Labels">
          <input placeholder="pricing, api" {...bind("labels")} />
        </Field>
        <Field label="Comes after">
          <input placeholder="T-1, T-2" {...bind("after")} />
        </Field>
        <Field label="Subtask of">
          <input placeholder="None" {...bind("parent")} />
        </Field>
        <Field label="Checks">
          <input placeholder={isNew ? "All of the project's" : "None"} {...bind("checks")} />
        </Field>
      </div>
      <datalist id="owners">
        {owners.map((owner) => (
          <option key={owner} value={owner} />
        ))}
      </datalist>
    </>
  );
}

export function NewTask() {
  const { all, current } = useSpaces();
  const draft = useDraft("new task", BLANK);
  const [chosen, choose] = useState("");
  // A subtask goes into its parent's space.
  const isSubtask = draft.values.parent.trim() !== "";
  const space = chosen || current;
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
        labels: listOf(values, "labels"),
        after: listOf(values, "after"),
        criteria: listOf(values, "criteria"),
        checks: unlessEmpty(listOf(values, "checks")),
      }),
      "The task is filed.",
    );
    draft.discard();
    closeDialog();
    // On the board the new card appears by itself, so the person stays there and can file more.
    if (location.pathname !== "/board") navigate(`/tasks/${id}`);
  }

  return (
    <Dialog title="New task">
      <Form onSubmit={() => action.run(submit)}>
        <TaskFields draft={draft} space={space} isNew />
        {all.length > 1 && !isSubtask && (
          <Field label="In the space">
            <select value={space} onChange={({ currentTarget }) => choose(currentTarget.value)}>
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

const fieldsOf = (task: TaskView): Fields => ({
  title: task.title,
  description: task.description,
  priority: String(task.priority),
  assignee: task.assignee ?? "",
  labels: task.labels.join(", "),
  after: task.after.join(", "),
  parent: task.parent ?? "",
  checks: task.checks.join(", "),
  criteria: task.criteria.join("\n"),
});

/** Lists only what was changed in the form, so that someone else's concurrent changes stay. */
function changesBetween(before: Fields, after: Fields) {
  const changed = (name: keyof Fields, blank = "") =>
    after[name] === before[name] ? undefined : after[name].trim() || blank;
  const onlyIn = (one: Fields, other: Fields, name: keyof typeof LISTS) =>
    unlessEmpty(listOf(one, name).filter((item) => !listOf(other, name).includes(item)));
  return {
    title: changed("title"),
    description: changed("description"),
    priority: changed("priority"),
    assignee: changed("assignee", "open"),
    parent: changed("parent", "none"),
    labels: onlyIn(after, before, "labels"),
    after: onlyIn(after, before, "after"),
    checks: onlyIn(after, before, "checks"),
    criteria: onlyIn(after, before, "criteria"),
    drop_labels: onlyIn(before, after, "labels"),
    drop_after: onlyIn(before, after, "after"),
    drop_checks: onlyIn(before, after, "checks"),
    drop_criteria: onlyIn(before, after, "criteria"),
  };
}

export function EditTask({ task }: { task: TaskView }) {
  const before = fieldsOf(task);
  const draft = useDraft(`edit ${task.id}`, before);
  const action = useAction();

  async function submit(): Promise<void> {
    const edit = changesBetween(before, draft.values);
    if (Object.values(edit).some((value) => value !== undefined))
      await perform(callOf("update_task", { task: task.id, ...edit }), `${task.id} is saved.`);
    draft.discard();
    closeDialog();
  }

  return (
    <Dialog title={`Edit ${task.id}`}>
      <Form onSubmit={() => action.run(submit)}>
        <TaskFields draft={draft} space={task.space} />
        <Submit action={action} label="Save" draft={draft} />
      </Form>
    </Dialog>
  );
}
