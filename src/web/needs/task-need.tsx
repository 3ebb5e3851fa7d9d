import type { ComponentChildren } from "preact";
import type { TaskNeed } from "../../ledger/board/task-needs.ts";
import { callOf } from "../data/data-api.ts";
import { MoveButton } from "../task/move-dialog.tsx";
import { movesOf, simpleMove } from "../task/status-moves.ts";
import { Actor } from "../ui/badges.tsx";
import { ComposeDialog } from "../ui/composer.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { BriefMarkdown, MarkdownView } from "../ui/markdown-view.tsx";
import { Ago } from "../ui/time.tsx";
import { Need } from "./need.tsx";

function TaskRow({ need, children }: { need: TaskNeed; children: ComponentChildren }) {
  const { task, text, answers } = need;
  return (
    <Need
      id={task.id}
      title={task.title}
      space={task.space}
      at={task.updated_at}
      about={task.owner && <Actor name={task.owner} />}
      actions={children}
    >
      {text && <MarkdownView text={text} />}
      {answers.map(({ id, by, at, body }) => (
        <div key={id} class="answer stack tight">
          <p class="byline">
            <Actor name={by} /> answered <Ago at={at} />
          </p>
          <BriefMarkdown text={body} />
        </div>
      ))}
    </Need>
  );
}

export function BlockedNeed(need: TaskNeed) {
  const { task, text, answers } = need;
  const isAnswered = answers.length > 0;
  const answer = (
    <ComposeDialog
      title={`Answer on ${task.id}`}
      id={task.id}
      label="Write a note to its holder"
      verb="Add note"
      success={`Your note is on ${task.id}.`}
      callFor={(body) => callOf("add_task_note", { task: task.id, body })}
    >
      <MarkdownView text={text ?? ""} />
    </ComposeDialog>
  );
  return (
    <TaskRow need={need}>
      <MoveButton task={task} move={{ ...simpleMove(task.id, "todo"), verb: "Unblock" }} isPrimary={isAnswered} />
      <button
        type="button"
        aria-haspopup="dialog"
        class={isAnswered ? "button" : "button accent"}
        onClick={() => openDialog(answer)}
      >
        Answer
      </button>
    </TaskRow>
  );
}

export function TriageNeed(need: TaskNeed) {
  return (
    <TaskRow need={need}>
      {movesOf(need.task)
        .toReversed()
        .map((move) => (
          <MoveButton key={move.to} task={need.task} move={move} isPrimary={move.to === "todo"} />
        ))}
    </TaskRow>
  );
}
