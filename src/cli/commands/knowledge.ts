import { readBytes } from "../../checkout/files.ts";
import { parseTime } from "../../core/duration.ts";
import { CONTEXT_KINDS } from "../../core/kinds.ts";
import { LIMITS } from "../../core/limits.ts";
import { type AnyCommand, command } from "../command.ts";
import { listenControls } from "../controls.ts";
import { renderAcknowledged, renderCatchUp, renderHeard, renderItems } from "../render/inbox.ts";
import { renderAsset, renderCard, renderPinned, renderShared, renderWritten } from "../render/posts.ts";
import { renderFound, renderImpact } from "../render/search.ts";
import { renderShown } from "../render/show.ts";
import { renderMembership, renderSpaceContext, renderSpaces } from "../render/spaces.ts";
import { MENTION, PAGING, PRIVATE, RESTRICTION, SPACE } from "./shared-flags.ts";

const DOUBT = { "-m, -r, --reason TEXT": "reason", "--undo": "undo" } as const;
const AUDIENCE = { ...MENTION, ...SPACE, ...RESTRICTION } as const;

const ITEM_FLAGS = Object.fromEntries(
  CONTEXT_KINDS.map((kind) => [
    `--${kind.replace("_", "-")} TEXT`,
    { field: "items", help: `An item of kind ${kind}`, read: (text: string) => ({ kind, text }) } as const,
  ]),
);

const fileInBase64 = (path: string) => readBytes(path === "-" ? 0 : path, LIMITS.assetBytes).toString("base64");

/** Someone at a terminal who names no zone means their own. */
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

