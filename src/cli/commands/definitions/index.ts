// Commands that manage definitions, and the tasks that are filed under them.

import { readText } from "../../../system/files/files.ts";
import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { asking, runControls } from "../../command-spec/controls.ts";
import { PAGING, REASON, RESTRICTION, SPACE } from "../../command-spec/shared-flags.ts";
import { renderChange } from "../tasks/render.ts";
import { renderDefinitions, renderMoved, renderNoteOfDefinitions } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  "definition list": command({
    operation: "list_definitions",
    usage: "",
    example: "vouch definition list --all",
    flags: { "-a, --all": "all", ...PAGING },
    render: renderDefinitions,
  }),
  "definition propose": command({
    operation: "propose_definition",
    summary: "Keep a file with a `platform task NAME` block as a note, for a person to verify",
    usage: "FILE",
    example: "vouch definition propose upgrade.md",
    args: ["body"],
    flags: { ...SPACE, ...RESTRICTION },
    readsFiles: true,
    complete: ({ body }) => (body === undefined ? {} : { body: body.includes("\n") ? body : readText(body) }),
    render: renderNoteOfDefinitions,
  }),
  "definition verify": command({
    operation: "verify_definition",
    usage: "REF",
    example: "vouch definition verify note:42",
    args: ["id"],
    flags: { "--if-version N": "if_version", "-n, --dry-run": "dry_run" },
    async controls(context) {
      const controls = await runControls(context);
      return { ...controls, ask: await asking(context, controls.signal) };
    },
    render: renderNoteOfDefinitions,
  }),
  "definition retire": command({
    operation: "retire_definition",
    usage: "REF",
    example: "vouch definition retire note:42",
    args: ["id"],
    flags: { ...REASON, "--if-version N": "if_version" },
    render: renderNoteOfDefinitions,
  }),
  "definition move": command({
    operation: "move_to_definition",
    usage: "NAME",
    example: "vouch definition move upgrade",
    args: ["name"],
    render: renderMoved,
  }),
  admit: command({
    operation: "admit_task",
    usage: "ID",
    example: "vouch admit T-3",
    args: ["task"],
    flags: { "--if-updated-at TIME": "if_updated_at" },
    render: renderChange("admitted"),
  }),
  retry: command({
    operation: "retry_task",
    usage: "ID",
    example: "vouch retry T-3",
    args: ["task"],
    render: renderChange("is open again"),
  }),
};
