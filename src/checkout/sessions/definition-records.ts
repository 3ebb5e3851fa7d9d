import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkout } from "../repository/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { recordsFolder, writeRecordFile } from "./record-files.ts";
import { SessionRecords } from "./session-records.ts";

const definitionsFile = (checkout: Checkout) => join(recordsFolder(checkout), "definitions");

/** Whether the ledger has definitions. If so, any session may have been given a task with one, so hooks must ask. */
export const hasDefinitions = (checkout: Checkout): boolean => existsSync(definitionsFile(checkout));

export function noteDefinitions({ checkout }: Pick<Workspace, "checkout">): void {
  if (checkout) writeRecordFile(definitionsFile(checkout), {});
}

/** Records that the caller has claimed a task with a definition, since the hooks may not have seen that claim. */
export function noteConfined({ checkout, caller }: Workspace): void {
  noteDefinitions({ checkout });
  if (checkout && caller.kind === "agent") SessionRecords.of(checkout, caller).markConfined(caller.subagent, true);
}
