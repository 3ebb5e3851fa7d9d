import { VouchError } from "../../core/errors/errors.ts";
import { quoted } from "../../util/text/text.ts";
import type { Workspace } from "./workspace.ts";

/** Reads a task from the ledger, without measuring the checkout. */
export async function fetchTask({ ledger }: Workspace, id: string) {
  const shown = await ledger.call("read", { id });
  if (shown.type === "task") return shown;
  throw new VouchError("invalid_input", `${quoted(id)} is not a task.`, "Task ids look like T-7.");
}
