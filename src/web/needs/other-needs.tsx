// What else can wait for a person: an assignment, a dispute, a source that moved, a definition that left force.

import type { FunctionComponent } from "preact";
import type { NoticeCode } from "../../core/errors/notices.ts";
import { LIMITS } from "../../core/input/limits.ts";
import type { Ask } from "../../ledger/board/needs.ts";
import { callOf } from "../data/data-api.ts";
import { FIXED, useQuery, useShown } from "../data/use-query.ts";
import { DialogButton, EndDispute, ReasonDialog, Replace, Retire } from "../entry/entry-actions.tsx";
import { MarkLine } from "../entry/standing.tsx";
import { pagePathOf } from "../navigation/navigation.ts";
import { PostBody } from "../talk/post.tsx";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { CallButton } from "../ui/form.tsx";
import { QueryResult } from "../ui/load-states.tsx";
import { Need } from "./need.tsx";

/** Closes the item that is shown, and nothing else that waits about the same thing. */
export function Dismiss({ id, at }: Pick<Ask, "id" | "at">) {
  return <CallButton call={callOf("acknowledge", { ids: [id], left_at: at })}>Dismiss</CallButton>;
}

function AssignmentNeed({ id, space, at, message, post }: Ask) {
  const decline = (
    <ReasonDialog
      verb="Decline"
      id={id}
      text={post.body}
      effect="It is then assigned to nobody, and whoever filed it is told."
      label="Why you decline it"
      success={`${id} is declined.`}
      callFor={(reason) => callOf("reject_task", { task: id, reason })}
    />
  );
  const actions = (
    <>
      <DialogButton dialog={decline}>Decline</DialogButton>
      <CallButton call={callOf("accept_task", { task: id })} isPrimary>
        Accept
      </CallButton>
    </>
  );
  return <Need {...{ id, space, at, actions }} title={message} />;
}

function DisputeNeed({ id, space, at, message }: Ask) {
  const { data: entry } = useShown<"note">({ id }, ({ ref }) => ref === id);
  const actions = entry && (
    <>
      <EndDispute entry={entry} />
      <Retire id={id} text={entry.path ?? entry.body} version={entry.version} />
      {entry.type === "note" && <Replace entry={entry} isPrimary />}
    </>
  );
  return (
    <Need
      {...{ id, space, at, actions }}
      title={entry ? `Your ${entry.type} is disputed` : message}
      version={`${entry?.version} ${entry?.disputes.at(-1)?.at}`}
      ownActions={<Dismiss id={id} at={at} />}
    >
      {entry && <PostBody isAsked post={entry.path ? { ...entry, body: entry.path } : entry} />}
      {entry?.disputes.map((mark) => (
        <MarkLine key={mark.by} verb="Disputed" mark={mark} />
      ))}
    </Need>
  );
}

/** Each button names its definition's version, so the task takes the one that is listed. */
function DefinitionChoice({ task }: { task: string }) {
  const query = useQuery("list_definitions", { limit: LIMITS.pageItems }, FIXED);
  const choice = (definition: string, label: string, success: string) => (
    <CallButton call={callOf("update_task", { task, definition })} success={success} onDone={closeDialog}>
      {label}
    </CallButton>
  );
  return (
    <Dialog title={`A definition for ${task}`}>
      <QueryResult query={query}>
        {({ items }) => (
          <ul class="panel rows compact">
            {items
              .filter(({ state }) => state === "in-force")
              .map(({ definition, name, terms }) => (
                <li key={definition} class="row">
                  <p class="beside-action">
                    <strong>{definition}</strong> <span class="muted">{terms?.purpose}</span>
                  </p>
                  {choice(definition, `Use ${name}`, `${task} is under ${definition}.`)}
                </li>
              ))}
            <li class="row">
              <p class="beside-action muted">Without one, no definition limits the tools of its agent.</p>
              {choice("none", "Use none", `${task} has no definition.`)}
            </li>
          </ul>
        )}
      </QueryResult>
    </Dialog>
  );
}

function OutOfForceNeed({ id, space, at, message, post }: Ask) {
  const actions = (
    <DialogButton dialog={<DefinitionChoice task={id} />} isPrimary>
      Choose a definition
    </DialogButton>
  );
  return (
    <Need {...{ id, space, at, actions }} title={message} ownActions={<Dismiss id={id} at={at} />}>
      <p class="muted">{post.body}</p>
    </Need>
  );
}

/** Only asks to be seen. Whatever is to be done about it is done on the task's page. */
function NoticeNeed({ id, space, at, message, task }: Ask) {
  const ownActions = (
    <>
      {task && task !== id && (
        <a class="button" href={pagePathOf(task)}>
          Open {task}
        </a>
      )}
      <Dismiss id={id} at={at} />
    </>
  );
  return <Need {...{ id, space, at, ownActions }} title={message} actions={null} />;
}

const ROWS: Partial<Record<NoticeCode, FunctionComponent<Ask>>> = {
  ASSIGNED: AssignmentNeed,
  DISPUTED: DisputeNeed,
  OUT_OF_FORCE: OutOfForceNeed,
};

export function OtherNeed(ask: Ask) {
  const Row = ROWS[ask.code] ?? NoticeNeed;
  return <Row {...ask} />;
}
