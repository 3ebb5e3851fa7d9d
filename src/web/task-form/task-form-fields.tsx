// The fields of the forms that file and edit a task, and how edits merge with others' changes.

import { LIMITS } from "../../core/input/limits.ts";
import { PRIORITY_NAMES } from "../../core/task/task.ts";
import type { FormDraft } from "../data/use-draft.ts";
import { FIXED, useQuery } from "../data/use-query.ts";
import { Field } from "../ui/form.tsx";
import type { Fields } from "./edits.ts";

interface TaskFieldsProps {
  bind: FormDraft<Fields>["bind"];
  space: string;
  /** Whether an empty Checks field means the project's. */
  takesProjectChecks: boolean;
}

export function TaskFields({ bind, space, takesProjectChecks }: TaskFieldsProps) {
  const { owners = [], checks } = useQuery("board_facets", { space }, FIXED).data ?? {};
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
          <input placeholder={takesProjectChecks ? "All of the project's" : "None"} {...bind("checks")} />
        </Field>
      </div>
      <p class="muted form-note">
        {checks?.length === 0 && "The project declares no checks."}
        {checks && checks.length > 0 && `The project's checks: ${checks.join(", ")}.`}
        {checks === null && "The project's checks are not known until a task is started in a checkout."}
        {takesProjectChecks && checks?.length !== 0 && " For a task that needs no check, type none."}
      </p>
      <datalist id="owners">
        {owners.map((owner) => (
          <option key={owner} value={owner} />
        ))}
      </datalist>
    </>
  );
}
