// Commands that export, back up, tidy and erase.

import { type AnyCommand, command } from "../../command-spec/command-spec.ts";
import { exportControls, transferControls } from "./controls.ts";
import { renderBackup, renderErasure, renderExport, renderTidied } from "./render.ts";

export const COMMANDS: Record<string, AnyCommand> = {
  export: command({
    operation: "export_ledger",
    usage: "[PATH]",
    example: "vouch export --output ledger.jsonl",
    args: ["output"],
    flags: { "-o, --output PATH": "output", "--format FORMAT": "format" },
    controls: exportControls,
    // The export itself has already been printed.
    bytes: ({ output }) => (output === null ? new Uint8Array() : undefined),
    render: renderExport,
  }),
  backup: command({
    operation: "backup_ledger",
    usage: "[FILE]",
    example: "vouch backup ../ledger.db",
    args: ["output"],
    flags: { "-o, --output FILE": "output" },
    controls: transferControls,
    render: renderBackup,
  }),
  tidy: command({ operation: "tidy_content", usage: "", example: "vouch tidy", render: renderTidied }),
  erase: command({
    operation: "erase",
    usage: "[ID]",
    example: "vouch erase note:42 --dry-run",
    args: ["id"],
    flags: { "--actor WHO": "actor", "-n, --dry-run": "dry_run" },
    render: renderErasure,
  }),
};
