import { describeStopped } from "../../core/task/stopped-tasks.ts";
import type { Ask } from "../../ledger/board/needs.ts";
import { acceptanceOf, termRows } from "../../wording/wording.ts";
import { callOf } from "../data/data-api.ts";
import { DialogButton, Retire, Verify } from "../entry/entry-actions.tsx";
import { ProposalButtons } from "../talk/choice.tsx";
import { PostBody, replyCall } from "../talk/post.tsx";
import { capitalised } from "../ui/badges.tsx";
import { ComposeDialog } from "../ui/composer.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { FactList, type FactRow } from "../ui/ui.tsx";
import { Need } from "./need.tsx";
import { Dismiss } from "./other-needs.tsx";

/** A mention in an approval or a rejection. It has no thread, so a note on the task answers it. */
function DecisionMention({ id, space, at, post, message }: Ask) {
  const reply = (
    <ComposeDialog
      title={`Reply on ${id}`}
      id={`answer ${id}`}
      place={{ id }}
      label="Write a reply"
      verb="Reply"
      success="Your reply is sent."
      callFor={(body) => callOf("add_task_note", { task: id, body })}
    >
      <p class="verbatim">{message}</p>
    </ComposeDialog>
  );
  const actions = (
    <DialogButton dialog={reply} isPrimary>
      Reply
    </DialogButton>
  );
  return (
    <Need {...{ id, space, at, actions }} title={post.body} ownActions={<Dismiss id={id} at={at} />}>
      <p class="verbatim">{message}</p>
    </Need>
  );
}

export const MentionNeed = (ask: Ask) =>
  ask.id === ask.task ? <DecisionMention {...ask} /> : <PostMention {...ask} />;

function PostMention({ id, space, at, post, code, version }: Ask) {
  const reply = (
    <ComposeDialog
      title={`Reply to ${post.by}`}
      id={`answer ${id}`}
      place={{ id }}
      label="Write a reply"
      verb="Reply"
      success="Your reply is sent."
      callFor={(text) => replyCall(post, text, true)}
    >
      <MarkdownView text={post.body} />
    </ComposeDialog>
  );
  const title = `${post.by} ${code === "MENTION" ? "asks you" : "wrote"}${post.task ? ` on ${post.task}` : ""}`;
  const isChoice = post.card !== null && "options" in post.card;
  const actions = !isChoice && (
    <DialogButton dialog={reply} isPrimary>
      Reply
    </DialogButton>
  );
  return (
    <Need {...{ id, space, at, title, version, actions }} ownActions={<Dismiss id={id} at={at} />}>
      <PostBody post={post} isAsked />
    </Need>
  );
}

export function DefinitionNeed({ id, space, at, post, version, definitions }: Ask) {
  const title = `${post.by} proposes the definition ${definitions.map(({ name }) => name).join(", ")}`;
  const actions = (
    <>
      <Retire id={id} text={post.body} version={version} />
      <Verify id={id} version={version} />
    </>
  );
  return (
    <Need {...{ id, space, at, title, version, actions }}>
      {definitions.map(
        ({ name, terms, stops }) =>
          terms && (
            <FactList
              key={name}
              rows={[
                ["Purpose", terms.purpose],
                ["Acceptance", acceptanceOf(terms)],
                ...termRows(terms).map(([label, value]): FactRow => [capitalised(label), value]),
                ["Verified with", terms.verify_with],
                ["Would stop", describeStopped(stops)],
              ]}
            />
          ),
      )}
    </Need>
  );
}

export function ProposalNeed({ id, space, at, post, message }: Ask) {
  return (
    <Need {...{ id, space, at }} title={message} version={message} actions={<ProposalButtons post={post} />}>
      <PostBody post={post} isAsked />
    </Need>
  );
}
