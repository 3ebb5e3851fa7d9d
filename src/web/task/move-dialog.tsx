import { useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import { asRefusal, type Refusal } from "../data/data-api.ts";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import { STATUS_APPEARANCES, StatusIcon } from "../ui/badges.tsx";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { Field, Form, Submit } from "../ui/form.tsx";
import { Loading, RefusalNotice } from "../ui/load-states.tsx";
import { withLocalTimes } from "../ui/time.tsx";
import { DecisionDialog } from "./decision-dialog.tsx";
import { MoveWords } from "./move-words.tsx";
import { Forecast, PLACEHOLDER_TEXT, useRehearsal } from "./rehearsal.tsx";
import { type Movable, movesOf, type StatusMove, seenAt } from "./status-moves.ts";

/** Makes an instant move at once, and opens a dialog for any other. */
export async function beginMove(task: Movable, move: StatusMove, onMoved?: () => void): Promise<void> {
  if (move.isDecision) return openDialog(<DecisionDialog task={task} move={move} onMoved={onMoved} />);
  if (!move.isInstant) return openDialog(<MoveDialog task={task} move={move} />);
  closeDialog();
  try {
    await perform(move.callFor(undefined, { if_updated_at: seenAt(task) }), `${task.id} ${move.outcome}.`);
  } catch (error) {
    openDialog(<MoveDialog task={task} move={move} objection={asRefusal(error)} />);
  }
}

/** The way to move a task without dragging it. */
export function MoveMenu({ task }: { task: Movable }) {
  return (
    <Dialog title={`Move ${task.id}`}>
      <p class="muted">{task.title}</p>
      <div class="menu">
        {movesOf(task).map((move) => (
          <button type="button" key={move.verb} onClick={() => beginMove(task, move)}>
            <StatusIcon {...STATUS_APPEARANCES[move.to]} />
            <span class="grow">{STATUS_APPEARANCES[move.to].word}</span>
            <span class="muted">{move.verb}</span>
          </button>
        ))}
      </div>
    </Dialog>
  );
}

/** The refusals of a handoff that a person can override with a waiver. */
const WAIVABLE = ["proof_required", "not_holder", "held_by_another", "not_in_force", "too_soon"];

const WAIVER_HINT =
  "Have it handed off from its checkout, where its checks can run. Or waive the proof, with a reason.";

function MoveDialog({ task, move, objection }: { task: Movable; move: StatusMove; objection?: Refusal }) {
  const draft = useDraft(`${move.verb} ${task.id}`, { words: "", waiver: "" });
  const [isWaived, setWaived] = useState(false);
  const if_updated_at = seenAt(task);
  const { refusal, data } = useRehearsal(task.id, move, {
    waiver: isWaived ? PLACEHOLDER_TEXT : undefined,
    if_updated_at,
  });
  const action = useAction();
  const isWaivable = move.isHandoff && WAIVABLE.includes(refusal?.code ?? "");
  const isBarred = refusal ? !refusal.isTransient : !data;

  async function submit(): Promise<void> {
    const { words, waiver } = draft.values;
    await perform(
      move.callFor(words.trim() || undefined, { waiver: isWaived ? waiver : undefined, if_updated_at }),
      `${task.id} ${move.outcome}.`,
    );
    draft.discard();
    closeDialog();
  }

  return (
    <Dialog title={`${move.verb}: ${task.id}`}>
      <p class="muted">{task.title}</p>
      <Form onSubmit={() => isBarred || action.run(submit)}>
        {objection && objection.code !== "invalid_input" && data && (
          <p class="callout tone-warn">{withLocalTimes(objection.message)} With a reason, you can go ahead.</p>
        )}
        {data ? <Forecast moved={data} move={move} /> : !refusal && <Loading />}
        <RefusalNotice refusal={refusal} hint={isWaivable ? WAIVER_HINT : undefined} />
        <MoveWords task={task.id} move={move} isRequired={move.words?.isRequired ?? false} draft={draft} />
        {(isWaived || isWaivable) && (
          <label class="row">
            <input type="checkbox" checked={isWaived} onChange={() => setWaived(!isWaived)} />
            Waive the proof
          </label>
        )}
        {isWaived && (
          <Field label="Why it needs none" help="stays visible on the task">
            <input required maxLength={LIMITS.lineLength} {...draft.bind("waiver")} />
          </Field>
        )}
        <Submit action={action} label={move.verb} draft={draft} isBarred={isBarred} />
      </Form>
    </Dialog>
  );
}

interface MoveButtonProps {
  task: Movable;
  move: StatusMove;
  isPrimary?: boolean;
  /** The key that presses it. */
  shortcut?: string;
  onMoved?(): void;
}

export function MoveButton({ task, move, isPrimary, shortcut, onMoved }: MoveButtonProps) {
  return (
    <button
      type="button"
      class={isPrimary ? "button accent" : "button"}
      data-key={shortcut}
      aria-haspopup={move.isInstant ? undefined : "dialog"}
      aria-keyshortcuts={shortcut}
      onClick={() => beginMove(task, move, onMoved)}
    >
      {move.verb}
    </button>
  );
}
