// Approves or rejects a handoff. The dialog shows what it decides on, and is bound to that however long it stays open.

import { describeCaution } from "../../core/verdict/caution.ts";
import { describeSize } from "../../core/verdict/change-size.ts";
import type { TaskStory } from "../../ledger/read/read-task.ts";
import { plural } from "../../util/text/text.ts";
import { changedSourceText } from "../../wording/task-warnings.ts";
import { DraftRemarks, useRemarks } from "../change/remarks.tsx";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import { FIXED, useShown } from "../data/use-query.ts";
import { Actor, capitalised } from "../ui/badges.tsx";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { Form, Submit } from "../ui/form.tsx";
import { Icon } from "../ui/icon.tsx";
import { Loading, RefusalNotice } from "../ui/load-states.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { Ago } from "../ui/time.tsx";
import { Values } from "../work/value-tree.tsx";
import { MoveWords } from "./move-words.tsx";
import { Forecast, useRehearsal } from "./rehearsal.tsx";
import { RequirementList } from "./requirements.tsx";
import type { Movable, StatusMove } from "./status-moves.ts";

interface CautionListProps extends Pick<TaskStory, "cautions" | "changed_sources"> {
  others?: string[];
}

/** Lists the reasons to look at a handoff that are no requirement, such as cautions and sources that have changed. */
export function CautionList({ cautions, changed_sources, others = [] }: CautionListProps) {
  const texts = [...others, ...changed_sources.map(changedSourceText), ...cautions.map(describeCaution)];
  if (texts.length === 0) return null;
  return (
    <ul class="caution-list">
      {texts.map((text) => (
        <li key={text}>
          <Icon name="unverified" class="tone-warn" /> <span>{text}</span>
        </li>
      ))}
    </ul>
  );
}

function Subject({ handoff, judged, requirements, cautions, changed_sources, stale_findings, values }: TaskStory) {
  const current = judged.from === "handoff" ? handoff : null;
  const { changes_total: files = 0, added = null, removed = null } = current?.code ?? {};
  const open = requirements.filter(({ state }) => state !== "passed");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which the keyboard must be able to do
    <section class="decided stack" aria-label="What you decide on" tabIndex={0}>
      {current && (
        <>
          <p class="byline">
            <Actor name={current.by} /> <Ago at={current.at} />
            {current.code && <span>{describeSize({ files, added, removed })}</span>}
          </p>
          <MarkdownView text={current.what} />
        </>
      )}
      {current?.waiver && (
        <p>
          <strong>Proof waived by {current.waiver.by}:</strong> {current.waiver.reason}
        </p>
      )}
      {open.length > 0 && <RequirementList requirements={open} isBrief />}
      {values.length > 0 && <Values rows={values} findings={[]} />}
      <CautionList {...{ cautions, changed_sources }} others={stale_findings.map(capitalised)} />
    </section>
  );
}

interface DecisionProps {
  task: Movable;
  move: StatusMove;
  onMoved?: (() => void) | undefined;
}

export function DecisionDialog({ task, move, onMoved }: DecisionProps) {
  const { data: shown, refusal: unread } = useShown<"task">({ id: task.id }, FIXED);
  // What the page showed counts before what the dialog has read, which may already be newer.
  const if_key = task.review_key ?? shown?.review_key ?? undefined;
  const draft = useDraft(`${move.verb} ${task.id}`, { words: "" });
  const { refusal, data } = useRehearsal(task.id, move, { if_key });
  const remarks = useRemarks(task.id, shown?.judged.from === "handoff" ? shown.handoff?.id : undefined);
  const sent = move.sendsRemarks && remarks.input.length > 0 ? remarks.input : undefined;
  const needsWords = move.words?.isRequired && !sent;
  const action = useAction();
  const isBarred = !shown || (refusal ? !refusal.isTransient : !data);

  async function submit(): Promise<void> {
    await perform(
      move.callFor(draft.values.words.trim() || undefined, { if_key, remarks: sent }),
      `${task.id} ${move.outcome}.`,
    );
    draft.discard();
    if (sent) remarks.discard();
    closeDialog();
    onMoved?.();
  }

  return (
    <Dialog title={`${move.verb}: ${task.id}`}>
      <p class="muted">{task.title}</p>
      <Form onSubmit={() => isBarred || action.run(submit)}>
        {shown ? <Subject {...shown} /> : !unread && <Loading />}
        {data && <Forecast moved={data} move={move} />}
        <RefusalNotice refusal={unread ?? refusal} />
        {sent && <DraftRemarks remarks={remarks} />}
        {!sent && remarks.drafts.length > 0 && (
          <p class="tone-warn">
            An approval does not send your {plural(remarks.drafts.length, "remark")} on its lines.
          </p>
        )}
        <MoveWords task={task.id} move={move} isRequired={Boolean(needsWords)} draft={draft} />
        <Submit action={action} label={move.verb} draft={draft} isBarred={isBarred} />
      </Form>
    </Dialog>
  );
}
