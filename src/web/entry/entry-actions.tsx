// What can be decided about a note, message, chronicle entry or asset. Each decision names the version that was shown,
// and a dialog keeps the entry as it was when it opened.

import type { ComponentChildren, VNode } from "preact";
import { LIMITS } from "../../core/input/limits.ts";
import { type ApiCall, callOf } from "../data/data-api.ts";
import { perform, useAction } from "../data/use-action.ts";
import { useDraft } from "../data/use-draft.ts";
import type { ShownAs } from "../data/use-query.ts";
import { navigate, pagePathOf } from "../navigation/navigation.ts";
import { ComposeDialog } from "../ui/composer.tsx";
import { closeDialog, Dialog, openDialog } from "../ui/dialog.tsx";
import { CallButton, Field, Form, Submit } from "../ui/form.tsx";
import { BriefMarkdown } from "../ui/markdown-view.tsx";

export type Entry = ShownAs<"note">;

interface ReasonProps {
  verb: string;
  id: string;
  /** The text that is decided on. */
  text: string;
  effect: string;
  label: string;
  success: string;
  callFor(reason: string): ApiCall;
}

export function ReasonDialog({ verb, id, text, effect, label, success, callFor }: ReasonProps) {
  const draft = useDraft(`${verb} ${id}`, { reason: "" });
  const action = useAction();
  async function submit(): Promise<void> {
    await perform(callFor(draft.values.reason), success);
    draft.discard();
    closeDialog();
  }
  return (
    <Dialog title={`${verb} ${id}`}>
      <div class="quotation stack tight">
        <BriefMarkdown text={text} />
      </div>
      <p class="muted">{effect}</p>
      <Form onSubmit={() => action.run(submit)}>
        <Field label={label}>
          <input required maxLength={LIMITS.lineLength} {...draft.bind("reason")} />
        </Field>
        <Submit action={action} label={verb} draft={draft} />
      </Form>
    </Dialog>
  );
}

export function DialogButton(props: { dialog: VNode; isPrimary?: boolean; children: ComponentChildren }) {
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      class={props.isPrimary ? "button accent" : "button"}
      onClick={() => openDialog(props.dialog)}
    >
      {props.children}
    </button>
  );
}

const DEPENDANTS_HEAR = "Whoever works on a task that rests on it is told.";

/** On the old entry's own page, the new one takes its place. */
function followReplacement(old: string, reply: object): void {
  const path = "id" in reply ? pagePathOf(String(reply.id)) : undefined;
  if (path && location.pathname === pagePathOf(old)) navigate(path);
}

export function Replace({ entry: { id, type, body, version }, isPrimary }: { entry: Entry; isPrimary?: boolean }) {
  const [verb, done] = type === "note" ? ["Replace", "replaced"] : ["Correct", "corrected"];
  const dialog = (
    <ComposeDialog
      title={`${verb} ${id}`}
      id={`replace ${id}`}
      place={{ id }}
      label="What holds now"
      initial={body}
      isPlain={type === "chronicle"}
      verb={verb}
      success={`${id} is ${done}.`}
      callFor={(text) =>
        type === "note"
          ? callOf("add_task_note", { body: text, replaces: id, if_version: version })
          : callOf("add_chronicle_entry", { body: text, corrects: id })
      }
      onSent={(reply) => followReplacement(id, reply)}
    >
      <p class="muted">The old text stays readable, and points to the new. {DEPENDANTS_HEAR}</p>
    </ComposeDialog>
  );
  return <DialogButton {...{ dialog, isPrimary }}>{verb}</DialogButton>;
}

function Dispute({ entry: { id, path, body, version } }: { entry: Entry }) {
  const dialog = (
    <ReasonDialog
      verb="Dispute"
      id={id}
      text={path ?? body}
      effect={`It stays in use, marked as disputed, and its author is asked. ${DEPENDANTS_HEAR}`}
      label="What is wrong with it"
      success={`${id} is disputed.`}
      callFor={(reason) => callOf("dispute_source", { id, reason, if_version: version })}
    />
  );
  return <DialogButton dialog={dialog}>Dispute</DialogButton>;
}

export function EndDispute({ entry: { id, version, disputes } }: { entry: Entry }) {
  const call = callOf("dispute_source", { id, undo: true, if_version: version, if_disputed_at: disputes.at(-1)?.at });
  return (
    <CallButton call={call} success={`${id} is no longer disputed.`}>
      It still holds
    </CallButton>
  );
}

export function Retire({ id, text, version }: { id: string; text: string; version: number }) {
  const dialog = (
    <ReasonDialog
      verb="Retire"
      id={id}
      text={text}
      effect={`It leaves lists and search, and can be brought back from its page. ${DEPENDANTS_HEAR}`}
      label="Why it no longer applies"
      success={`${id} is retired.`}
      callFor={(reason) => callOf("retire_source", { id, reason, if_version: version })}
    />
  );
  return <DialogButton dialog={dialog}>Retire</DialogButton>;
}

export function Verify({ id, version }: { id: string; version: number }) {
  return (
    <CallButton call={callOf("verify_definition", { id, if_version: version })} success="It is in force." isPrimary>
      Verify
    </CallButton>
  );
}

export function EntryActions({ entry }: { entry: Entry }) {
  const { id, type, kind, status, card, version, pinned, replaced_by, reply_to } = entry;
  const isInUse = status === "current" || status === "disputed";
  const isReplaceable = (type === "note" || type === "chronicle") && replaced_by === null && reply_to === null;
  return (
    <>
      {card && "closed" in card && !card.closed && (
        <CallButton call={callOf(kind === "poll" ? "poll" : "event", { action: "close", id })}>
          Close the {kind}
        </CallButton>
      )}
      {(isInUse || pinned) && (
        <CallButton call={callOf("pin", { id, undo: pinned })}>{pinned ? "Unpin" : "Pin"}</CallButton>
      )}
      {isInUse && (type === "note" || type === "asset") && <Dispute entry={entry} />}
      {isInUse && type !== "chronicle" && <Retire id={id} text={entry.path ?? entry.body} version={version} />}
      {isReplaceable && <Replace entry={entry} isPrimary={status === "disputed"} />}
    </>
  );
}
