import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LIMITS } from "../../core/input/limits.ts";
import type { TaskView } from "../../ledger/task-views/task-view.ts";
import { asRefusal, type Refusal, rehearse } from "../data/data-api.ts";
import { changes } from "../data/live.ts";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import type { Query } from "../data/use-query.ts";
import { Badge, STATUS_APPEARANCES, StatusIcon, VERDICT_APPEARANCES } from "../ui/badges.tsx";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { Field, Form, Submit } from "../ui/form.tsx";
import { Loading, RefusalNotice } from "../ui/load-states.tsx";
import { withLocalTimes } from "../ui/time.tsx";
import { RequirementList } from "./requirements.tsx";
import { type Movable, movesOf, type StatusMove } from "./status-moves.ts";

/** Makes an instant move at once, and opens a dialog for any other. */
export async function beginMove(task: Movable, move: StatusMove): Promise<void> {
  if (!move.isInstant) return openDialog(<MoveDialog task={task} move={move} />);
  closeDialog();
  try {
    await perform(move.callFor(undefined), `${task.id} ${move.outcome}.`);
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

/** A rehearsal sends this in place of text that has not been typed yet. */
const PLACEHOLDER_TEXT = "…";

/** Rehearses the move, and again whenever the task or a setting changes. */
function useRehearsal(
  task: string,
  move: StatusMove,
  isWaived: boolean,
): Query<TaskView> & { reviewKey: string | undefined } {
  const reviewKey = useRef<string | undefined>(undefined);
  const [forecast, setForecast] = useState<Query<TaskView>>({ data: undefined, refusal: undefined });
  useLayoutEffect(() => {
    let latest = 0;
    async function ask(): Promise<void> {
      const asked = ++latest;
      const call = move.callFor(PLACEHOLDER_TEXT, {
        waiver: isWaived ? PLACEHOLDER_TEXT : undefined,
        reviewKey: reviewKey.current,
      });
      const answer = await rehearse(call).then(
        (data) => {
          if ("review_key" in data) reviewKey.current ??= data.review_key;
          return { data, refusal: undefined };
        },
        (error) => ({ data: undefined, refusal: asRefusal(error) }),
      );
      if (asked === latest) setForecast(answer);
    }
    void ask();
    const stop = changes.listen((change) => {
      if (change === "anything" || change.task === task || change.type === "configured") void ask();
    });
    return () => {
      latest++;
      stop();
    };
  }, [task, move, isWaived]);
  return { ...forecast, reviewKey: reviewKey.current };
}

function Forecast({ moved, move }: { moved: TaskView; move: StatusMove }) {
  const requirements = move.isHandoff ? (moved.handoff?.requirements ?? []) : [];
  const unjudged = requirements.some(({ state }) => state === "unavailable");
  return (
    <div class="forecast stack" aria-live="polite">
      <p class="row">
        It will be <Badge {...STATUS_APPEARANCES[moved.status]} />
        {move.to === "done" && (
          <>
            with the verdict <Badge {...VERDICT_APPEARANCES[moved.verdict]} />
          </>
        )}
      </p>
      {requirements.length > 0 && <RequirementList requirements={requirements} isBrief />}
      {unjudged && (
        <p class="muted">
          The board has no checkout to compare a run with. For runs to count, hand it off from its checkout with{" "}
          <code>vouch done</code>.
        </p>
      )}
    </div>
  );
}

/** The refusals of a handoff that a person can override with a waiver. */
const WAIVABLE = ["proof_required", "not_holder", "held_by_another", "not_in_force", "too_soon"];

const WAIVER_HINT =
  "Have it handed off from its checkout, where its checks can run. Or waive the proof, with a reason.";

function MoveDialog({ task, move, objection }: { task: Movable; move: StatusMove; objection?: Refusal }) {
  const draft = useDraft(`${move.verb} ${task.id}`, { words: "", waiver: "" });
  const [isWaived, setWaived] = useState(false);
  const { refusal, data, reviewKey } = useRehearsal(task.id, move, isWaived);
  const action = useAction();
  const isWaivable = move.isHandoff && WAIVABLE.includes(refusal?.code ?? "");
  const isBarred = refusal ? !refusal.isTransient : !data;

  async function submit(): Promise<void> {
    const { words, waiver } = draft.values;
    await perform(
      move.callFor(words.trim() || undefined, { waiver: isWaived ? waiver : undefined, reviewKey }),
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
        {move.words && (
          <Field label={move.words.label} help={move.words.isRequired ? undefined : "optional"}>
            <textarea required={move.words.isRequired} {...draft.bind("words")} />
          </Field>
        )}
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

export function MoveButton({ task, move, isPrimary }: { task: Movable; move: StatusMove; isPrimary?: boolean }) {
  return (
    <button type="button" class={isPrimary ? "button accent" : "button"} onClick={() => beginMove(task, move)}>
      {move.verb}
    </button>
  );
}
