// Commands for messages, polls, events and pins.

import { parseTime } from "../../../core/input/duration.ts";
import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { AUDIENCE, MENTION, SPACE } from "../../command-spec/shared-flags.ts";
import { renderCard, renderPinned, renderWritten } from "./render.ts";

/** A time without a zone is in the user's own zone. */
function inLocalZone(time: string): string {
  const isZoneless = parseTime(time) !== undefined && !/(Z|[+-]\d\d:\d\d)$/i.test(time);
  return isZoneless ? new Date(`${time.slice(0, 10)}T${time.slice(11) || "00:00"}`).toISOString() : time;
}

const closeCard = (operation: "poll" | "event") =>
  command({
    operation,
    summary: `Close ${operation === "poll" ? "a poll" : "an event"} to further answers`,
    usage: "REF",
    example: `vouch ${operation} close msg:9`,
    args: ["id"],
    fixed: { action: "close" },
    render: renderCard,
  });

export const COMMANDS: Record<string, AnyCommand> = {
  say: command({
    operation: "send_message",
    usage: "TEXT",
    example: 'vouch say "Is the plan still good?" --mention reviewer --attach T-1',
    args: ["body"],
    flags: { "--reply REF": "reply_to", "--attach REF": "attachments", ...AUDIENCE },
    render: renderWritten(
      ({ reply_to, mentions }) =>
        `sent${reply_to ? ` in answer to ${reply_to}` : ""}${mentions.length > 0 ? `, to ${mentions.join(", ")}` : ""}`,
    ),
  }),
  pin: command({
    operation: "pin",
    usage: "REF",
    example: "vouch pin note:42",
    args: ["id"],
    flags: { "--undo": "undo" },
    render: renderPinned,
  }),
  "poll create": command({
    operation: "poll",
    summary: "Ask the people in a space to pick an option",
    usage: "QUESTION --option TEXT…",
    example: 'vouch poll create "Which day?" --option Monday --option Friday',
    args: ["question"],
    flags: { "-o, --option TEXT": "options", ...AUDIENCE },
    fixed: { action: "create" },
    render: renderCard,
  }),
  "poll vote": command({
    operation: "poll",
    summary: "Vote. An agent's vote is a proposal that its person confirms",
    usage: "REF OPTION",
    example: "vouch poll vote msg:9 Friday",
    args: ["id", "option"],
    fixed: { action: "vote" },
    render: renderCard,
  }),
  "poll close": closeCard("poll"),
  "event create": command({
    operation: "event",
    summary: "Ask the people in a space whether they will come",
    usage: "TITLE --at TIME",
    example: 'vouch event create "Release review" --at "2026-03-01 14:00"',
    args: ["title"],
    flags: {
      "--at TIME": { field: "at", help: "When it starts, in your time zone unless you name one", read: inLocalZone },
      ...AUDIENCE,
    },
    fixed: { action: "create" },
    render: renderCard,
  }),
  "event rsvp": command({
    operation: "event",
    summary: "Answer yes, no or maybe. An agent's answer is a proposal that its person confirms",
    usage: "REF ANSWER",
    example: "vouch event rsvp msg:9 yes",
    args: ["id", "answer"],
    fixed: { action: "rsvp" },
    render: renderCard,
  }),
  "event close": closeCard("event"),
  confirm: command({
    operation: "confirm_proposal",
    usage: "REF",
    example: "vouch confirm msg:9",
    args: ["id"],
    flags: { "--decline": "decline", "--if-option OPTION": "if_option" },
    render: renderCard,
  }),
  doc: command({
    operation: "doc",
    usage: "PATH",
    example: "vouch doc specs/plan.md",
    args: ["path"],
    flags: { "--title TEXT": "title", ...MENTION, ...SPACE },
    render: renderCard,
  }),
};
