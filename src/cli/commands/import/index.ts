// The import command.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { RESTRICTION, SPACE } from "../../command-spec/shared-flags.ts";
import { importControls } from "./controls.ts";
import { renderImported } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  import: command({
    operation: "import_tasks",
    usage: "PATH",
    example: "vouch import .beads/issues.jsonl --dry-run",
    args: ["path"],
    flags: {
      "-n, --dry-run": "dry_run",
      "--encoding NAME": "encoding",
      "--date-order ORDER": "date_order",
      "--status WORD=STATUS": "statuses",
      "--backlog WHICH": "backlog",
      ...SPACE,
      ...RESTRICTION,
    },
    controls: importControls,
    render: renderImported,
  }),
};
