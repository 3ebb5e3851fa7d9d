// The page of one task, and the forms that change it.

import { useState } from "preact/hooks";
import { CLOSED_STATUSES, isHandedOff } from "../../core/task/task.ts";
import type { TaskStory } from "../../ledger/read/read-task.ts";
import { ChangeSection } from "../change/change.tsx";
import { callOf } from "../data/data-api.ts";
import { useMayWrite } from "../data/login.ts";
import { type ChangeFilter, useShown } from "../data/use-query.ts";
import { useTitle } from "../navigation/navigation.ts";
import { Badge, STATUS_APPEARANCES } from "../ui/badges.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { CallButton } from "../ui/form.tsx";
import { Icon } from "../ui/icon.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { LinkedText } from "../ui/ref-links.tsx";
import { DetailPage } from "../ui/ui.tsx";
import { WorkSections } from "../work/work.tsx";
import { Decision, useSeen } from "./decision.tsx";
import { Details } from "./details.tsx";
import { HandoffSection } from "./handoff.tsx";
import { Holdups } from "./holdups.tsx";
import { MoveMenu } from "./move-dialog.tsx";
import { Proof } from "./proof.tsx";
import { Story } from "./story.tsx";
import { EditTask } from "./task-form.tsx";

export function TaskPage({ id }: { id: string }) {
  const [full, setFull] = useState(false);
  // Changes to its sources, subtasks and dependencies affect it too, so only the runs of other tasks are ignored.
  const touches: ChangeFilter = ({ task, type }) => task === id || !["run_began", "ran", "judged"].includes(type);
  return (
    <DetailPage id={id} query={useShown<"task">({ id, full }, touches)}>
      {(task) => <Task task={task} touches={touches} onWholeStory={() => setFull(true)} />}
    </DetailPage>
  );
}

function Tools({ task }: { task: TaskStory }) {
  const { id, archived } = task;
  return (
    <div class="row">
      {CLOSED_STATUSES.includes(task.status) && (
        <CallButton call={callOf("archive_task", { task: id, undo: archived })}>
          {archived ? "Restore" : "Archive"}
        </CallButton>
      )}
      <button type="button" class="button" data-key="e" onClick={() => openDialog(<EditTask task={task} />)}>
        <Icon name="edit" /> Edit
      </button>
      {!archived && (
        <button type="button" class="button" data-key="m" onClick={() => openDialog(<MoveMenu task={task} />)}>
          <Icon name="move" /> Move
        </button>
      )}
    </div>
  );
}

function Task({ task, touches, onWholeStory }: { task: TaskStory; touches: ChangeFilter; onWholeStory(): void }) {
  const mayWrite = useMayWrite(task.space);
  const status = STATUS_APPEARANCES[task.status];
  const seen = useSeen(task);
  // A move from the menu must not decide on a handoff that came while the page was open.
  const asSeen = task.handoff?.id === seen.handoff ? task : { ...task, review_key: seen.review_key };
  const why = task.reason ?? task.not_admitted_because;
  useTitle(`${task.id} ${task.title}`);
  return (
    <div class="page task-page">
      <div class="task-head">
        <div class="row spread">
          <p class="row">
            <span class="id">{task.id}</span>
            <Badge {...status} />
            {task.archived && <span class="tag">Archived</span>}
          </p>
          {mayWrite && <Tools task={asSeen} />}
        </div>
        <h1>{task.title}</h1>
      </div>
      <div class="task-body">
        <Decision task={task} seen={seen} />
        {why && (
          <div class={`callout tone-${status.tone}`}>
            <Icon name={status.icon} />
            <p class="verbatim">
              <strong>{status.word}:</strong> <LinkedText text={why} />
            </p>
          </div>
        )}
        <Holdups task={task} />
        {task.description && <MarkdownView text={task.description} />}
        <Proof task={task} />
        {task.handoff && <HandoffSection handoff={task.handoff} isCurrent={isHandedOff(task.status)} />}
        {task.handoff && <ChangeSection key={task.handoff.id} task={task} handoff={task.handoff} mayWrite={mayWrite} />}
        {!task.brief_withheld && <WorkSections task={task.id} touches={touches} mayWrite={mayWrite} />}
        <Story task={task} mayWrite={mayWrite} onAll={onWholeStory} />
      </div>
      <Details task={task} />
    </div>
  );
}