export const KNOWLEDGE_GROUPS: Record<string, Record<string, AnyCommand>> = {
  "Catching up": {
    "catch-up": command({
      operation: "catch_up",
      usage: "",
      example: "vouch catch-up",
      flags: { ...SPACE, ...PAGING },
      render: renderCatchUp,
    }),
    inbox: command({
      operation: "work_inbox",
      usage: "",
      example: "vouch inbox",
      flags: { ...SPACE, ...PAGING },
      render: renderItems("Nothing is new on your tasks."),
    }),
    mentions: command({
      operation: "check_mentions",
      usage: "",
      example: "vouch mentions --all",
      flags: { "-a, --all": "all", ...SPACE, ...PAGING },
      render: renderItems("No mention waits for you."),
    }),
    ack: command({
      operation: "acknowledge",
      usage: "[REF…]",
      example: "vouch ack msg:9 T-1",
      args: ["ids"],
      flags: { "-a, --all": "all", ...SPACE },
      render: renderAcknowledged,
    }),
    listen: command({
      operation: "listen",
      usage: "[SPACE]",
      example: "vouch listen --once --timeout 1s",
      args: ["space"],
      flags: { "--once": "once", "--timeout TIME": "timeout", "--cursor CURSOR": "cursor", ...SPACE },
      controls: listenControls,
      render: renderHeard,
      isYes: ({ total, ended }) => total > 0 || ended === "interrupted",
    }),
    feed: command({
      operation: "read",
      summary: "Read what is new in a space, or a whole thread. Reaching the end marks it as read",
      usage: "[REF]",
      example: "vouch feed msg:9",
      args: ["id"],
      flags: { "--full": "full", ...SPACE, ...PAGING },
      fixed: { view: "feed" },
      render: renderShown,
    }),
    search: command({
      operation: "search",
      usage: "QUERY",
      example: "vouch search kind:decision deploy after:7d",
      words: "q",
      flags: {
        "--q QUERY": "q",
        "--text WORDS": "text",
        "--from WHO": "from",
        "--to WHO": "to",
        "--in PLACE": "in",
        "--kind KIND": "kind",
        "--is STATE": "is",
        "--has PART": "has",
        "--ref REF": "ref",
        "--owner WHO": "owner",
        "--creator WHO": "creator",
        "--status STATUS": "status",
        "--label LABEL": "label",
        "--after TIME": "after",
        "--before TIME": "before",
        "--name ITEM": "name",
        "--side SIDE": "side",
        "--op OP": "op",
        "--state STATE": "state",
        ...SPACE,
        "--output SHAPE": "output",
        "--count-by KEY": "count_by",
        ...PAGING,
      },
      render: renderFound,
    }),
  },

  Sources: {
    share: command({
      operation: "share_context",
      usage: "",
      example: 'vouch share --decision "We ship on Fridays" --open-question "Who is on call?"',
      flags: {
        ...ITEM_FLAGS,
        "--items JSON": "items",
        "--nothing": "nothing",
        "--amend REPORT": "amend_report",
        ...AUDIENCE,
        ...PRIVATE,
      },
      render: renderShared,
    }),
    revise: command({
      operation: "revise_note",
      usage: "REF TEXT",
      example: 'vouch revise note:42 "Maximum traffic is 15 percent."',
      args: ["id", "body"],
      flags: { "--if-version N": "if_version" },
      render: renderWritten(({ version }) => `is at version ${version}`),
    }),
    dispute: command({
      operation: "dispute_source",
      usage: "REF --reason TEXT",
      example: 'vouch dispute note:42 --reason "The load test says 5"',
      args: ["id"],
      flags: DOUBT,
      render: renderWritten(({ status }) => `is ${status}`),
    }),
    retire: command({
      operation: "retire_source",
      usage: "REF --reason TEXT",
      example: 'vouch retire note:42 --reason "The service is gone"',
      args: ["id"],
      flags: DOUBT,
      render: renderWritten(({ status }) => `is ${status}`),
    }),
    impact: command({
      operation: "impact",
      usage: "REF",
      example: "vouch impact file:docs/spec.md",
      args: ["ref"],
      flags: PAGING,
      render: renderImpact,
    }),
    "chronicle list": command({
      operation: "search",
      summary: "List the chronicle, newest first",
      usage: "[QUERY]",
      example: "vouch chronicle list after:30d",
      words: "q",
      flags: { ...SPACE, ...PAGING },
      fixed: { kind: "chronicle" },
      render: renderFound,
    }),
    "chronicle add": command({
      operation: "add_chronicle_entry",
      usage: "TEXT",
      example: 'vouch chronicle add "2.1 went out to 10 percent" --date 2026-03-01',
      args: ["text"],
      flags: { "--date DAY": "date", "--corrects REF": "corrects", ...SPACE, ...RESTRICTION },
      render: renderWritten(
        ({ date, replaces }) => `recorded for ${date}${replaces ? `, correcting ${replaces}` : ""}`,
      ),
    }),
    "asset list": command({
      operation: "search",
      summary: "List the files that the ledger keeps",
      usage: "[FOLDER]",
      example: "vouch asset list specs/",
      args: ["in"],
      flags: { ...SPACE, ...PAGING },
      fixed: { kind: "file" },
      render: renderFound,
    }),
    "asset put": command({
      operation: "write_file",
      summary: "Keep a file in the ledger, or give it a new version. Without TEXT or --file, it is read from PATH",
      usage: "PATH [TEXT]",
      example: 'vouch asset put specs/plan.md "# Plan"',
      args: ["path", "content"],
      flags: {
        "--file FILE": {
          field: "content_base64",
          help: "Take its exact bytes from this file, or - for standard input",
          read: fileInBase64,
        },
        "--if-version N": "if_version",
        ...SPACE,
        ...PRIVATE,
        ...RESTRICTION,
      },
      complete: (input) =>
        input.path && (input.content ?? input.content_base64) === undefined
          ? { content_base64: fileInBase64(input.path) }
          : {},
      render: renderAsset,
    }),
    "asset get": command({
      operation: "read",
      summary: "Print an asset's exact bytes, for a pipe or a file",
      usage: "PATH",
      example: "vouch asset get specs/plan.md --at-version 1",
      args: ["id"],
      flags: { "--at-version N": "version", ...SPACE },
      fixed: { full: true },
      complete: ({ id = "" }) => ({ id: id.startsWith("asset:") ? id : `asset:${id}` }),
      bytes: (shown) =>
        shown.type !== "asset"
          ? Buffer.of()
          : shown.content_base64
            ? Buffer.from(shown.content_base64, "base64")
            : Buffer.from(shown.body),
      render: renderShown,
    }),
  },

  Talking: {
    say: command({
      operation: "send_message",
      usage: "TEXT",
      example: 'vouch say "Is the plan still good?" --mention reviewer --attach T-1',
      args: ["text"],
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
      args: ["target"],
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
      flags: { "--decline": "decline" },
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
    "space list": command({
      operation: "list_spaces",
      usage: "",
      example: "vouch space list",
      flags: PAGING,
      render: renderSpaces,
    }),
    "space create": command({
      operation: "create_space",
      usage: "NAME",
      example: 'vouch space create billing --about "Invoices and refunds"',
      args: ["space"],
      flags: { "--about TEXT": "about" },
      render: renderMembership("Made and joined"),
    }),
    "space join": command({
      operation: "join_space",
      usage: "[NAME]",
      example: "vouch space join billing --name release",
      args: ["space"],
      flags: { "--name LABEL": "name" },
      render: renderMembership("Joined"),
    }),
    "space leave": command({
      operation: "leave_space",
      usage: "[NAME]",
      example: "vouch space leave billing",
      args: ["space"],
      render: renderMembership("Left"),
    }),
    "space context": command({
      operation: "get_space_context",
      usage: "[NAME]",
      example: "vouch space context",
      args: ["space"],
      render: renderSpaceContext,
    }),
  },
};
