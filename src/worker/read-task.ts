import type { Workspace } from "../checkout/workspace.ts";
import { VouchError } from "../core/errors.ts";

export async function readTask({ ledger }: Workspace, id: string) {
  const shown = await ledger.call("read", { id });
  if (shown.type === "task") return shown;
  throw new VouchError("internal", `${id} is no task.`, "This is a bug in Vouch.");
}
