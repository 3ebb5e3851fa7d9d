// Settles several entries of the review queue at once, each as it was when it was selected.

import { describeSize } from "../../core/verdict/change-size.ts";
import type { QueueRow } from "../../ledger/board/review-queue.ts";
import { plural, someOf } from "../../util/text/text.ts";
import { callOf } from "../data/data-api.ts";
import { toast } from "../data/toast.ts";
import { perform, useAction } from "../data/use-action.ts";
import { Badge, QUEUE_APPEARANCES } from "../ui/badges.tsx";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { Form, Submit } from "../ui/form.tsx";
import { dismissal, Findings } from "./queue-row.tsx";

async function approveAll(rows: readonly QueueRow[]): Promise<void> {
  const if_keys = Object.fromEntries(rows.map(({ id, review_key }) => [id, review_key]));
  const { items, refused } = await perform(callOf("approve_handoffs", { tasks: Object.keys(if_keys), if_keys }));
  const approved = items.length > 0 ? `Approved ${someOf(items.map(({ id }) => id))}.` : "None is approved.";
  toast(
    approved,
    refused.map(({ reason }) => reason),
  );
}

async function dismissAll(rows: readonly QueueRow[]): Promise<void> {
  const [dismissed, refusals]: [string[], string[]] = [[], []];
  for (const row of rows)
    await perform(dismissal(row)).then(
      () => dismissed.push(row.id),
      ({ message }: Error) => refusals.push(message),
    );
  toast(dismissed.length > 0 ? `Dismissed ${someOf(dismissed)}.` : "None is dismissed.", refusals);
}

interface SeveralProps {
  verb: "Approve" | "Dismiss";
  rows: readonly QueueRow[];
}

function SeveralDialog({ verb, rows }: SeveralProps) {
  const action = useAction();
  const submit = () => (verb === "Approve" ? approveAll : dismissAll)(rows).then(closeDialog);
  return (
    <Dialog title={`${verb} ${plural(rows.length, "handoff")}`}>
      <Form onSubmit={() => action.run(submit)}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do */}
        <ul class="decided stack" aria-label="What you decide on" tabIndex={0}>
          {rows.map((row) => (
            <li key={row.id} class="stack tight">
              <p class="row">
                <span class="id">{row.id}</span> <strong>{row.title}</strong> <Badge {...QUEUE_APPEARANCES[row.code]} />
                {row.size && <span class="muted">{describeSize(row.size)}</span>}
              </p>
              <Findings row={row} />
            </li>
          ))}
        </ul>
        <Submit action={action} label={verb} draft={{ discard() {} }} />
      </Form>
    </Dialog>
  );
}

export function SeveralButton({ verb, rows }: SeveralProps) {
  if (rows.length === 0) return null;
  return (
    <button
      type="button"
      class={verb === "Approve" ? "button accent" : "button"}
      data-key={verb === "Approve" ? "A" : "X"}
      onClick={() => openDialog(<SeveralDialog verb={verb} rows={rows} />)}
    >
      {verb} {rows.length}
    </button>
  );
}
