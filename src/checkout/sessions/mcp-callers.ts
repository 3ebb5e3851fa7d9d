import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../system/environment/environment.ts";
import { unlessDiskFails } from "../../system/files/files.ts";
import type { Checkout } from "../repository/repository.ts";
import { digest, readRecordFile, recordsFolder, writeRecordFile } from "./record-files.ts";
import type { HarnessIdentity } from "./worktree-records.ts";

// An MCP server cannot see which session or subagent is calling. The hook before the call can, and records it
// under the call's id.

export interface McpCaller extends HarnessIdentity {
  /**
   * The VOUCH_ACTOR and VOUCH_SESSION (`seat`) of the harness, which some harnesses do not pass on to their servers.
   */
  actor: string | undefined;
  seat: string | undefined;
  worktree: string;
  /** The `ledgerMark` of the harness. A record that an earlier release wrote has none. */
  ledger?: string;
}

/** Tells apart the ledgers that VOUCH_URL can name. It leaves out the password, since it is written to a file. */
export const ledgerMark = ({ VOUCH_URL = "" }: Environment): string => digest(VOUCH_URL.replace(/\/\/.*@|\?.*/g, ""));

const fileOf = (checkout: Checkout, call: string) => join(recordsFolder(checkout), `ticket-${digest(call)}`);

export function saveMcpCaller(checkout: Checkout, call: string, caller: McpCaller): void {
  writeRecordFile(fileOf(checkout, call), caller);
}

export function takeMcpCaller(checkout: Checkout, call: string): McpCaller | undefined {
  const caller = readRecordFile<McpCaller>(fileOf(checkout, call));
  if (caller) unlessDiskFails(() => rmSync(fileOf(checkout, call)));
  return caller;
}
