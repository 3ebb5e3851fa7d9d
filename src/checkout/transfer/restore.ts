import { resolve } from "node:path";
import { CONTENT_TABLE, isRowOf, readExport } from "../../core/export/export-format.ts";
import type { Reply } from "../../core/operation/operation.ts";
import { StoreFolder } from "../content/store-folder.ts";
import { contentOfExport } from "../content-upkeep/backups.ts";
import { receiveContent } from "../content-upkeep/carry.ts";
import { linesIn } from "../content-upkeep/export-lines.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { withProgress } from "./progress.ts";

export interface Restored {
  format: "vouch-export";
  /** `imported` and `skipped` count tasks. All are skipped if the ledger was restored from this export before. */
  imported: number;
  skipped: number;
  /** The number of rows in all tables. */
  rows: number;
  dry_run: boolean;
}

/** Reads the file twice, so that a truncated or altered one is refused before the ledger is locked. */
export async function restoreLedger(
  workspace: Workspace,
  path: string,
  { dry_run = false }: { dry_run?: boolean | undefined } = {},
): Promise<Reply<Restored>> {
  const { checkout, cwd, env } = workspace;
  const lines = () => linesIn(resolve(cwd, path), path);
  let contentRows = 0;
  const seal = await readExport(lines(), (line) => {
    if (isRowOf(CONTENT_TABLE, line)) contentRows++;
    return undefined;
  });
  const sealed = { ...seal, rows: seal.rows - contentRows };
  const reply = await withProgress(workspace, sealed.rows, (onRows) =>
    workspace.ledger.call("restore_rows", {}, { measured: { ...sealed, lines, onRows }, rehearse: dry_run }),
  );
  if (contentRows > 0 && !checkout?.repository) {
    const message = "Its kept content needs a git repository. To get that too, import it again in a clone.";
    reply.notices.push({ code: "CONTENT_LEFT_OUT", message });
  } else if (contentRows > 0 && checkout?.repository && !dry_run) {
    await receiveContent(workspace, new StoreFolder(checkout.repository, env), contentOfExport(resolve(cwd, path)));
  }
  return { format: "vouch-export", ...reply, dry_run };
}
