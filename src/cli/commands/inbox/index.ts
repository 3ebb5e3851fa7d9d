// Commands that show and acknowledge what waits for the caller.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { PAGING, SPACE } from "../../command-spec/shared-flags.ts";
import { listenControls } from "./controls.ts";
import { renderAcknowledged, renderCatchUp, renderItems, renderListen } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  "catch-up": command({
    operation: "catch_up",
    usage: "",
    example: "vouch catch-up",
    flags: { "--queue": "queue", ...SPACE, ...PAGING },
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
    flags: {
      "-a, --all": "all",
      "--if-key KEY": "if_key",
      "--left-at TIME": "left_at",
      "--older-than AGE": "older_than",
      ...SPACE,
    },
    render: renderAcknowledged,
  }),
  listen: command({
    operation: "listen",
    usage: "[SPACE]",
    example: "vouch listen --once --timeout 1s",
    args: ["space"],
    flags: { "--once": "once", "--timeout TIME": "timeout", "--cursor CURSOR": "cursor", ...SPACE },
    controls: listenControls,
    render: renderListen,
    isYes: ({ total, ended }) => total > 0 || ended === "interrupted",
  }),
};
