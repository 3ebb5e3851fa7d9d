// Commands that read one task, source, board or feed.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { PAGING, SPACE } from "../../command-spec/shared-flags.ts";
import { renderShown } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  board: command({
    operation: "read",
    summary: "Sum up a space's tasks and people, then list what is open or just finished",
    usage: "",
    example: "vouch board --status open --limit 50",
    flags: { "--status STATUS": "status", "--assignee WHO": "assignee", ...SPACE, ...PAGING },
    fixed: { view: "board" },
    render: renderShown,
  }),
  show: command({
    operation: "read",
    usage: "[REF]",
    example: "vouch show T-1",
    args: ["id"],
    flags: {
      "--full": "full",
      "--here": "here",
      "--lines RANGE": "lines",
      "--at-version N": "version",
      "--view VIEW": "view",
      "--format FORMAT": "format",
      ...SPACE,
    },
    bytes: (shown) => (shown.type === "task" && shown.markdown ? Buffer.from(shown.markdown) : undefined),
    render: renderShown,
  }),
  feed: command({
    operation: "read",
    summary: "Read what is new in a space, or a whole thread. Reaching the end marks it as read",
    usage: "[REF|SPACE]",
    example: "vouch feed msg:9",
    args: ["id"],
    flags: { "--full": "full", ...SPACE, ...PAGING },
    fixed: { view: "feed" },
    render: renderShown,
  }),
};
