import type { Tidied } from "../../../checkout/content-upkeep/tidy.ts";
import type { Backup } from "../../../checkout/transfer/backup.ts";
import type { Exported } from "../../../checkout/transfer/export.ts";
import { MIB } from "../../../core/input/limits.ts";
import type { Erasure } from "../../../ledger/erasure/erase.ts";
import { plural, someOf } from "../../../util/text/text.ts";
import type { Rendering } from "../../output/output.ts";

export function renderExport({ tasks, output }: Exported): Rendering {
  return { lines: [`Exported ${plural(tasks, "task")}${output === null ? "" : ` to ${output}`}.`] };
}

export function renderBackup({ output, format }: Backup): Rendering {
  const wayBack =
    format === "sqlite"
      ? "To go back to it, stop all that uses the ledger, delete ledger.db* and put it there as ledger.db."
      : "It is an export, without tokens. `vouch import` restores it into an empty ledger.";
  return { lines: [`Backed up to ${output}`, wayBack] };
}

export function renderTidied({ snapshots, pruned, mended, lost, bytes }: Tidied): Rendering {
  const size = `${(bytes / MIB).toFixed(1)} MiB`;
  return {
    lines: [
      `Kept content holds ${plural(snapshots, "snapshot")} in ${size}. Pruned: ${pruned}. Damaged files mended: ${mended}.`,
      ...(lost.length > 0
        ? [
            `Lost: ${someOf(lost)}. If a backup or an export elsewhere has it, copy that into .git/vouch/backups and tidy again.`,
          ]
        : []),
    ],
  };
}

export function renderErasure({ erased, of, dry_run, rows }: Erasure): Rendering {
  const what =
    of === "actor"
      ? `that name, in favour of ${erased}`
      : `the ${of === "run" ? "log" : of === "file" ? "kept versions" : "text"} of ${erased}`;
  const counts = Object.entries(rows).map(([table, count]) => `${table} ${count}`);
  return {
    lines: [
      `${dry_run ? "Would erase" : "Erased"} ${what}. Changes: ${counts.join(", ") || "none"}.`,
      dry_run
        ? "Nothing has changed. Without --dry-run it cannot be undone."
        : "Copies that you keep elsewhere still hold it, as does any text in which someone repeated it.",
    ],
  };
}
