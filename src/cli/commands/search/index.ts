// The search command.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { PAGING, SPACE } from "../../command-spec/shared-flags.ts";
import { renderFound } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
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
      "-l, --label LABEL": "label",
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
};
