import type { Ask } from "../../ledger/board/needs.ts";
import { acceptanceOf, termRows } from "../../wording/wording.ts";
import { callOf } from "../data/data-api.ts";
import { PostBody, replyCall } from "../talk/post.tsx";
import { capitalised } from "../ui/badges.tsx";
import { ComposeDialog } from "../ui/composer.tsx";
import { openDialog } from "../ui/dialog.tsx";
import { CallButton } from "../ui/form.tsx";
import { MarkdownView } from "../ui/markdown-view.tsx";
import { FactList, type FactRow } from "../ui/ui.tsx";
import { Need } from "./need.tsx";

function Dismiss({ id }: { id: string }) {
  return <CallButton call={callOf("acknowledge", { ids: [id] })}>Dismiss</CallButton>;
}

export function MentionNeed({ id, space, at, post, code }: Ask) {
  const reply = (
    <ComposeDialog
      title={`Reply to ${post.by}`}
      id={id}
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
  return (
    <Need
      {...{ id, space, at, title }}
      actions={
        <>
          <Dismiss id={id} />
          {!isChoice && (
            <button type="button" class="button accent" onClick={() => openDialog(reply)}>
              Reply
            </button>
          )}
        </>
      }
    >
      <PostBody post={post} />
    </Need>
  );
}

export function DefinitionNeed({ id, space, at, post, version, definitions }: Ask) {
  const title = `${post.by} proposes the definition ${definitions.map(({ name }) => name).join(", ")}`;
  const turnDown = (
    <ComposeDialog
      title={`Retire ${id}`}
      id={`retire ${id}`}
      label="Why it should not apply"
      verb="Retire"
      success={`${id} is retired.`}
      callFor={(reason) => callOf("retire_definition", { id, reason })}
    />
  );
  return (
    <Need
      {...{ id, space, at, title, version }}
      actions={
        <>
          <button type="button" class="button" onClick={() => openDialog(turnDown)}>
            Retire
          </button>
          <CallButton
            call={callOf("verify_definition", { id, if_version: version })}
            success="It is in force."
            isPrimary
          >
            Verify
          </CallButton>
        </>
      }
    >
      {definitions.map(
        ({ name, terms }) =>
          terms && (
            <FactList
              key={name}
              rows={[
                ["Purpose", terms.purpose],
                ["Acceptance", acceptanceOf(terms)],
                ...termRows(terms).map(([label, value]): FactRow => [capitalised(label), value]),
                ["Verified with", terms.verify_with],
              ]}
            />
          ),
      )}
    </Need>
  );
}

export function ProposalNeed({ id, space, at, post, message }: Ask) {
  return (
    <Need
      {...{ id, space, at }}
      title={message}
      actions={
        <>
          <CallButton call={callOf("confirm_proposal", { id, decline: true })}>Decline</CallButton>
          <CallButton call={callOf("confirm_proposal", { id })} success="Your answer counts." isPrimary>
            Confirm
          </CallButton>
        </>
      }
    >
      <PostBody post={post} />
    </Need>
  );
}

export function OtherNeed({ id, space, at, code, message, next }: Ask) {
  const decline = (
    <ComposeDialog
      title={`Decline ${id}`}
      id={`decline ${id}`}
      label="Why you decline it"
      verb="Decline"
      callFor={(reason) => callOf("reject_task", { task: id, reason })}
    />
  );
  const assignment = (
    <>
      <button type="button" class="button" onClick={() => openDialog(decline)}>
        Decline
      </button>
      <CallButton call={callOf("accept_task", { task: id })} isPrimary>
        Accept
      </CallButton>
    </>
  );
  return (
    <Need {...{ id, space, at }} title={message} actions={code === "ASSIGNED" ? assignment : <Dismiss id={id} />}>
      {code === "OUT_OF_FORCE" && (
        <p class="muted">
          Next: <code>{next}</code>
        </p>
      )}
    </Need>
  );
}
