// A reviewer's controls on a task's page: the way through the queue, and what settles this task.

import { useState } from "preact/hooks";
import { isHandedOff } from "../../core/task/task.ts";
import type { QueuePlace } from "../../ledger/board/review-queue.ts";
import type { TaskStory } from "../../ledger/read/read-task.ts";
import { RemarkList, useRemarks } from "../change/remarks.tsx";
import { callOf } from "../data/data-api.ts";
import { useMayWrite } from "../data/login.ts";
import { useQuery } from "../data/use-query.ts";
import { navigate, pagePathOf } from "../navigation/navigation.ts";
import { Badge, QUEUE_APPEARANCES } from "../ui/badges.tsx";
import { CallButton } from "../ui/form.tsx";
import { useSteady } from "../ui/steady.ts";
import { MoveButton } from "./move-dialog.tsx";
import { approval, rejection, reopening } from "./status-moves.ts";

const UNRANKED = ["run_began", "ran", "noted", "wrote", "worked"];

function Step({ to, shortcut, children }: { to: string | null; shortcut: string; children: string }) {
  return to === null ? null : (
    <a class="button quiet" href={pagePathOf(to)} data-key={shortcut} aria-keyshortcuts={shortcut}>
      {children}
    </a>
  );
}

function Place({ reasons, place, total, previous, next }: QueuePlace) {
  return (
    <nav class="row grow" aria-label="Review queue">
      {reasons.map((code) => (
        <Badge key={code} {...QUEUE_APPEARANCES[code]} />
      ))}
      {total > 0 && <a href="/">{place === null ? `${total} to review` : `${place} of ${total}`}</a>}
      <Step to={previous} shortcut="p">
        Previous
      </Step>
      <Step to={next} shortcut="n">
        Next
      </Step>
    </nav>
  );
}

function Landing({ task }: { task: TaskStory }) {
  const { id, status, verdict, handoff, landings, review_key } = task;
  if (status !== "done" || verdict !== "verified" || landings.length > 0 || !handoff?.code?.changes_total) return null;
  if (handoff.landing_asked_by !== null)
    return (
      <span class="muted">
        {handoff.landing_asked_by} asked for it to land. {handoff.by} is told, and <code>vouch land --watch</code> in a
        checkout does it at once.
      </span>
    );
  return (
    <CallButton call={callOf("request_landing", { task: id, if_key: review_key ?? undefined })} shortcut="L">
      Ask to land
    </CallButton>
  );
}

function Settle({ task, queue }: { task: TaskStory; queue: QueuePlace }) {
  const { id, status, regressed, review_key } = task;
  const hasHandoff = isHandedOff(status);
  const isUp = queue.reasons.length > 0 || task.verdict === "needs-review";
  const isApprovable = hasHandoff
    ? queue.is_approvable && (isUp || !task.handoff?.review)
    : isUp && review_key && task.holder && !task.landing_refusal;
  // Whoever settles an entry of the queue goes on to the next.
  const goOn = () => queue.place !== null && navigate((queue.next && pagePathOf(queue.next)) ?? "/");
  return (
    <>
      <Landing task={task} />
      {queue.is_dismissable && (
        <CallButton
          call={callOf("acknowledge", { ids: [id], if_key: review_key ?? undefined })}
          success={`${id} is dismissed.`}
          shortcut="x"
          onDone={goOn}
        >
          Dismiss
        </CallButton>
      )}
      {hasHandoff && (
        <MoveButton
          task={task}
          move={(regressed ? reopening : rejection)(id)}
          isPrimary={isUp && !isApprovable}
          shortcut="r"
          onMoved={goOn}
        />
      )}
      {isApprovable && <MoveButton task={task} move={approval(id)} isPrimary={isUp} shortcut="a" onMoved={goOn} />}
    </>
  );
}

/** The page follows the ledger, so it remembers what its reader has been shown. */
export interface Seen {
  handoff: number | undefined;
  review_key: string | null;
  /** Takes what the page has now as seen. */
  renew(): void;
}

export function useSeen({ handoff, review_key }: TaskStory): Seen {
  const now = { handoff: handoff?.id, review_key };
  const [first, setFirst] = useState(now);
  if (first.review_key === null && review_key !== null) setFirst(now);
  return { ...(first.review_key === null ? now : first), renew: () => setFirst(now) };
}

function Changed({ task, seen }: { task: TaskStory; seen: Seen }) {
  const isNew = task.handoff?.id !== seen.handoff;
  const { drafts } = useRemarks(task.id, isNew ? seen.handoff : undefined);
  function readAgain(): void {
    seen.renew();
    document.querySelector("main")?.focus();
    document.querySelector("main")?.scrollTo(0, 0);
  }
  return (
    <div class="callout tone-warn changed" role="alert">
      <div class="grow stack tight">
        <p>
          <strong>{isNew ? "It has been handed off again" : "What it puts up for review has changed"}</strong> since you
          opened it.
          {drafts.length > 0 && " Your remarks on the earlier handoff were not sent:"}
        </p>
        <RemarkList remarks={drafts} />
      </div>
      <button type="button" class="button" onClick={readAgain}>
        Read it again
      </button>
    </div>
  );
}

function Bar({ task, queue, seen }: { task: TaskStory; queue: QueuePlace; seen: Seen }) {
  const mayWrite = useMayWrite(task.space) && !task.archived;
  // A change that leaves nothing to decide, such as the reader's own approval, needs no second look.
  const isOpen = queue.reasons.length > 0 || task.verdict === "needs-review" || task.handoff?.id !== seen.handoff;
  const hasChanged = task.review_key !== seen.review_key && isOpen;
  return (
    <section class="decision-bar" aria-label="Decision" ref={useSteady()}>
      <Place {...queue} />
      <div class="row end" data-decides={`${task.id} ${task.review_key} ${hasChanged}`}>
        {mayWrite && !hasChanged && <Settle task={task} queue={queue} />}
      </div>
      {hasChanged && <Changed task={task} seen={seen} />}
    </section>
  );
}

function Decidable({ task, seen }: { task: TaskStory; seen: Seen }) {
  const input = { task: task.id, seen_key: seen.review_key ?? undefined };
  const { data } = useQuery("queue_place", input, ({ type }) => !UNRANKED.includes(type));
  return data ? <Bar task={task} queue={data} seen={seen} /> : <div class="decision-bar" />;
}

export function Decision({ task, seen }: { task: TaskStory; seen: Seen }) {
  return task.review_key === null ? null : <Decidable task={task} seen={seen} />;
}
